package lsp

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// symbol is a pack, skill, resource or script, or any other file that a link leads to.
type symbol struct {
	noun catalog.Noun // empty for another file
	pack catalog.Slot // empty outside packs
	path string       // the folder of a pack or skill, else the file
}

var partNouns = []catalog.Noun{catalog.SkillNoun, catalog.ResourceNoun, catalog.ScriptNoun}

func (s symbol) name() string { return filepath.Base(s.path) }

// isFolder reports a symbol that is declared by a name in a file of its folder.
func (s symbol) isFolder() bool { return s.noun == catalog.PackNoun || s.noun == catalog.SkillNoun }

// declared returns the symbol that a document's name declares, and where.
func declared(document *catalog.Document) (symbol, source.Span, bool) {
	name := document.Value().Get("name")
	noun := map[catalog.Kind]catalog.Noun{catalog.KindMetadata: catalog.PackNoun, catalog.KindPackSkill: catalog.SkillNoun, catalog.KindSkill: catalog.SkillNoun}[document.Kind]
	found := symbol{noun, document.Pack, filepath.Dir(document.Path)}
	if !name.Is(syntax.String) || name.Style > syntax.Quoted {
		return found, source.Span{}, false
	}
	return found, name.Inner(document.Content()), noun != ""
}

func mentioned(project catalog.Project, from catalog.Ref, mention catalog.Mention) (symbol, bool) {
	referent := project.ResolveMention(from, mention)
	found := symbol{mention.Noun, referent.Pack, referent.Path}
	if found.isFolder() {
		found.path = filepath.Dir(found.path)
	}
	return found, referent.Path != ""
}

// symbolAt returns what is declared, mentioned or linked at offset.
func (f *file) symbolAt(offset int) (symbol, source.Span, bool) {
	if found, span, ok := declared(f.Document); ok && span.Touches(offset) {
		return found, span, true
	}
	for _, mention := range f.Mentions {
		if mention.Span.Touches(offset) {
			found, ok := mentioned(f.project, f.Ref, mention)
			return found, mention.Span, ok
		}
	}
	for _, step := range pathSteps(f.project, f.Document) {
		if step.span.Touches(offset) && f.project.FS.Resolve(step.path).Real != "" {
			return symbolOfPath(f.project, step.path), step.span, true
		}
	}
	return symbol{}, source.Span{}, false
}

func symbolOfPath(project catalog.Project, path string) symbol {
	folder, above := filepath.Base(filepath.Dir(path)), filepath.Dir(filepath.Dir(path))
	part := slices.IndexFunc(partNouns, func(noun catalog.Noun) bool { return noun.Folder() == folder })
	for _, slot := range project.Slots() {
		switch dir := slot.Dir(); {
		case dir == path:
			return symbol{catalog.PackNoun, slot, path}
		case dir == above && part >= 0:
			return symbol{partNouns[part], slot, path}
		}
	}
	return symbol{path: path}
}

// pathStep is one name in a written path, and the entry that the path has reached with it.
type pathStep struct {
	span source.Span
	path string
}

// pathSteps takes apart a document's links, and its code spans that hold a path into a catalog or a pack's skills.
func pathSteps(project catalog.Project, document *catalog.Document) (steps []pathStep) {
	if document.Markdown == nil {
		return nil
	}
	text := document.Content()
	follow := func(span source.Span, dir string) {
		at := span.Start
		for part := range strings.SplitSeq(span.In(text), "/") {
			name, err := url.PathUnescape(part)
			if err != nil {
				name = part
			}
			if dir = filepath.Join(dir, name); strings.Trim(name, ".") != "" {
				steps = append(steps, pathStep{source.Span{Start: at, End: at + len(part)}, project.FS.EntryPath(dir)})
			}
			at += len(part) + 1
		}
	}
	for _, link := range document.Markdown.Links {
		if target, local := project.ResolveLink(document.Ref, link.Destination); local && len(steps) < 10_000 {
			path, _ := catalog.SplitLink(text, link)
			if !target.Exists && strings.HasPrefix(strings.TrimPrefix(target.Written, "./"), catalog.DirName+"/") {
				target.Base = project.Root
			}
			follow(path, target.Base)
		}
	}
	for _, span := range document.Markdown.CodeSpans {
		switch path := strings.TrimPrefix(span.In(text), "./"); {
		case strings.ContainsAny(path, " \r\n") || len(path) > 1024:
		case strings.HasPrefix(path, catalog.DirName+"/"):
			follow(span, project.Root)
		case strings.HasPrefix(path, catalog.SkillsDir+"/") && document.Pack.Name != "":
			follow(span, document.Pack.Dir())
		}
	}
	return steps
}

// declaration returns where a symbol is defined.
func (v *view) declaration(project catalog.Project, of symbol) source.Location {
	if !of.isFolder() {
		return source.Location{Path: of.path}
	}
	path := source.Join(of.path, map[catalog.Noun]string{catalog.PackNoun: catalog.MetadataFile, catalog.SkillNoun: catalog.SkillFile}[of.noun])
	document := declaringDocument(project, of, path)
	if document == nil {
		return source.Location{Path: path}
	}
	_, span, _ := declared(document)
	return document.At(span)
}

func declaringDocument(project catalog.Project, of symbol, path string) *catalog.Document {
	switch {
	case of.noun == catalog.PackNoun:
		return project.PackFile(of.pack, catalog.KindMetadata)
	case of.pack.Name != "":
		return project.SkillDocument(of.pack, of.name())
	}
	if ref, ok := project.Locate(path); ok {
		return project.Open(ref)
	}
	return nil
}

// projectsUsing returns home and the other projects in the workspace that reference a symbol's catalog.
func (v *view) projectsUsing(home catalog.Project, of symbol) []catalog.Project {
	projects := []catalog.Project{home}
	for _, project := range v.projects() {
		if project.Root != home.Root && slices.ContainsFunc(project.Index().Catalogs, func(c *catalog.Catalog) bool { return c.Path == of.pack.Parent }) {
			projects = append(projects, project)
		}
	}
	return projects
}

// projects returns those of the workspace folders and of the open documents.
func (v *view) projects() []catalog.Project {
	projects := v.snapshot.Projects()
	for path := range v.buffers {
		if ref, ok := v.snapshot.Locate(path); ok {
			projects = append(projects, v.snapshot.Project(ref.Root))
		}
	}
	slices.SortFunc(projects, func(a, b catalog.Project) int { return strings.Compare(a.Root, b.Root) })
	return slices.CompactFunc(projects, func(a, b catalog.Project) bool { return a.Root == b.Root })
}

// uses returns each mention of a symbol, and each place where a path names it.
func (v *view) uses(home catalog.Project, of symbol) (found []source.Location) {
	for _, project := range v.projectsUsing(home, of) {
		found = append(found, slices.Concat(source.Map(project.MarkdownFiles(), func(ref catalog.Ref) (here []source.Location) {
			if !project.MayHold(ref, of.name()) {
				return nil
			}
			document := project.Open(ref)
			for _, mention := range document.Mentions {
				if other, ok := mentioned(project, ref, mention); ok && other.path == of.path {
					here = append(here, document.At(mention.Span))
				}
			}
			for _, step := range pathSteps(project, document) {
				if step.path == of.path {
					here = append(here, document.At(step.span))
				}
			}
			return here
		})...)...)
	}
	// Several names may lead to one file, which must be edited once.
	seen := map[source.Location]bool{}
	return slices.DeleteFunc(found, func(location source.Location) bool {
		key := source.Location{Path: home.FS.RealPath(location.Path), Span: location.Span}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}
