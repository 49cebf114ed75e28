package convert

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// jsonc is JSON with comments and trailing commas, as several hosts take it.
type jsonc struct {
	text     string
	root     *syntax.Node // Invalid if the text is blank, or only comments
	trailing map[int]bool // the closing brackets that follow a comma
}

// parseJSONC blanks the comments and trailing commas, so that offsets stay, and wants strict JSON of the rest.
func parseJSONC(text string) (*jsonc, error) {
	document, strict := &jsonc{text: text, root: &syntax.Node{}, trailing: map[int]bool{}}, []byte(text)
	last, comma := byte('['), -1 // the latest token, and its place if it is a comma after a value
	for at := 0; at < len(text); at++ {
		if length := commentLength(text[at:]); length > 0 {
			copy(strict[at:], strings.Repeat(" ", length))
			at += length - 1
			continue
		}
		c := text[at]
		if strings.IndexByte(" \t\r\n", c) >= 0 {
			continue
		}
		if comma >= 0 && (c == '}' || c == ']') {
			strict[comma], document.trailing[at] = ' ', true
		}
		if comma = -1; c == ',' && strings.IndexByte("{[,:", last) < 0 {
			comma = at
		}
		if last = c; c == '"' {
			at = closingQuote(text, at)
		}
	}
	if source.IsBlank(string(strict)) {
		return document, nil
	}
	tree := syntax.ParseJSON(string(strict))
	if len(tree.Problems) > 0 {
		problem := tree.Problems[0]
		return nil, fmt.Errorf("line %d: %s %s", lineOf(text, problem.Span.Start), problem.Statement(), problem.Advice())
	}
	document.root = tree.Root
	return document, nil
}

// commentLength returns the length of the whole comment with which text starts, or 0.
func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		return source.LineEnd(text, 0)
	}
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		if inside, _, closed := strings.Cut(rest, "*/"); closed {
			return len(inside) + len("/**/")
		}
	}
	return 0
}

func closingQuote(text string, at int) int {
	for at++; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

// appendMember adds a member after all else in an object, in the layout of its neighbours. Its lines have a tab for each level.
func (d *jsonc) appendMember(object *syntax.Node, lines []string) (edits []source.Edit) {
	text, unit := d.text, "  "
	if len(d.root.Members) > 0 {
		unit = cmp.Or(source.Indent(text, d.root.Members[0].Key.Span.Start), unit)
	}
	brace := object.Span.End - 1
	at := len(strings.TrimRight(text[:brace], " \t\r\n"))
	outer := source.Indent(text, object.Span.Start)
	indent, comma := outer+unit, ""
	if len(object.Members) > 0 {
		last := object.Members[len(object.Members)-1]
		if d.trailing[brace] {
			comma = ","
		} else {
			edits = append(edits, source.Edit{Span: source.At(last.Value.Span.End), Text: ","})
		}
		if !strings.Contains(object.Span.In(text), "\n") {
			return append(edits, source.Edit{Span: source.At(at), Text: " " + strings.ReplaceAll(strings.Join(lines, " "), "\t", "") + comma})
		}
		if source.LineStart(text, last.Key.Span.Start) > object.Span.Start {
			indent = source.Indent(text, last.Key.Span.Start)
		}
	}
	addition := ""
	for _, line := range lines {
		addition += "\n" + indent + strings.ReplaceAll(line, "\t", unit)
	}
	if addition += comma; strings.Contains(text[at:brace], "\n") {
		at = source.LineEnd(text, at)
	} else {
		addition, at = addition+"\n"+outer, brace
	}
	return append(edits, source.Edit{Span: source.At(at), Text: source.WithNewlines(addition, text)})
}
