package reach

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/packls/packls/catalog/scope"
)

// parse reads rules written as "omit label=a-* gte=2". A leading ? marks an unknown one.
func parse(lines ...string) (list scope.List) {
	for _, line := range lines {
		fields := strings.Fields(strings.TrimPrefix(line, "?"))
		r := scope.Rule{Policy: scope.Policy(fields[0]), Unknown: line[0] == '?'}
		for _, field := range fields[1:] {
			key, text, _ := strings.Cut(field, "=")
			c := scope.Condition{Key: scope.Key(key), Text: text, Seeded: text == "true"}
			if key == "eq" || key == "gte" || key == "lte" {
				value, _ := strconv.ParseFloat(text, 64)
				c = scope.Condition{Key: scope.DelegationDepth, Bounds: []scope.Bound{{Op: scope.Op(key), Value: value}}}
			}
			r.Conditions = append(r.Conditions, c)
		}
		list.Rules = append(list.Rules, r)
	}
	return list
}

func TestLastRule(t *testing.T) {
	for name, test := range map[string]struct {
		rules    []string
		kind     Kind
		blockers []int
		example  string
	}{
		"a final catch-all":    {rules: []string{"omit origin=subagent", "keep"}},
		"a star needs a label": {rules: []string{"omit label=*", "report origin=subagent"}},
		"a Windows drive":      {rules: []string{"report cwd=/*", `omit cwdPrefix=C:\work`}},
		"a UNC path":           {rules: []string{`omit cwdPrefix=\\host\share`}},
		"a relative path":      {rules: []string{"omit cwd=src/*"}, kind: NeverMatches},
		"an unknown blocker":   {rules: []string{"?omit", "report label=a"}},
		"depth zero and up": {
			[]string{"omit gte=0", "keep label=a"}, AfterCatchAll, []int{0}, `a subagent at depth 1 with label "a"`},
		"joint cover": {
			[]string{"omit eq=1", "omit label=a", "report gte=2", "omit origin=subagent"},
			Shadowed, []int{0, 2}, "a subagent at depth 2"},
		"a glob inside a glob": {
			[]string{"omit label=a-*", "keep label=a-?-*"}, Shadowed, []int{0}, `a subagent at depth 1 with label "a-x-x"`},
		"every root": {
			[]string{"omit cwd=/*", "omit cwd=?:*", `omit cwdPrefix=\\`, "keep cwd=*"},
			Shadowed, []int{0, 1, 2}, `a top-level agent with cwd "/x"`},
		"a late exception": {
			[]string{"omit origin=subagent", "keep cwdPrefix=/srv/sandbox"},
			LateException, []int{0}, `a subagent at depth 1 with cwd "/srv/sandbox"`},
		"the same as the default": {
			[]string{"keep label=*-review"}, Redundant, nil, `a subagent at depth 1 with label "x-review"`},
	} {
		t.Run(name, func(t *testing.T) {
			v := checkOne(parse(test.rules...))[len(test.rules)-1]
			var example string
			if v.Example != nil {
				example = v.Example.Agent.Describe()
			}
			if v.Kind != test.kind || !slices.Equal(v.Blockers, test.blockers) || example != test.example {
				t.Errorf("got %+v with %s, want %+v", v, example, test)
			}
		})
	}
}

// FuzzAnyGlobs covers text that the brute force cannot enumerate: no verdict may
// be refuted by the given value, and every example must hold.
func FuzzAnyGlobs(f *testing.F) {
	f.Add("*a??", "?*b*", "*?a*b", "/zab")
	f.Add(`C:\*`, "*😀?", "?:*", `C:\😀x`)
	f.Fuzz(func(t *testing.T, a, b, c, value string) {
		for _, key := range []scope.Key{scope.Label, scope.Cwd} {
			var list scope.List
			for i, glob := range []string{a, b, c} {
				condition := scope.Condition{Key: key, Text: strings.ToValidUTF8(glob, "")}
				list.Rules = append(list.Rules, scope.Rule{Conditions: []scope.Condition{condition}, Policy: policies[i]})
			}
			verdicts := checkOne(list)
			for i, v := range verdicts {
				if v.Example != nil {
					verifyDecision(t, list, *v.Example)
				}
				agent := scope.Agent{Origin: scope.Subagent, Depth: 1, Label: value, ParentSession: scope.SomeParent}
				if key == scope.Cwd {
					agent = scope.Agent{Cwd: value}
				}
				dead := v.Kind == NeverMatches || v.Kind == Shadowed
				if dead && agent.Validate() == nil && list.Decide(agent).Rule == i {
					t.Fatalf("%+v reaches rule %d, which is %+v", agent, i, v)
				}
			}
		}
	})
}

func checkOne(list scope.List) []Verdict { return CheckAll([]scope.List{list})[0] }
