package source

import (
	"maps"
	"os"
	"path/filepath"
)

// Live returns a view that is told of changes, and whose states share results.
// It calls watch with each directory just before it depends on anything in it.
// Only the newest state may be changed, by one goroutine at a time.
func Live(watch func(dir string)) FS {
	return FS{state: &state{cache: &cache{shared: map[any]*memo{}, readers: map[dependency]memoSet{}, watch: watch}}}
}

// Change says that something happened at a real path.
type Change struct {
	Path string
	// Structural is set when the path, with all below it, may have appeared,
	// gone or been replaced. Otherwise only a file's content changed.
	Structural bool
}

// changeSet maps a changed path to whether the change is structural.
type changeSet map[string]bool

func (changes changeSet) affects(read dependency) bool {
	if _, ok := changes[read.path]; ok {
		return true
	}
	if read.listing {
		if _, ok := changes[Join(read.path, "")]; ok {
			return true
		}
	}
	for path := read.path; ; {
		parent := filepath.Dir(path)
		if parent == path || changes[parent] {
			return changes[parent]
		}
		path = parent
	}
}

// Changed returns the state after changes on disk, and whether any result depended on them.
func (f FS) Changed(changes ...Change) (FS, bool) { return f.advance(f.state.overlays, changes) }

// Overlaid returns the state in which the real path holds text, or what the disk holds if text is nil.
func (f FS) Overlaid(path string, text *Text) FS {
	change := Change{Path: path}
	overlays := make(map[string]*Text, len(f.state.overlays)+1)
	maps.Copy(overlays, f.state.overlays)
	if overlays[path] = text; text == nil {
		delete(overlays, path)
	}
	if len(overlays) != len(f.state.overlays) {
		// An unsaved file brings along the folders that it needs.
		for missing := path; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
			if _, err := os.Lstat(missing); err == nil {
				break
			}
			change = Change{Path: missing, Structural: true}
		}
	}
	next, _ := f.advance(overlays, []Change{change})
	return next
}

func (f FS) advance(overlays map[string]*Text, changes []Change) (FS, bool) {
	set, structural := changeSet{}, false
	for _, change := range changes {
		set[change.Path] = set[change.Path] || change.Structural
		if change.Structural {
			structural = true
			// A trailing separator stands for the names in the parent.
			listing := Join(filepath.Dir(change.Path), "")
			set[listing] = set[listing] && listing == filepath.Dir(listing)
		}
	}
	c := f.state.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.shared)
	dropReaders := func(read dependency) {
		for m := range c.readers[read] {
			c.drop(m)
		}
	}
	if structural {
		for read := range c.readers {
			if set.affects(read) {
				dropReaders(read)
			}
		}
	} else {
		for path := range set {
			dropReaders(dependency{path: path})
			dropReaders(dependency{path: path, listing: true})
		}
	}
	f.state.changes = set
	f.state.next = &state{version: f.state.version + 1, overlays: overlays, cache: c}
	return FS{state: f.state.next}, len(c.shared) < before || len(f.state.private) > 0
}
