package scope

import "slices"

// Verdict is what a list decides for one agent.
type Verdict struct {
	// Policy is empty when the verdict is Unknown.
	Policy Policy
	// Rule is the index of the deciding rule, or [DefaultRule].
	Rule int
	// Reason is the deciding rule's own.
	Reason string
	// Unknown says that the verdict cannot be evaluated: Rule is then the first
	// unknown rule that could take the agent, or the unknown default.
	Unknown bool
	// Misses says why each rule before Rule did not match; Misses[i] is for rule i.
	Misses []Miss
}

// Miss is the first condition of a rule that an agent fails.
type Miss struct {
	Condition int    // Its index in the rule.
	Why       string // A clause, such as: label "lint" does not match "test-*"
}

// Decide returns the verdict for an agent, which should pass [Agent.Validate].
// A bad glob is taken as written.
func (l List) Decide(a Agent) Verdict {
	v := Verdict{Rule: DefaultRule}
	for i, rule := range l.Rules {
		failed := slices.IndexFunc(rule.Conditions, func(c Condition) bool { return !c.holds(a) })
		if failed < 0 {
			v.Rule = i
			break
		}
		v.Misses = append(v.Misses, Miss{failed, rule.Conditions[failed].whyNot(a)})
	}
	if rule := l.Rule(v.Rule); rule.Evaluable() {
		v.Policy, v.Reason = rule.Policy, rule.Reason
	} else {
		v.Unknown = true
	}
	return v
}

func (c Condition) holds(a Agent) bool {
	switch c.Key {
	case DelegationDepth:
		least, greatest := c.Depths()
		return least <= a.Depth && a.Depth <= greatest
	case IsSeeded:
		return a.Seeded == c.Seeded
	}
	glob := c.Glob()
	return glob.Match(a.text(c.Key))
}
