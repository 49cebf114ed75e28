package convert

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// maxCopies bounds what a link to a large folder brings along.
const maxCopies = 2000

// bundle is the files that travel with an agent, by their path in its pack.
type bundle struct {
	files        map[string]file
	skillHeaders map[string]string
	notes        []string
}

func newBundle() *bundle { return &bundle{files: map[string]file{}, skillHeaders: map[string]string{}} }

func (b *bundle) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.notes, note) {
		b.notes = append(b.notes, note)
	}
}

func (b *bundle) paths() []string { return slices.Sorted(maps.Keys(b.files)) }

// agrees reports whether no path has different contents in the two.
func (b *bundle) agrees(other *bundle) bool {
	for name, theirs := range other.files {
		if ours, ok := b.files[name]; ok && digest(ours.content) != digest(theirs.content) {
			return false
		}
	}
	return true
}

// take adds what the bundle lacks of another.
func (b *bundle) take(other *bundle) {
	for name, theirs := range other.files {
		if _, ok := b.files[name]; !ok {
			b.files[name] = theirs
		}
	}
	maps.Copy(b.skillHeaders, other.skillHeaders)
	for _, note := range other.notes {
		b.note("%s", note)
	}
}

// copier fills a bundle from a project.
type copier struct {
	*bundle
	from    catalog.Project
	home    string // the real folder in which any file may be copied
	into    catalog.Project
	landing string // the folder in which the bundle will lie
}

// followLinks copies what the Markdown of the file at origin links to, so that the same links work from place in the pack.
func (c copier) followLinks(origin, place, markdown string) {
	origin = c.from.FS.EntryPath(origin)
	for _, link := range syntax.ParseMarkdown(markdown, 0).Links {
		target, local := c.from.ResolveLink(catalog.Ref{Path: origin}, link.Destination)
		if !local || target.Written == "" || c.stillResolves(place, link, target) {
			continue
		}
		copied := path.Join(path.Dir(place), target.Written)
		subject := "the link to " + source.Quote(target.Written)
		if place != catalog.InstructionsFile {
			subject += " in " + place
		}
		switch _, present := c.files[copied]; {
		case !target.Exists:
			c.note("%s leads to no file", subject)
		case present && copied != catalog.InstructionsFile:
		case strings.HasPrefix(copied, catalog.SkillsDir+"/") && c.holdsFolder(copied):
		case target.Written[0] == '/' || !fitsInPack(copied):
			c.note("%s will not work, as a copy of its target has no place beside the instructions", subject)
		default:
			c.copy(target.Path, copied, true)
		}
	}
}

func (b *bundle) holdsFolder(dir string) bool {
	return slices.ContainsFunc(b.paths(), func(name string) bool { return strings.HasPrefix(name, dir+"/") })
}

// stillResolves reports a link that leads to the same file from its new place, as one from the project's root does.
func (c copier) stillResolves(place string, link syntax.Link, target catalog.LinkTarget) bool {
	if !target.Exists {
		return false
	}
	moved := filepath.Join(c.landing, path.Dir(place), target.Written)
	fromRoot, _ := c.into.ResolveLink(catalog.Ref{Path: filepath.Join(c.into.Root, catalog.InstructionsFile)}, link.Destination)
	return moved == target.Path && !fitsInPack(target.Written) || fromRoot.Exists && fromRoot.Path == target.Path && c.into.Root != c.home
}

// fitsInPack refuses paths that leave the pack, are hidden, or mean something to its readers.
func fitsInPack(name string) bool {
	top, _, _ := strings.Cut(strings.ToLower(name), "/")
	reserved := []string{catalog.MetadataFile, catalog.InstructionsFile, catalog.SkillsDir, recordFile}
	return filepath.IsLocal(name) && !strings.Contains("/"+name, "/.") && !slices.Contains(reserved, top)
}

// copy adds a file or a whole folder.
func (c copier) copy(origin, place string, withLinks bool) {
	target := c.from.FS.Resolve(origin)
	switch _, present := c.files[place]; {
	case present:
	case len(c.files) >= maxCopies:
		c.note("only the first %s are copied", source.Count(maxCopies, "file"))
	case target.Kind == source.Dir:
		c.copyFolder(origin, place, withLinks)
	default:
		content, err := readToCopy(c.from, origin, c.home)
		if err != nil {
			c.note("%s is not copied: %v", source.Quote(place), err)
			return
		}
		info, err := os.Stat(target.Real)
		c.files[place] = file{content, err == nil && info.Mode()&0o100 != 0}
		if withLinks && path.Ext(place) == ".md" && checkEncoding(content) == nil {
			c.followLinks(origin, place, content)
		}
	}
}

func (c copier) copyFolder(origin, place string, withLinks bool) {
	entries, err := c.from.FS.List(c.from.FS.RealPath(origin))
	if err != nil {
		c.note("%s is not copied: it cannot be read (%v)", source.Quote(place), err)
	}
	for _, entry := range sortedEntries(entries) {
		child, name := source.Join(origin, entry.Name), place+"/"+entry.Name
		switch {
		case slices.Contains([]string{".git", ".DS_Store", ".gitkeep", "node_modules", "__pycache__"}, entry.Name):
		case entry.Name[0] == '.':
			c.note("%s is not copied: it is hidden, and may be private", source.Quote(name))
		case entry.Kind == source.Broken && c.from.FS.Resolve(child).Kind == source.Dir:
			c.note("%s is not copied: it is a link to a folder", source.Quote(name))
		default:
			c.copy(child, name, withLinks)
		}
	}
}
