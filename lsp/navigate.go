package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// jump is a span that leads somewhere. Its destination is worked out only when it is wanted.
type jump struct {
	span source.Span
	to   func() []source.Location
}

func (f *file) jumps() (jumps []jump) {
	for _, mention := range f.Mentions {
		jumps = append(jumps, jump{mention.Span, func() []source.Location {
			if found, ok := mentioned(f.project, f.Ref, mention); ok {
				return []source.Location{f.view.declaration(f.project, found)}
			}
			return nil
		}})
	}
	if f.Markdown != nil {
		for _, link := range f.Markdown.Links {
			jumps = append(jumps, jump{link.Span, func() []source.Location { return f.linkDestination(link.Destination) }})
		}
	}
	if f.Kind == catalog.KindConfig {
		for _, entry := range f.Value().Get("directories").Elements() {
			jumps = append(jumps, jump{entry.Inner(f.Content()), func() []source.Location { return f.catalogContents(f.catalogOf(entry.Text)) }})
		}
	}
	return jumps
}

func (f *file) linkDestination(destination string) []source.Location {
	target, local := f.project.ResolveLink(f.Ref, destination)
	if !local || !target.Exists {
		return nil
	}
	found := symbolOfPath(f.project, f.project.FS.EntryPath(target.Path))
	if f.project.FS.Resolve(target.Path).Kind == source.Dir && !found.isFolder() {
		return nil
	}
	location := f.view.declaration(f.project, found)
	if target.Fragment != "" {
		outline, _ := f.project.OutlineOf(f.Document, target)
		if anchor, ok := outline.Find(target.Fragment); ok {
			location.Text, location.Span = outline.Text, anchor.Span
		}
	}
	return []source.Location{location}
}

// catalogOf returns the real folder that an entry of this config.json names, or "".
func (f *file) catalogOf(entry string) string {
	path, _, err := catalog.ExpandReference(entry, filepath.Dir(f.Path))
	if target := f.project.FS.Resolve(path); err == nil && target.Kind == source.Dir {
		return target.Real
	}
	return ""
}

// catalogContents stands in for a folder, which editors cannot open: its packs, then its config.json.
func (f *file) catalogContents(dir string) (contents []source.Location) {
	if dir == "" {
		return nil
	}
	entries, _ := f.project.FS.List(dir)
	for _, name := range source.Names(entries) {
		if path := filepath.Join(dir, name, catalog.MetadataFile); name[0] != '.' && len(contents) < 100 && f.project.FS.Resolve(path).Kind == source.Regular {
			contents = append(contents, source.Location{Path: path})
		}
	}
	if source.Has(entries, catalog.ConfigFile) {
		contents = append(contents, source.Location{Path: source.Join(dir, catalog.ConfigFile)})
	}
	return contents
}

func (v *view) locations(locations []source.Location) []protocol.Location {
	converted := make([]protocol.Location, len(locations))
	for i, location := range locations {
		converted[i] = v.location(location)
	}
	return converted
}

func (v *view) definition(params *protocol.DefinitionParams) (any, error) {
	f, offset, ok := v.openAt(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	for _, jump := range f.jumps() {
		if jump.span.Touches(offset) {
			return v.locations(jump.to()), nil
		}
	}
	switch found, _, ok := f.symbolAt(offset); {
	case !ok:
		return nil, nil
	case f.Kind == catalog.KindMetadata && f.project.PackFile(f.Pack, catalog.KindInstructions) != nil:
		// From a pack's own name, the useful place is its other half.
		return v.locations([]source.Location{{Path: source.Join(found.path, catalog.InstructionsFile)}}), nil
	default:
		return v.locations([]source.Location{v.declaration(f.project, found)}), nil
	}
}

func (v *view) references(params *protocol.ReferenceParams) (any, error) {
	f, offset, ok := v.openAt(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	if f.Kind == catalog.KindConfig {
		return v.locations(f.catalogReferences(offset)), nil
	}
	found, _, ok := f.symbolAt(offset)
	if !ok {
		return nil, nil
	}
	uses := v.uses(f.project, found)
	if params.Context.IncludeDeclaration {
		uses = slices.Insert(uses, 0, v.declaration(f.project, found))
	}
	return v.locations(uses), nil
}

// catalogReferences returns every entry of a config.json that names the same catalog as the one at offset.
func (f *file) catalogReferences(offset int) (found []source.Location) {
	wanted := ""
	for _, entry := range f.Value().Get("directories").Elements() {
		if entry.Span.Touches(offset) {
			wanted = f.catalogOf(entry.Text)
		}
	}
	seen := map[string]bool{}
	for _, project := range f.view.projects() {
		for _, referrer := range project.Index().Catalogs {
			if wanted == "" || seen[referrer.Path] {
				continue
			}
			seen[referrer.Path] = true
			config := &file{Document: project.Open(catalog.Ref{Kind: catalog.KindConfig, Root: project.Root, Path: source.Join(referrer.Path, catalog.ConfigFile)}), project: project}
			for _, entry := range config.Value().Get("directories").Elements() {
				if config.catalogOf(entry.Text) == wanted {
					found = append(found, config.At(entry.Inner(config.Content())))
				}
			}
		}
	}
	return found
}

const maxDocumentLinks = 1000

func (v *view) documentLinks(params *protocol.DocumentLinkParams) (any, error) {
	links := []protocol.DocumentLink{}
	f, ok := v.open(params.TextDocument.URI)
	if !ok {
		return links, nil
	}
	jumps := f.jumps()
	for _, jump := range jumps[:min(len(jumps), maxDocumentLinks)] {
		if to := jump.to(); len(to) > 0 {
			destination := v.location(to[0])
			if line := destination.Range.Start.Line; line > 0 && strings.Contains(jump.span.In(f.Content()), "#") {
				destination.URI += uri.URI(fmt.Sprintf("#L%d", line+1))
			}
			links = append(links, protocol.DocumentLink{Range: f.rangeOf(jump.span), Target: &destination.URI})
		}
	}
	return links, nil
}
