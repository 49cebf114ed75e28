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

// Comments returns the YAML and HTML comments of a document.
func Comments(document *catalog.Document) []source.Span {
	var comments []source.Span
	if document.Data != nil && !document.Data.JSON {
		comments = syntax.YAMLComments(document.Content(), document.DataSpan, document.Value())
	}
	if document.Markdown != nil {
		comments = append(comments, document.Markdown.Comments...)
	}
	return comments
}

// maxDirectives bounds the work, which is directives times findings.
const maxDirectives = 2000

func directives(document *catalog.Document) (found []directive) {
	text := document.Content()
	if !strings.Contains(text, IgnoreMarker) {
		return nil
	}
	for _, comment := range Comments(document) {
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
			if i > 0 && !strings.Contains(code, "-") {
				found[len(found)-1].alone = false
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
	covers := source.Span{Start: source.LineStart(text, comment.Start), End: source.LineEnd(text, first)}
	depth, isKey := len(source.Indent(text, first)), inYAML && !strings.HasPrefix(content(first), "- ")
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
		if indent < depth || indent == depth && (!isKey || !strings.HasPrefix(line, "- ")) {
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

// IgnoreEdit returns the edit that suppresses a finding with a comment, if its place can take one.
func IgnoreEdit(document *catalog.Document, finding Finding) (source.Edit, bool) {
	text, at := document.Content(), finding.Span.Start
	comment := "<!-- " + IgnoreMarker + " " + finding.Code + " -->"
	switch {
	case document.Broken || finding.Code == UnusedIgnore || finding.Code == TooManyFindings:
		return source.Edit{}, false
	case document.Data != nil && !document.Data.JSON && document.DataSpan.Start <= at && at < document.DataSpan.End:
		comment = "# " + IgnoreMarker + " " + finding.Code
		document.Value().Walk(func(node *syntax.Node) {
			// Inside a text of several lines the comment would be part of the text.
			if node.Kind == syntax.String && node.Span.Touches(at) {
				at = node.Span.Start
			}
		})
	case document.Markdown != nil && at >= document.Markdown.Span.Start:
		for _, block := range document.Markdown.CodeBlocks {
			if block.Start <= at && at < block.End {
				at = block.Start
			}
		}
	default:
		return source.Edit{}, false
	}
	indent := source.Indent(text, at)
	if comment[0] == '<' && catalog.Inside(document.Markdown.CodeBlocks, at) && !strings.ContainsAny(text[at:at+1], "`~") {
		indent = "" // or the comment would join the indented code
	}
	return source.Edit{Span: source.At(source.LineStart(text, at)), Text: indent + comment + source.Newline(text)}, true
}
