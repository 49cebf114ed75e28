package rules

import "testing"

func TestMeaning(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"Use when reviewing Go code.", "Use this pack to review Go code"}: true,
		{"For tests and docs", "docs, tests"}:                              true,
		{"Migrating from Vue 2 to Vue 3", "Migrating from Vue 3 to Vue 2"}: false,
		{"For Python 3.2 code", "For Python 2.3 code"}:                     false,
		{"When files are < 1 MB", "When files are > 1 MB"}:                 false,
		{"For C++ code", "For C# code"}:                                    false,
		{"Before a release", "After a release"}:                            false,
		{"コードをレビューするとき。", "テストを書くとき。"}:                                     false,
	} {
		if a, b := meaning(pair[0]), meaning(pair[1]); (a == b) != same {
			t.Errorf("%q means %q, and %q means %q", pair[0], a, pair[1], b)
		}
	}
}
