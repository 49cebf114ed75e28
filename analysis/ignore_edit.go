package analysis

import (
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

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
	case document.Markdown != nil && at >= document.Markdown.Span.Start && (at > source.Start(text) || !strings.HasPrefix(text[at:], "---")):
		// A comment between two rows would end a table.
		for isRow := func(at int) bool { return strings.HasPrefix(strings.TrimSpace(source.LineAt(text, at).In(text)), "|") }; isRow(at); {
			above := len(strings.TrimSuffix(text[:max(source.LineStart(text, at)-1, 0)], "\r"))
			if above <= source.Start(text) || !isRow(above) {
				break
			}
			at = above
		}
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
