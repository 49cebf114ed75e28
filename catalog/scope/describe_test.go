package scope

import (
	"strings"
	"testing"
)

func TestDescriptions(t *testing.T) {
	rule := Rule{Policy: Omit, Conditions: []Condition{
		{Key: Label, Text: "a-*"}, {Key: AgentPreset, Text: "*"}, {Key: DelegationDepth, Bounds: []Bound{{Gt, 1}, {Lte, 3}}},
	}}
	unknown := Rule{Unknown: true, Conditions: []Condition{{Key: Origin, Text: Subagent}}}
	agent := Agent{Label: "it's", Cwd: `C:\work`, Seeded: true}.WithImplied()
	bell := Agent{Preset: "a\a'"}
	for _, test := range [][2]string{
		{rule.Describe(), `Matches agents whose label matches "a-*", agentPreset is present and depth is above 1 and at most 3.`},
		{Rule{Policy: Keep}.Describe(), "Matches every agent."},
		{unknown.Describe(), `May match agents whose origin is "subagent": part of the rule cannot be evaluated.`},
		{agent.Describe(), `a seeded subagent at depth 1 with label "it's" and cwd "C:\work"`},
		{agent.Flags(), `--origin subagent --depth 1 --label 'it'\''s' --cwd 'C:\work' --parent-session parent --seeded`},
		{Agent{}.Describe(), "a top-level agent"},
		{bell.Describe(), `a top-level agent with agentPreset "a\a'"`},
		{bell.Flags(), `--depth 0 --preset $'a\a\''`},
		{Condition{Key: CwdPrefix, Text: strings.Repeat("é", 500)}.Describe(), `cwd starts with "` + strings.Repeat("é", 120) + `…"`},
	} {
		if test[0] != test[1] {
			t.Errorf("got  %s\nwant %s", test[0], test[1])
		}
	}
}
