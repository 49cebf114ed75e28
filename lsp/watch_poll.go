package lsp

import (
	"io/fs"
	"maps"
	"os"
	"time"

	"github.com/packls/packls/catalog/source"
)

// stamps describe the entries of a directory well enough to notice a change.
type stamps map[string]stamp

type stamp struct {
	mode           fs.FileMode
	size, modified int64
}

func stampsOf(dir string) stamps {
	entries, _ := os.ReadDir(dir)
	found := make(stamps, len(entries))
	for _, entry := range entries {
		if entry.IsDir() {
			found[entry.Name()] = stamp{mode: fs.ModeDir} // it is polled itself if it matters
		} else if info, err := entry.Info(); err == nil {
			found[entry.Name()] = stamp{info.Mode(), info.Size(), info.ModTime().UnixNano()}
		}
	}
	return found
}

func (w *watcher) poll() {
	for pause := pollInterval; ; {
		select {
		case <-w.ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		w.pollOnce()
		pause = max(pollInterval, 20*time.Since(start)) // at most a twentieth of a core
	}
}

func (w *watcher) pollOnce() {
	w.mu.Lock()
	polled := maps.Clone(w.polled)
	w.mu.Unlock()
	var changes []source.Change
	for dir, before := range polled {
		after := stampsOf(dir)
		names := maps.Clone(before)
		maps.Copy(names, after)
		for name := range names {
			if before[name] != after[name] {
				changes = append(changes, source.Change{Path: source.Join(dir, name), Structural: true})
			}
		}
		w.mu.Lock()
		if _, still := w.polled[dir]; still {
			w.polled[dir] = after
		}
		w.mu.Unlock()
	}
	if changes != nil {
		w.report(changes)
	}
}
