package lsp

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

var symbolKinds = map[catalog.Noun]protocol.SymbolKind{
	catalog.PackNoun: protocol.SymbolKindPackage, catalog.SkillNoun: protocol.SymbolKindFunction,
	catalog.ResourceNoun: protocol.SymbolKindFile, catalog.ScriptNoun: protocol.SymbolKindFile,
}

const maxSymbols = 2000

func (v *view) documentSymbols(params *protocol.DocumentSymbolParams) (any, error) {
	symbols := []protocol.DocumentSymbol{}
	f, ok := v.open(params.TextDocument.URI)
	if !ok || f.Text == nil {
		return symbols, nil
	}
	budget := maxSymbols
	if f.Data != nil {
		symbols = f.dataSymbols(f.Value(), &budget)
	}
	if f.Markdown != nil {
		symbols = append(symbols, f.headingSymbols(f.Markdown.Headings[:min(len(f.Markdown.Headings), maxSymbols)], len(f.Content()))...)
	}
	if own, span, _ := declared(f.Document); own.noun != "" {
		symbols = []protocol.DocumentSymbol{f.symbol(own.name(), symbolKinds[own.noun], source.Span{End: len(f.Content())}, span, symbols)}
	}
	if v.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return symbols, nil
	}
	return f.flatten([]protocol.SymbolInformation{}, symbols, nil), nil
}

func (f *file) symbol(name string, kind protocol.SymbolKind, whole, selection source.Span, children []protocol.DocumentSymbol) protocol.DocumentSymbol {
	name = strings.Trim(source.Quote(strings.TrimFunc(name, source.IsSpace)), `"`)
	whole = source.Span{Start: min(whole.Start, selection.Start), End: max(whole.End, selection.End)}
	// The protocol forbids a blank name.
	return protocol.DocumentSymbol{Name: cmp.Or(name, `""`), Kind: kind, Range: f.rangeOf(whole), SelectionRange: f.rangeOf(selection), Children: children}
}

func (f *file) dataSymbols(node *syntax.Node, budget *int) []protocol.DocumentSymbol {
	symbols := []protocol.DocumentSymbol{}
	if node.Style == syntax.Alias {
		return symbols
	}
	for _, member := range node.Members {
		if *budget--; *budget > 0 {
			symbols = append(symbols, f.symbol(member.Key.Text, protocol.SymbolKindProperty, member.Value.Span, member.Key.Span, f.dataSymbols(member.Value, budget)))
		}
	}
	for i, item := range node.Items {
		switch *budget--; {
		case *budget <= 0:
		case item.Kind == syntax.Map:
			symbols = append(symbols, f.symbol(source.Number(i+1), protocol.SymbolKindObject, item.Span, source.At(item.Span.Start), f.dataSymbols(item, budget)))
		case f.Kind == catalog.KindConfig:
			symbols = append(symbols, f.symbol(item.Text, protocol.SymbolKindNamespace, item.Span, item.Span, nil))
		}
	}
	return symbols
}

func (f *file) headingSymbols(headings []syntax.Heading, end int) (symbols []protocol.DocumentSymbol) {
	for len(headings) > 0 {
		heading, next, sectionEnd := headings[0], 1, end
		for next < len(headings) && headings[next].Level > heading.Level {
			next++
		}
		if next < len(headings) {
			sectionEnd = max(source.LineStart(f.Content(), headings[next].Span.Start)-1, 0)
		}
		section := source.Span{Start: source.LineStart(f.Content(), heading.Span.Start), End: sectionEnd}
		symbols = append(symbols, f.symbol(heading.Text, protocol.SymbolKindString, section, heading.Span, f.headingSymbols(headings[1:next], sectionEnd)))
		headings = headings[next:]
	}
	return symbols
}

func (f *file) flatten(flat []protocol.SymbolInformation, symbols []protocol.DocumentSymbol, container *string) []protocol.SymbolInformation {
	for _, symbol := range symbols {
		flat = append(flat, information(symbol.Name, symbol.Kind, container, protocol.Location{URI: f.uri, Range: symbol.Range}))
		flat = f.flatten(flat, symbol.Children, &symbol.Name)
	}
	return flat
}

func information(name string, kind protocol.SymbolKind, container *string, at protocol.Location) protocol.SymbolInformation {
	return protocol.SymbolInformation{BaseSymbolInformation: protocol.BaseSymbolInformation{Name: name, Kind: kind, ContainerName: container}, Location: at}
}

func (v *view) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols, seen := []protocol.SymbolInformation{}, map[string]bool{}
	wanted := func(name, path string) bool {
		defer func() { seen[path] = true }()
		return !seen[path] && len(symbols) < maxSymbols && isSubsequence(strings.ToLower(params.Query), strings.ToLower(name))
	}
	for _, project := range v.projects() {
		add := func(found symbol, container string) {
			if wanted(found.name(), found.path) {
				symbols = append(symbols, information(found.name(), symbolKinds[found.noun], &container, v.location(v.declaration(project, found))))
			}
		}
		for _, referenced := range project.Index().Catalogs {
			if name := source.Relative(project.Root, referenced.Path); referenced.Via.Path != "" && wanted(name, referenced.Path) {
				symbols = append(symbols, information(name, protocol.SymbolKindNamespace, nil, v.location(referenced.Via)))
			}
		}
		for _, slot := range project.VisibleSlots() {
			add(symbol{catalog.PackNoun, slot, slot.Dir()}, source.Relative(project.Root, slot.Parent))
			for _, noun := range partNouns {
				for _, name := range project.PartNames(slot, noun) {
					add(symbol{noun, slot, filepath.Join(slot.Dir(), noun.Folder(), name)}, slot.Name)
				}
			}
		}
	}
	for _, ref := range v.snapshot.Files() {
		if dir := filepath.Dir(ref.Path); ref.Kind == catalog.KindSkill && wanted(filepath.Base(dir), dir) {
			symbols = append(symbols, information(filepath.Base(dir), symbolKinds[catalog.SkillNoun], nil, v.location(source.Location{Path: ref.Path})))
		}
	}
	return symbols, nil
}

func isSubsequence(query, name string) bool {
	for _, r := range query {
		_, rest, found := strings.Cut(name, string(r))
		if name = rest; !found {
			return false
		}
	}
	return true
}
