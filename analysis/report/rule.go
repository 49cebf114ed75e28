package report

import (
	"fmt"
	"path"
	"strings"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog/source"
)

// RuleMarkdown returns a rule's documentation with its examples, without a heading.
func RuleMarkdown(rule *analysis.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s Level: %s.\n\n%s\n", rule.Summary, rule.Severity, rule.Doc)
	for _, example := range []struct {
		title string
		files []analysis.ExampleFile
	}{{"Bad", rule.Bad}, {"Good", rule.Good}} {
		for i, file := range example.files {
			if out.WriteString("\n"); i == 0 {
				fmt.Fprintf(&out, "**%s:** ", example.title)
			}
			switch fmt.Fprintf(&out, "`%s`", file.Path); {
			case file.LinkTo != "":
				fmt.Fprintf(&out, " is a link to `%s`.\n", file.LinkTo)
			case file.Note != "":
				fmt.Fprintf(&out, " holds %s.\n", file.Note)
			case file.Repeat > 0:
				fmt.Fprintf(&out, " holds the line `%s` %s.\n", strings.TrimSpace(file.Text), source.Count(file.Repeat, "time"))
			default:
				fmt.Fprintf(&out, "\n\n%s", CodeBlock(strings.TrimPrefix(path.Ext(file.Path), "."), file.Text))
			}
		}
	}
	return out.String()
}

// CodeBlock returns text as a Markdown code block that nothing in it can close.
func CodeBlock(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence[:len(fence)/3]
	}
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}
