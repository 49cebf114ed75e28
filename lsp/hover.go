package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/analysis/report"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

func (v *view) hover(params *protocol.HoverParams) (any, error) {
	f, offset, ok := v.openAt(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	var sections []string
	var span source.Span
	for _, describe := range []func(int) (string, source.Span){f.symbolHover, f.fieldHover, f.scopeHover, f.ignoreHover} {
		if markdown, at := describe(offset); markdown != "" {
			if sections == nil {
				span = at
			}
			sections = append(sections, strings.TrimSpace(markdown))
		}
	}
	if sections == nil {
		return nil, nil
	}
	return &protocol.Hover{Contents: markup(v.client.TextDocument.Hover.ContentFormat, strings.Join(sections, "\n\n---\n\n")), Range: new(f.rangeOf(span))}, nil
}

func (f *file) isJSON() bool { return f.Kind == catalog.KindMetadata || f.Kind == catalog.KindConfig }

// cursorAt also works in frontmatter that is not closed yet.
func (f *file) cursorAt(offset int) (syntax.Cursor, bool) {
	text, span := f.Content(), f.DataSpan
	switch {
	case f.Data == nil && f.Fields != nil && strings.HasPrefix(text[source.Start(text):], "---") && source.LineEnd(text, 0) < len(text):
		span = source.Span{Start: source.NextLine(text, 0), End: len(text)}
	case f.Data == nil || f.Markdown != nil && offset == span.End: // on the closing fence
		return syntax.Cursor{}, false
	}
	return syntax.CursorAt(text, span, offset, f.isJSON())
}

func (f *file) fieldHover(offset int) (string, source.Span) {
	cursor, ok := f.cursorAt(offset)
	if !ok || cursor.Token.Start == cursor.Token.End {
		return "", cursor.Token
	}
	trail := f.fieldsAlong(cursor)
	if trail == nil {
		return "", cursor.Token
	}
	field, lead := trail[len(trail)-1], ""
	if cursor.InKey && (cursor.HasColon || field.Child(cursor.Word) != nil) {
		if dictionary := field.Form(fields.Dictionary); dictionary != nil && dictionary.Key != nil && f.view.runner.Rule(cursor.Word) != nil {
			return ruleHover(f.view.runner.Rule(cursor.Word)), cursor.Token
		}
		if field = field.Child(cursor.Word); field == nil {
			return "", cursor.Token
		}
		trail = append(trail, field)
	} else if i := slices.Index(field.Values(), cursor.Word); i >= 0 && field.Choices[i].Doc != "" {
		lead = fmt.Sprintf("**%s**: %s\n\n---\n\n", cursor.Word, field.Choices[i].Doc)
	}
	return lead + fieldDoc(trail, f.isJSON()), cursor.Token
}

// fieldDoc documents the last field of a trail that has a name of its own.
func fieldDoc(trail []*fields.Field, isJSON bool) string {
	for len(trail) > 1 && trail[len(trail)-1].Doc == "" {
		trail = trail[:len(trail)-1]
	}
	field, readBy := trail[len(trail)-1], ""
	if len(trail) == 1 || field.Name == "" {
		return ""
	}
	for _, outer := range trail {
		if outer.ReadBy != "" {
			readBy = outer.ReadBy
		}
	}
	var doc strings.Builder
	fmt.Fprintf(&doc, "**%s** (%s)\n\n%s\n\n- Value: %s.\n", field.Name, map[bool]string{true: "required", false: "optional"}[field.Required], field.Doc, field.Limit())
	if readBy != "" {
		fmt.Fprintf(&doc, "- Read by %s.\n", readBy)
	}
	if field.Assumed {
		doc.WriteString("- Assumed: the format's owner does not confirm this.\n")
	}
	if field.Example != "" {
		doc.WriteString("\n" + report.CodeBlock(map[bool]string{true: "json", false: "yaml"}[isJSON], field.Line(isJSON)))
	}
	return doc.String()
}

func ruleHover(rule *analysis.Rule) string {
	return fmt.Sprintf("**%s** (%s)\n\n%s %s", rule.Code, rule.Severity, rule.Summary, rule.Doc)
}

func (f *file) ignoreHover(offset int) (string, source.Span) {
	text := f.Content()
	word := wordAround(text, offset, "-")
	if rule := f.view.runner.Rule(word.In(text)); rule != nil && strings.Contains(text[source.LineStart(text, offset):offset], analysis.IgnoreMarker) {
		return ruleHover(rule), word
	}
	return "", word
}

// wordAround returns the run of ASCII letters, digits and extra characters that touches offset.
func wordAround(text string, offset int, extra string) source.Span {
	inWord := func(c byte) bool {
		return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte(extra, c) >= 0
	}
	word := source.At(offset)
	for word.Start > 0 && inWord(text[word.Start-1]) {
		word.Start--
	}
	for word.End < len(text) && inWord(text[word.End]) {
		word.End++
	}
	return word
}

func (f *file) symbolHover(offset int) (string, source.Span) {
	found, span, ok := f.symbolAt(offset)
	if !ok || found.pack.Name == "" {
		return "", span
	}
	return card(f.project, found), span
}

// card shows a symbol as an agent is told of it.
func card(project catalog.Project, of symbol) string {
	home := code(source.Relative(project.Root, of.pack.Parent))
	if of.noun != catalog.PackNoun {
		card := fmt.Sprintf("**%s** %s of the pack %s, from the catalog %s", of.noun, code(of.name()), code(of.pack.Name), home)
		if skill := project.SkillDocument(of.pack, of.name()); of.noun == catalog.SkillNoun && skill != nil {
			card += "\n\n" + plainBlock("text", skill.Value().Get("description").Str())
		}
		return card
	}
	pack := project.Pack(of.pack)
	card := fmt.Sprintf("**pack** %s, from the catalog %s\n\n", code(of.pack.Name), home)
	switch {
	case of.pack.HiddenBy != "":
		return card + "The orchestrator sees the one in " + code(source.Relative(project.Root, of.pack.HiddenBy)) + " instead."
	case pack.Fault != "":
		return card + "It does not load (" + code(string(pack.Fault)) + "), so the orchestrator sees nothing of it."
	}
	return card + "The orchestrator sees:\n\n" + plainBlock("json", syntax.FormatJSON(pack.Metadata))
}

// plainBlock shows a user's text so that nothing in it is markup.
func plainBlock(language, text string) string {
	lines := strings.Split(strings.TrimSpace(source.Redact(text)), "\n")
	for i, line := range lines {
		lines[i] = source.Printable(line)
	}
	return report.CodeBlock(language, strings.Join(lines, "\n"))
}
