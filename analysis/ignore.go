package analysis

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// IgnoreMarker starts a comment that suppresses findings.
const IgnoreMarker = "packls:ignore"

// directive is one code of an ignore comment.
type directive struct {
	code    source.Span // empty if the comment names none
	comment source.Span
	covers  source.Span
	alone   bool // the comment names no other code
}

// comments returns the YAML and HTML comments of a document.
func comments(document *catalog.Document) []source.Span {
	var spans []source.Span
	if document.Data != nil && !document.Data.JSON {
		spans = syntax.YAMLComments(document.Content(), document.DataSpan, document.Value())
	}
	if document.Markdown != nil {
		spans = append(spans, document.Markdown.Comments...)
	}
	return spans
}

// maxDirectives bounds the work, which is directives times findings.
const maxDirectives = 2000

func directives(document *catalog.Document) (found []directive) {
	text := document.Content()
	if !strings.Contains(text, IgnoreMarker) {
		return nil
	}
	for _, comment := range comments(document) {
		inner := strings.TrimSuffix(comment.In(text), "-->")
		rest, ok := strings.CutPrefix(strings.TrimLeft(inner, "#<!- \t\r\n"), IgnoreMarker)
		if !ok || len(found) >= maxDirectives {
			continue
		}
		at := comment.Start + len(inner) - len(rest)
		list, _, _ := strings.Cut(rest, " --") // a reason may follow
		codes := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ':' || source.IsSpace(r) })
		base := directive{source.At(comment.Start), comment, coverage(document, comment), len(codes) <= 1}
		if len(codes) == 0 {
			found = append(found, base)
		}
		for i, code := range codes {
			if i > 0 && !strings.Contains(strings.Trim(code, "-"), "-") {
				break // a reason without its dashes
			}
			at += strings.Index(text[at:], code)
			base.code = source.Span{Start: at, End: at + len(code)}
			found, at = append(found, base), base.code.End
		}
	}
	return found
}

// coverage returns the next line with all that is indented under it, or the code block that it opens.
func coverage(document *catalog.Document, comment source.Span) source.Span {
	text := document.Content()
	inYAML := text[comment.Start] == '#'
	content := func(start int) string { return strings.TrimSpace(text[start:source.LineEnd(text, start)]) }
	passedOver := func(line string) bool {
		return line == "" || inYAML && line[0] == '#' || strings.HasPrefix(line, "<!--") && strings.HasSuffix(line, "-->")
	}
	first := source.NextLine(text, comment.End)
	for first < len(text) && passedOver(content(first)) {
		first = source.NextLine(text, first)
	}
	covers := source.Span{Start: comment.Start, End: source.LineEnd(text, first)}
	depth, isKey := len(source.Indent(text, first)), inYAML && !strings.HasPrefix(content(first), "- ")
	// A comment cannot stand between rows, so one above a table's header covers them all.
	isTable := !inYAML && strings.HasPrefix(content(first), "|") && strings.HasPrefix(strings.TrimLeft(content(source.NextLine(text, first)), "|: "), "-")
	if document.Markdown != nil && !inYAML {
		for _, block := range document.Markdown.CodeBlocks {
			if first <= block.Start && block.Start < covers.End {
				covers.End = max(covers.End, block.End)
			}
		}
	}
	for next := source.NextLine(text, first); next < len(text); next = source.NextLine(text, next) {
		line, indent := content(next), len(source.Indent(text, next))
		if passedOver(line) {
			continue
		}
		inTable := isTable && line[0] == '|' && source.NextLine(text, covers.End) == next
		if !inTable && (indent < depth || indent == depth && (!isKey || !strings.HasPrefix(line, "- "))) {
			break
		}
		covers.End = max(covers.End, source.LineEnd(text, next))
	}
	return covers
}

// suppress removes what ignore comments cover, and reports those that cover nothing.
func (r *Runner) suppress(document *catalog.Document, findings []Finding) []Finding {
	all, text := directives(document), document.Content()
	if len(all) == 0 {
		return findings
	}
	for i, directive := range all {
		// At the end of a line that has such a finding, the comment is meant for that line.
		own := source.Span{Start: source.LineStart(text, directive.comment.Start), End: directive.comment.Start}
		if own.End > own.Start && slices.ContainsFunc(findings, func(finding Finding) bool {
			return own.Touches(finding.Span.Start) && finding.Code == directive.code.In(text)
		}) {
			all[i].covers = own
		}
	}
	used := make([]bool, len(all))
	findings = slices.DeleteFunc(findings, func(finding Finding) (covered bool) {
		for i, directive := range all {
			if directive.covers.Touches(finding.Span.Start) && directive.code.In(text) == finding.Code {
				used[i], covered = true, true
			}
		}
		return covered
	})
	for i, directive := range all {
		if !used[i] {
			findings = append(findings, Finding{Problem: r.unused(directive, text), Path: document.Path, Text: document.Text})
		}
	}
	return findings
}

func (r *Runner) unused(directive directive, text string) source.Problem {
	code := directive.code.In(text)
	problem := source.Problem{Code: UnusedIgnore, Span: directive.code, Effect: "this comment suppresses nothing", Remedy: "Remove it"}
	switch meant := source.Nearest(code, r.Codes()); {
	case code == "":
		problem.Span, problem.Message, problem.Remedy = directive.comment, "No rule is named", "Write a rule's code after "+IgnoreMarker
	case meant == code:
		problem.Message = "The next line or item has no " + code + " finding"
	default:
		problem.Message = "No rule has the code " + source.Quote(code)
		if meant != "" {
			problem.Remedy = `Write "` + meant + `"`
			problem.Fixes = source.Replace(`Change to "`+meant+`"`, false, directive.code, meant)
		}
	}
	if directive.alone {
		problem.Fixes = append(problem.Fixes, source.Replace("Remove the comment", false, source.WholeLines(text, directive.comment), "")...)
	}
	return problem
}
