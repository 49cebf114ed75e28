package reach

import (
	"slices"

	"github.com/packls/packls/catalog/scope"
)

// Explanation tells which agents reach one rule.
type Explanation struct {
	// Example is an agent that reaches the rule. It is nil if none does, unless
	// TooComplex is set.
	Example *Example

	// Takers holds, in order, one example for each earlier rule that decides some
	// of the agents that this rule matches. Unknown rules that could are
	// included, as Unsure.
	Takers []Example

	// TooComplex says that the budget ran out. What is given is true, but the
	// Example or some Takers may be missing.
	TooComplex bool
}

// Explain tells about the rule at index, which can be scope.DefaultRule. For an
// unknown rule it tells about the agents that the rule could match.
func Explain(list scope.List, index int) Explanation { return explain(list, index, passBudget) }

func explain(list scope.List, index int, budget int64) Explanation {
	s := newSolver(budget)
	rules := s.compile(list, asUnknown)
	if index == scope.DefaultRule {
		index = len(list.Rules)
	}
	r := rules[index]
	var e Explanation
	unfinished := s.share(1+index, index, func(task int) bool {
		var result outcome
		if task == 0 {
			e.Example, result = s.decidedBy(r, &r.region, rules[:index])
			return result != exhausted
		}
		example, result := s.taken(r, rules, task-1)
		if result == found {
			e.Takers = append(e.Takers, *example)
		}
		return result != exhausted
	})
	slices.SortFunc(e.Takers, func(a, b Example) int { return a.Rule - b.Rule })
	e.TooComplex = len(unfinished) > 0
	return e
}
