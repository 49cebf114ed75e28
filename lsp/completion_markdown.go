package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

var openLink = source.LazyPattern(`(?:\]\(|^ {0,3}\[[^\]^]+\]: +)(?:<([^>]*)|([^\s()<]*))$`)

func (f *file) inBody(offset int) bool { return f.Markdown != nil && offset >= f.Markdown.Span.Start }

func (f *file) suggestLinks(offset int) (suggestions []suggestion) {
	match := openLink().FindStringSubmatch(f.before(offset))
	if match == nil || !f.inBody(offset) || catalog.Inside(f.Markdown.CodeBlocks, offset) {
		return nil
	}
	typed := match[1] + match[2]
	last := strings.LastIndexAny(typed, "/#") + 1
	span := source.Span{Start: offset - len(typed) + last, End: wordAround(f.Content(), offset, "-_.%").End}
	parent, _, inFragment := strings.Cut(typed[:last], "#")
	target, local := f.project.ResolveLink(f.Ref, parent)
	if !local || !target.Exists {
		return nil
	}
	if inFragment {
		outline, _ := f.project.OutlineOf(f.Document, target)
		for _, anchor := range outline.Anchors {
			suggestions = append(suggestions, suggestion{label: anchor.Name, kind: protocol.CompletionItemKindReference, span: span, text: catalog.EscapeLink(anchor.Name)})
		}
		return slices.DeleteFunc(suggestions, func(next suggestion) bool { return next.label == "" })
	}
	if parent == "" {
		target.Path = filepath.Dir(f.Path)
	}
	dir := f.project.FS.RealPath(target.Path)
	entries, _ := f.project.FS.List(dir)
	for _, name := range source.Names(entries) {
		if name[0] == '.' && name != catalog.DirName && !strings.HasPrefix(typed[last:], ".") || source.Join(dir, name) == f.Path {
			continue
		}
		next := suggestion{label: name, kind: protocol.CompletionItemKindFile, span: span, text: catalog.EscapeLink(name)}
		if f.project.FS.Stat(dir, name).Kind == source.Dir {
			next.kind = protocol.CompletionItemKindFolder
		}
		suggestions = append(suggestions, next)
	}
	return suggestions
}

var (
	openCall     = source.LazyPattern(`(fetch_\w+)((?:[^\n]|\n[^\n])*)$`)
	openArgument = source.LazyPattern("(\\w+)[\"'`]?\\s*[:=]?\\s*[\"'`]$")
	packArgument = source.LazyPattern("(?:agentName[\"'`]?\\s*[:=]?\\s*|^\\(\\s*)[\"'`]([a-z0-9-]+)")
)

// suggestNames completes an argument of a written tool call, or a code span.
func (f *file) suggestNames(offset int) (suggestions []suggestion) {
	text := f.Content()
	word := wordAround(text, offset, "-_.")
	if !f.inBody(offset) || word.Start == 0 || !strings.Contains("\"'`", text[word.Start-1:word.Start]) {
		return nil
	}
	word.End = max(offset, word.Start+len(strings.TrimRight(word.In(text), ".")))
	// An odd number of quotes means that the last one opens.
	if strings.Count(f.before(word.Start), text[word.Start-1:word.Start])%2 == 0 || strings.HasSuffix(text[:word.Start], "``") {
		return nil
	}
	nouns, pack := f.argumentAt(word.Start)
	if nouns == nil && text[word.Start-1] == '`' {
		nouns = []catalog.Noun{catalog.SkillNoun, catalog.PackNoun}
		if noun := catalog.NounBeside(text, word); noun != "" {
			nouns = []catalog.Noun{noun}
		}
	}
	for _, noun := range nouns {
		for _, found := range f.symbolsOf(noun, pack) {
			next := suggestion{label: found.name(), kind: protocol.CompletionItemKindModule, detail: string(noun), span: word}
			if noun != catalog.PackNoun {
				next.kind, next.detail = protocol.CompletionItemKindFunction, string(noun)+" of "+found.pack.Name
			}
			if len(suggestions) < 200 { // each card reads a file
				next.doc = card(f.project, found)
			}
			suggestions = append(suggestions, next)
		}
	}
	if len(nouns) > 1 && len(suggestions) > 0 {
		for _, tool := range append([]string{"list_agents"}, slices.Sorted(maps.Keys(catalog.ToolArguments))...) {
			suggestions = append(suggestions, suggestion{label: tool, kind: protocol.CompletionItemKindMethod, detail: "MCP tool", span: word})
		}
	}
	return suggestions
}

// argumentAt returns what the quoted argument that starts at offset names, and of which pack.
func (f *file) argumentAt(offset int) ([]catalog.Noun, catalog.Slot) {
	recent := f.Content()[max(offset-300, 0):offset]
	call := openCall().FindStringSubmatch(recent[max(strings.LastIndex(recent, "fetch_"), 0):])
	if call == nil || catalog.ToolArguments[call[1]] == nil {
		return nil, f.Pack
	}
	nouns, arguments, pack := catalog.ToolArguments[call[1]], call[2], f.Pack
	if named := packArgument().FindStringSubmatch(arguments); named != nil {
		pack = f.project.Named()[named[1]]
	}
	if key := openArgument().FindStringSubmatch(arguments); key != nil && catalog.ArgumentNouns[key[1]] != "" {
		return []catalog.Noun{catalog.ArgumentNouns[key[1]]}, pack
	}
	if position := strings.Count(arguments, ","); strings.HasPrefix(arguments, "(") && !strings.ContainsAny(arguments, "{)=:") && position < len(nouns) {
		return nouns[position : position+1], pack
	}
	return nil, f.Pack
}

// symbolsOf lists the packs, or the parts of one pack, or with no pack those of all.
func (f *file) symbolsOf(noun catalog.Noun, pack catalog.Slot) (found []symbol) {
	for _, name := range f.project.PackNames() {
		slot := f.project.Named()[name]
		if noun == catalog.PackNoun {
			found = append(found, symbol{noun, slot, slot.Dir()})
		} else if pack.Name == "" || pack.Name == name {
			for _, part := range f.project.PartNames(slot, noun) {
				found = append(found, symbol{noun, slot, filepath.Join(slot.Dir(), noun.Folder(), part)})
			}
		}
	}
	return found
}
