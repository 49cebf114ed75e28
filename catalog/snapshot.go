// Package catalog reads projects: packs, skills, referenced catalogs and the
// files around them. It alone decides whether a pack loads, and says why not
// with a span. Everything is read on demand, so a caller pays only for the
// metadata, the one pack or the documents that it asks for.
package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/settings"
	"github.com/packls/packls/catalog/source"
)

// The fixed names in a project.
const (
	DirName          = ".compass"
	MetadataFile     = "agent.json"
	InstructionsFile = "instructions.md"
	ConfigFile       = "config.json"
	SkillsDir        = "skills"
	SkillFile        = "SKILL.md"
)

// Options hold for all snapshots that share results.
type Options struct {
	FollowLinks bool            // serve agent.json and instructions.md wherever they lead
	RuleCodes   []fields.Choice // the codes that the settings may name
}

// Snapshot is one immutable state of the files. It is cheap to copy and safe
// for concurrent use, and what it returns must not be changed.
type Snapshot struct {
	FS      source.FS
	Folders []string // the real folders in which [Snapshot.Files] looks

	from           string // a directory whose project gives context to files outside it
	options        *Options
	settingsFields func() *fields.Field
}

// NewSnapshot returns a snapshot of fs.
func NewSnapshot(fs source.FS, options Options, folders ...string) Snapshot {
	return Snapshot{fs, folders, "", &options, sync.OnceValue(func() *fields.Field { return settings.Fields(options.RuleCodes) })}
}

// From returns the snapshot as seen from a real directory: a file in a catalog
// that this directory's project references is checked as part of that project.
func (s Snapshot) From(dir string) Snapshot {
	s.from = dir
	return s
}

// Home returns the real folder within which a file may be written through links.
func (s Snapshot) Home(ref Ref) string {
	switch {
	case source.Within(ref.Path, ref.Root):
		return s.Project(ref.Root).RepositoryRoot()
	case ref.Pack.Name != "":
		return ref.Pack.Parent
	}
	return filepath.Dir(ref.Path)
}

// Project is a snapshot seen from one real directory, the project's root.
type Project struct {
	Snapshot
	Root string
}

// Project returns the project at a real directory.
func (s Snapshot) Project(root string) Project { return Project{s, root} }

// Derive returns compute's result for key and this project, reusing that of an
// earlier snapshot if nothing changed that compute read. See [source.Memo].
func Derive[K comparable, V any](p Project, key K, compute func(Project) V) V {
	type rooted struct {
		root string
		key  K
	}
	return source.Memo(p.FS, rooted{p.Root, key}, func(fs source.FS) V {
		tracked := p
		tracked.FS = fs
		return compute(tracked)
	})
}

// DeriveBlocks applies compute to runs of a long list, each a result of its own,
// so that an edit recomputes one run. The list must itself come from [Derive].
// A run is left out, with a zero result, if wanted returns false just before it.
func DeriveBlocks[K comparable, T, V any](p Project, key K, list func(Project) []T, wanted func() bool, compute func(Project, []T) V) []V {
	const size = 32
	type block struct {
		key   K
		start int
	}
	count := len(list(p))
	starts := make([]int, 0, count/size+1)
	for start := 0; start < count; start += size {
		starts = append(starts, start)
	}
	return source.Map(starts, func(start int) (result V) {
		if wanted != nil && !wanted() {
			return result
		}
		return Derive(p, block{key, start}, func(p Project) V {
			items := list(p)
			return compute(p, items[min(start, len(items)):min(start+size, len(items))])
		})
	})
}

// HasCatalog reports whether the root has a .compass entry.
func (p Project) HasCatalog() bool { return holds(p.FS, p.Root, DirName) }

func holds(fs source.FS, dir, name string) bool {
	type key struct{ dir, name string }
	return source.Memo(fs, key{dir, name}, func(fs source.FS) bool { return fs.Stat(dir, name).Kind != source.Missing })
}

// nearest returns the closest directory at or above dir that holds one of the names, or "".
func nearest(fs source.FS, dir string, names ...string) string {
	for {
		for _, name := range names {
			if holds(fs, dir, name) {
				return dir
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// ProjectAt returns the project of a real directory: the nearest with a
// catalog, settings or a repository, or else the folder in which it lies.
func (s Snapshot) ProjectAt(dir string) Project {
	markers, start := []string{DirName, settings.FileName, ".git"}, dir
	// The walk has listed these directories already, so they need no look at the disk.
	for folder := s.folderOf(dir); folder != "" && start != folder; start = filepath.Dir(start) {
		if entries, _ := s.FS.List(start); slices.ContainsFunc(entries, func(entry source.Entry) bool { return slices.Contains(markers, entry.Name) }) {
			break
		}
	}
	return s.Project(cmp.Or(nearest(s.FS, start, markers...), s.folderOf(dir), s.fromAbove(dir), dir))
}

func (s Snapshot) fromAbove(dir string) string {
	if source.Within(dir, s.from) {
		return s.from
	}
	return ""
}

// folderOf returns the deepest of the snapshot's folders that holds path, or "".
func (s Snapshot) folderOf(path string) (deepest string) {
	for _, folder := range s.Folders {
		if source.Within(path, folder) && len(folder) > len(deepest) {
			deepest = folder
		}
	}
	return deepest
}

// RepositoryRoot returns the root of the enclosing git repository, or else that of the project.
func (p Project) RepositoryRoot() string { return cmp.Or(nearest(p.FS, p.Root, ".git"), p.Root) }

// SettingsFile returns the nearest settings file at or above the root, within
// its repository. If there is none, it has no text and lies in the root.
func (p Project) SettingsFile() *Document {
	dir := nearest(p.FS, p.Root, settings.FileName, ".git")
	if !source.Within(dir, p.RepositoryRoot()) || !holds(p.FS, dir, settings.FileName) {
		dir = p.Root
	}
	return p.Open(Ref{Kind: KindSettings, Path: source.Join(dir, settings.FileName), Root: dir})
}

// Settings returns what the settings file says.
func (p Project) Settings() *settings.Settings {
	type key struct{}
	return Derive(p, key{}, func(p Project) *settings.Settings {
		file := p.SettingsFile()
		return settings.Read(file.Root, file.Value())
	})
}
