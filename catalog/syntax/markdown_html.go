package syntax

import (
	"strings"

	"github.com/packls/packls/catalog/source"
)

var htmlAnchor = source.LazyPattern(`(?i)\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))`)

func (w *markdownWalker) html(span source.Span) {
	for at := span.Start; at < span.End; {
		markup, rest, isComment := strings.Cut(w.text[at:span.End], "<!--")
		if strings.Contains(markup, "=") {
			for _, match := range htmlAnchor().FindAllStringSubmatch(markup, -1) {
				w.Anchors = append(w.Anchors, Anchor{source.At(at), match[1] + match[2] + match[3]})
			}
		}
		if !isComment {
			return
		}
		_, after, _ := strings.Cut(rest, "-->")
		w.Comments = append(w.Comments, source.Span{Start: at + len(markup), End: span.End - len(after)})
		at = span.End - len(after)
	}
}

var (
	tagLine     = source.LazyPattern(`^[ \t]*</?[A-Za-z][\w-]*(?:[\s/>]|$)`)
	verbatimTag = source.LazyPattern(`(?i)<!--|-->|</?(?:pre|code|script|style|textarea)\b`)
)

// maskTags keeps a line that starts with a tag from opening an HTML block. Prompts wrap
// Markdown in tags such as <example>, and a model reads it where CommonMark would skip it.
func (w *markdownWalker) maskTags() {
	text := w.text[:w.Span.End]
	for at := w.Span.Start; ; {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			return
		}
		line := source.LineAt(text, at+next)
		line.Start = max(line.Start, w.Span.Start)
		if content := line.In(text); tagLine().MatchString(content) && !verbatimTag().MatchString(content) {
			w.html(line)
			masked := w.input[line.Start-w.Span.Start : line.End-w.Span.Start]
			if strings.HasSuffix(strings.TrimSpace(content), ">") && !strings.ContainsAny(content, "[`") {
				copy(masked, strings.Repeat(" ", len(masked)))
			} else {
				masked[strings.IndexByte(content, '<')] = 'x'
			}
		}
		at = line.End
	}
}
