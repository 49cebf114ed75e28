package scope

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestGlobAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(alphabet string) string {
		chars, word := []rune(alphabet), make([]rune, random.IntN(7))
		for i := range word {
			word[i] = chars[random.IntN(len(chars))]
		}
		return string(word)
	}
	for range 2000 {
		pattern := text("aa😀[***??")
		glob := Condition{Key: Label, Text: pattern}.Glob()
		want := regexp.MustCompile("(?s)^" + strings.NewReplacer("*", ".*", "?", ".", "[", `\[`).Replace(pattern) + "$")
		for range 20 {
			value := text("aaaA😀😀[/\n")
			if got := glob.Match(value); got != (value != "" && want.MatchString(value)) {
				t.Fatalf("%q on %q = %t", pattern, value, got)
			}
		}
	}
}

func TestGlobDoesNotBacktrack(t *testing.T) {
	glob := Condition{Key: Label, Text: strings.Repeat("*a?", 1000) + "*b*"}.Glob()
	if glob.Match(strings.Repeat("a", 100_000)) {
		t.Error("matched without a b")
	}
}

func TestPrefixHasNoWildcards(t *testing.T) {
	glob := Condition{Key: CwdPrefix, Text: "/*?"}.Glob()
	if glob.Match("/ab") || !glob.Match("/*?/a") {
		t.Error("the prefix was not taken as plain text")
	}
	if got, want := glob.Tokens(), []rune{'/', '*', '?', AnyRun}; !slices.Equal(got, want) {
		t.Errorf("Tokens = %v, want %v", got, want)
	}
}
