package reach

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog/scope"
)

// fact is one of an agent's free texts. The origin follows from the depth.
type fact uint8

const (
	label fact = iota
	cwd
	preset
	parent
	factCount
)

var factOf = map[scope.Key]fact{
	scope.Label: label, scope.Cwd: cwd, scope.CwdPrefix: cwd, scope.AgentPreset: preset, scope.ParentSession: parent,
}

// interval holds the integers from lo to hi.
type interval struct{ lo, hi int64 }

func (a interval) and(b interval) interval { return interval{max(a.lo, b.lo), min(a.hi, b.hi)} }
func (a interval) empty() bool             { return a.lo > a.hi }
func (a interval) has(n int64) bool        { return a.lo <= n && n <= a.hi }

var (
	anyDepth      = interval{0, scope.MaxDepth}
	subagentDepth = interval{1, scope.MaxDepth}
	anySeeded     = interval{0, 1}
)

// charSet holds characters by their low seven bits, which is enough to turn
// down most globs without matching them.
type charSet [2]uint64

func charsOf(tokens []rune) (set charSet) {
	for _, token := range tokens {
		if token >= 0 {
			set[token>>6&1] |= 1 << (token & 63)
		}
	}
	return set
}

func (a charSet) within(b charSet) bool { return a[0]&^b[0]|a[1]&^b[1] == 0 }

// term is a glob on one fact. A solver makes one term of equal conditions.
type term struct {
	id         int
	fact       fact
	glob       scope.Glob
	tokens     []rune
	chars      charSet // Those that every match contains.
	head, tail string  // The plain text at its ends, up to endLength code points.
	exact      bool    // The head is the whole glob.
}

const endLength = 64

func newTerm(c scope.Condition) *term {
	t := &term{fact: factOf[c.Key], glob: c.Glob()}
	t.tokens = t.glob.Tokens()
	t.chars = charsOf(t.tokens)
	size := len(t.tokens)
	head, tail := 0, 0
	for head < min(size, endLength) && t.tokens[head] >= 0 {
		head++
	}
	for tail < min(size, endLength) && t.tokens[size-1-tail] >= 0 {
		tail++
	}
	t.head, t.tail, t.exact = string(t.tokens[:head]), string(t.tokens[size-tail:]), head == size
	return t
}

// excludes is a quick test that no text matches both terms. False proves nothing.
func (s *solver) excludes(t, u *term) bool {
	s.work -= 2 * matchCost
	switch {
	case t.fact != u.fact:
		return false
	case headsDiffer(t.head, u.head), !strings.HasSuffix(t.tail, u.tail) && !strings.HasSuffix(u.tail, t.tail):
		return true
	case u.exact:
		t, u = u, t
	case !t.exact:
		return false
	}
	s.work -= u.glob.Cost(t.head)
	return !u.glob.Match(t.head)
}

func headsDiffer(a, b string) bool {
	size := min(len(a), len(b))
	return a[:size] != b[:size]
}

// region is the set of agents that meet some conditions.
type region struct {
	facts         uint8 // A bit for each fact that a term needs.
	depth, seeded interval
	terms         []*term
}

var everyAgent = region{depth: anyDepth, seeded: anySeeded}

// whole reports whether the region holds every agent. Any term leaves out the
// top-level agent that has no facts.
func (r *region) whole() bool {
	return len(r.terms) == 0 && r.depth == anyDepth && r.seeded == anySeeded
}

func (s *solver) newRegion(conditions []scope.Condition) region {
	r := everyAgent
	for _, c := range conditions {
		switch c.Key {
		case scope.DelegationDepth:
			lo, hi := c.Depths()
			r.depth = r.depth.and(interval{lo, hi})
		case scope.IsSeeded:
			if c.Seeded {
				r.seeded.lo = 1
			} else {
				r.seeded.hi = 0
			}
		case scope.Origin:
			r.depth = r.depth.and(subagentDepth)
			if glob := c.Glob(); !glob.Match(scope.Subagent) {
				r.depth.hi = 0
			}
		default:
			key := [2]string{string(c.Key), c.Text}
			t := s.terms[key]
			if t == nil {
				t = newTerm(c)
				t.id = len(s.terms)
				s.terms[key] = t
			}
			r.terms = append(r.terms, t)
			r.facts |= 1 << t.fact
			if t.fact == label {
				r.depth = r.depth.and(subagentDepth)
			}
		}
	}
	return r
}

// overlap returns the agents in both regions, or false if there are plainly none.
func (s *solver) overlap(a, b *region) (region, bool) {
	s.work -= ruleCost
	both := region{facts: a.facts | b.facts, depth: a.depth.and(b.depth), seeded: a.seeded.and(b.seeded)}
	if both.depth.empty() || both.seeded.empty() {
		return both, false
	}
	for _, t := range a.terms {
		for _, u := range b.terms {
			if s.work < 0 {
				break
			}
			if s.excludes(t, u) {
				return both, false
			}
		}
	}
	s.work -= stateCost + tokenCost*int64(len(a.terms)+len(b.terms))
	both.terms = slices.Concat(a.terms, b.terms)
	return both, true
}

// rule is a scope rule as the solver sees it. The region of an unknown rule
// holds the agents that it could take.
type rule struct {
	region
	index  int
	known  bool
	policy scope.Policy // Empty when it is unknown.
}

// badGlobs says how to read a condition that is marked BadGlob.
type badGlobs bool

const (
	asWritten badGlobs = true
	asUnknown badGlobs = false
)

// compile returns the list's rules, followed by its default as a last rule.
func (s *solver) compile(list scope.List, reading badGlobs) []*rule {
	store := make([]rule, len(list.Rules)+1)
	rules := make([]*rule, len(store))
	for i := range store {
		index := i
		if i == len(list.Rules) {
			index = scope.DefaultRule
		}
		source := list.Rule(index)
		known, conditions := source.Evaluable(), source.Conditions
		if reading == asUnknown && !source.Known() {
			known = false
			conditions = slices.DeleteFunc(slices.Clone(conditions), func(c scope.Condition) bool { return c.BadGlob })
		}
		if !source.Policy.Valid() {
			source.Policy = ""
		}
		store[i] = rule{s.newRegion(conditions), index, known, source.Policy}
		rules[i] = &store[i]
	}
	return rules
}

func isUnknown(r *rule) bool { return !r.known }

// knownOnly returns the rules that are known, in a slice of its own unless all are.
func (s *solver) knownOnly(rules []*rule) []*rule {
	s.work -= int64(len(rules))
	if !slices.ContainsFunc(rules, isUnknown) {
		return rules
	}
	s.work -= ruleCost * int64(len(rules))
	return slices.DeleteFunc(slices.Clone(rules), isUnknown)
}
