package scope

import (
	"math"
	"strings"
	"testing"
)

func TestValidate(t *testing.T) {
	for agent, want := range map[Agent]string{
		{}: "",
		{ParentSession: "p", Seeded: true, Cwd: "/"}: "",
		{Cwd: `c:\work`}:                                 "",
		{Cwd: `\\host\share`}:                            "",
		Agent{Label: "a"}.withImplied():                  "",
		Agent{Depth: 3}.withImplied():                    "",
		Agent{Origin: "root"}.withImplied():              `origin "root" does not exist`,
		Agent{Origin: Subagent, Depth: -1}.withImplied(): "out of range",
		{Depth: 2}:                             "top-level agent has depth 0",
		{Label: "a"}:                           "top-level agent has no label",
		{Origin: Subagent, ParentSession: "p"}: "depth 1 or more",
		{Origin: Subagent, Depth: 1}:           "parent session",
		{Cwd: "C:work"}:                        "not absolute",
		{Cwd: "~/work"}:                        "not absolute",
		{Preset: "\xff"}:                       "not valid UTF-8",
	} {
		if err := agent.Validate(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", agent, err, want)
		}
	}
}

func TestDepths(t *testing.T) {
	for bound, want := range map[Bound][2]int64{
		{Gt, 1.5}: {2, MaxDepth}, {Gte, -7}: {0, MaxDepth}, {Lt, 2}: {0, 1}, {Lte, math.Inf(1)}: {0, MaxDepth},
		{Eq, 2}: {2, 2}, {Eq, 1.5}: {1, 0}, {Gte, 1e300}: {1, 0}, {Lt, 0}: {1, 0}, {Lte, math.NaN()}: {1, 0},
	} {
		if lo, hi := (Condition{Bounds: []Bound{bound}}).Depths(); [2]int64{lo, hi} != want {
			t.Errorf("%v: got %d to %d, want %v", bound, lo, hi, want)
		}
	}
}
