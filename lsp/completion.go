package lsp

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog/source"
)

// suggestion is a completion before it is fitted to the client.
type suggestion struct {
	label   string
	kind    protocol.CompletionItemKind
	detail  string
	doc     string // Markdown
	span    source.Span
	text    string // the label if empty
	snippet bool
	filter  string // the label if empty
	commaAt int    // where a comma is missing before it, or 0
	leadsOn bool   // there is more to suggest where it leaves the cursor
}

const maxSuggestions = 2000

func (v *view) completion(params *protocol.CompletionParams) (any, error) {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	f, offset, ok := v.openAt(params.TextDocumentPositionParams)
	if !ok {
		return list, nil
	}
	var suggestions []suggestion
	for _, suggest := range []func(int) []suggestion{f.suggestRuleCodes, f.suggestSkeleton, f.suggestData, f.suggestLinks, f.suggestNames} {
		if suggestions = suggest(offset); len(suggestions) > 0 {
			break
		}
	}
	trigger := ""
	if params.Context.TriggerCharacter != nil {
		trigger = *params.Context.TriggerCharacter
	}
	line := source.LineAt(f.Content(), offset)
	// A space opens the list only where a value or an item begins, never in prose or indentation.
	if before := strings.TrimRight(f.Content()[line.Start:offset], " "); trigger == " " && (before == "" || !strings.ContainsAny(before[len(before)-1:], ":,-{") && !strings.HasSuffix(before, analysis.IgnoreMarker)) {
		return list, nil
	}
	// In YAML a space or a line end follows, and with a list open Enter would pick from it.
	if trigger == ":" && !f.isJSON() {
		return list, nil
	}
	if len(suggestions) > maxSuggestions {
		typed, matching := strings.ToLower(strings.Trim(f.Content()[min(suggestions[0].span.Start, offset):offset], `"'`)), suggestions[:0]
		for _, next := range suggestions {
			if len(matching) < maxSuggestions && isSubsequence(typed, strings.ToLower(next.label)) {
				matching = append(matching, next)
			}
		}
		suggestions, list.IsIncomplete = matching, true
	}
	for i, next := range suggestions {
		// The protocol wants a range on one line that holds the cursor.
		next.span = source.Span{Start: min(max(next.span.Start, line.Start), offset), End: max(min(next.span.End, line.End), offset)}
		list.Items = append(list.Items, f.completionItem(next, i))
	}
	return list, nil
}

var tabStop = source.LazyPattern(`\\.|\$\d|\$\{\d+:((?:\\.|[^}\\])*)\}|\$\{\d+\|([^,|]*)[^}]*\}`)

func (f *file) completionItem(from suggestion, rank int) protocol.CompletionItem {
	supports := f.view.client.TextDocument.Completion.CompletionItem
	item := protocol.CompletionItem{Label: from.label, Kind: from.kind, SortText: protocol.NewOptional(fmt.Sprintf("%04d", rank))}
	switch {
	case from.text == "":
		from.text = from.label
	case from.snippet && supports.SnippetSupport:
		item.InsertTextFormat = protocol.InsertTextFormatSnippet
	case from.snippet:
		// Editors indent the lines of a snippet, but not of plain text.
		from.text = strings.ReplaceAll(withoutTabStops(from.text), "\n", "\n"+source.Indent(f.Content(), from.span.Start))
		from.text = source.WithNewlines(from.text, f.Content())
	}
	item.TextEdit = &protocol.TextEdit{Range: f.rangeOf(from.span), NewText: from.text}
	if rank == 0 && f.isJSON() {
		item.Preselect = protocol.NewOptional(true) // else VS Code starts on its own "$schema", which is no field of ours
	}
	if from.leadsOn {
		item.Data = protocol.LSPAny(`{"suggestNext":true}`) // the protocol has no command for it, so the VS Code extension acts on this
	}
	if from.filter != "" {
		item.FilterText = protocol.NewOptional(from.filter)
	}
	if from.detail != "" {
		item.Detail = protocol.NewOptional(from.detail)
	}
	if from.doc != "" {
		item.Documentation = markup(supports.DocumentationFormat, from.doc)
	}
	if from.commaAt > 0 && from.commaAt < from.span.Start {
		item.AdditionalTextEdits = []protocol.TextEdit{{Range: f.rangeOf(source.At(from.commaAt)), NewText: ","}}
	}
	return item
}

func withoutTabStops(snippet string) string {
	return tabStop().ReplaceAllStringFunc(snippet, func(part string) string {
		if part[0] == '\\' {
			return part[1:]
		}
		match := tabStop().FindStringSubmatch(part)
		return withoutTabStops(match[1]) + match[2]
	})
}

func escapeSnippet(text string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`).Replace(text)
}

var ignoreCodes = source.LazyPattern(analysis.IgnoreMarker + `\s+(?:[a-z-]+[,\s]+)*[a-z-]*$`)

// before returns the end of the text that precedes offset on its line.
func (f *file) before(offset int) string {
	return f.Content()[max(source.LineStart(f.Content(), offset), offset-1024):offset]
}

func (f *file) suggestRuleCodes(offset int) (suggestions []suggestion) {
	if before := f.before(offset); !ignoreCodes().MatchString(before) || strings.Contains(before, " -- ") {
		return nil
	}
	word := wordAround(f.Content(), offset, "-")
	if strings.HasPrefix(f.Content()[offset:], "-->") {
		word.End = offset
	}
	for _, code := range f.view.runner.Codes() {
		suggestions = append(suggestions, suggestion{label: code, kind: protocol.CompletionItemKindEnumMember, doc: ruleHover(f.view.runner.Rule(code)), span: word})
	}
	return suggestions
}
