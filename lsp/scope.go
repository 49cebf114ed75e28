package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packls/packls/analysis/reach"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// fieldsAlong returns the fields from the top of the file's table to the cursor, or nil.
func (f *file) fieldsAlong(cursor syntax.Cursor) []*fields.Field {
	return f.FieldsAt(cursor.Offset).Follow(cursor.Path)
}

// scopeHover describes the scope rule at offset. It is shown after the hover of any key there.
func (f *file) scopeHover(offset int) (markdown string, span source.Span) {
	if f.Scope == nil {
		return "", span
	}
	// The dash of a rule stands for the rule.
	text, cursor := f.Content(), offset
	if rest, onDash := strings.CutPrefix(text[offset:], "- "); onDash && source.IsBlank(text[source.LineStart(text, offset):offset]) {
		offset = len(text) - len(strings.TrimLeft(rest, " "))
	}
	config, index := f.Scope.RuleAt(offset)
	for _, other := range f.Scope.Configs {
		if config == nil && other.Default != nil && other.Default.Span.Touches(offset) {
			config, index = other, scope.DefaultRule
		}
	}
	if config == nil {
		return "", span
	}
	span = config.RuleHead(text, index)
	if !span.Touches(offset) {
		span = source.LineAt(text, offset)
	}
	span.Start = min(span.Start, cursor)
	markdown = strings.TrimSpace(describeReach(config.List, index))
	if f.Broken {
		markdown += "\n\nThe file has a syntax error, so this rests on the part that could be read."
	}
	return markdown, span
}

func describeReach(list scope.List, index int) string {
	rule, found := list.Rule(index), reach.Explain(list, index)
	name := scope.RuleName(index)
	hover := "**" + strings.ToUpper(name[:1]) + name[1:] + "**"
	if rule.Policy != "" {
		hover += " gives " + code(string(rule.Policy))
	}
	if !rule.Known() {
		return hover + "\n\nIt holds `!!js` or a fault, so it is unknown which agents it takes."
	}
	hover += "\n\n" + reachSentence(rule, found) + "\n"
	if found.Example != nil {
		hover += "\nFor example: " + code(found.Example.Agent.Describe()) + ".\n"
	}
	const mostTakers = 8
	for i, taker := range found.Takers[:min(len(found.Takers), mostTakers)] {
		if i == 0 {
			hover += "\n"
		}
		takes := "takes"
		if taker.Unsure {
			takes = "may take"
		}
		if hover += fmt.Sprintf("- Rule %d %s %s", taker.Rule+1, takes, code(taker.Agent.Describe())); taker.Policy != "" {
			hover += ", and gives " + code(string(taker.Policy))
		}
		hover += ".\n"
	}
	if found.TooComplex {
		hover += "\nThe work budget ran out, so more rules may take agents from it."
	}
	return hover
}

func reachSentence(rule scope.Rule, found reach.Explanation) string {
	agents, joint := "every agent", " whose "
	for _, condition := range rule.Conditions {
		agents, joint = agents+joint+code(condition.Describe()), " and whose "
	}
	takers, verb := make([]int, len(found.Takers)), "take"
	for i, taker := range found.Takers {
		takers[i] = taker.Rule
	}
	switch {
	case slices.ContainsFunc(found.Takers, func(taker reach.Example) bool { return taker.Unsure }):
		verb = "may take"
	case len(takers) == 1:
		verb = "takes"
	}
	switch unreached := found.Example == nil; {
	case found.TooComplex && (unreached || len(takers) == 0):
		return "It matches " + agents + "."
	case unreached && len(takers) == 0:
		return "No agent reaches it, since there is none" + strings.TrimPrefix(agents, "every agent") + "."
	case unreached:
		return "No agent reaches it: " + agents + " is taken first by " + scope.RuleNames(takers) + "."
	case len(takers) == 0:
		return "It is reached by " + agents + "."
	}
	return "It is reached by " + agents + ", except those that " + scope.RuleNames(takers) + " " + verb + " first."
}
