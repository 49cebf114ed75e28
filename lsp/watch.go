package lsp

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/packls/packls/catalog/source"
)

// pollInterval applies to what neither the client nor the system watches.
const pollInterval = 2 * time.Second

// watcher makes sure that a change is noticed in every directory that was read.
// The client reports on its folders if it can, and inotify on the rest. Elsewhere
// a system watch would hold every file open (macOS) or block renames (Windows),
// so there, and when inotify runs out, the rest is polled.
type watcher struct {
	ctx     context.Context
	changed func([]source.Change)

	mu            sync.Mutex
	folders       []string
	clientWatches bool
	distrusted    bool
	known         map[string]bool
	system        *fsnotify.Watcher
	polled        map[string]stamps
}

func newWatcher(ctx context.Context, changed func([]source.Change)) *watcher {
	return &watcher{ctx: ctx, changed: changed, known: map[string]bool{}}
}

func (w *watcher) setFolders(folders []string, clientWatches bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders, w.clientWatches = folders, clientWatches && !w.distrusted
}

// distrustClient takes over the client's folders.
func (w *watcher) distrustClient() {
	w.mu.Lock()
	w.distrusted, w.clientWatches = true, false
	changes := make([]source.Change, len(w.folders))
	for i, folder := range w.folders {
		changes[i] = source.Change{Path: folder, Structural: true}
	}
	w.mu.Unlock()
	w.changed(changes)
}

func (w *watcher) watch(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.known[dir] || w.clientWatches && slices.ContainsFunc(w.folders, func(folder string) bool { return source.Within(dir, folder) }) {
		return
	}
	err := w.watchBySystem(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return // its parent's watch tells when it appears
	}
	if w.known[dir] = true; err != nil {
		if w.polled == nil {
			w.polled = map[string]stamps{}
			go w.poll()
		}
		w.polled[dir] = stampsOf(dir)
	}
}

func (w *watcher) watchBySystem(dir string) (err error) {
	if runtime.GOOS != "linux" || w.ctx.Err() != nil {
		return errors.ErrUnsupported
	}
	if w.system == nil {
		if w.system, err = fsnotify.NewBufferedWatcher(1024); err != nil {
			return err
		}
		go w.listen(w.system)
	}
	return w.system.Add(dir)
}

func (w *watcher) listen(system *fsnotify.Watcher) {
	defer func() { _ = system.Close() }()
	for {
		var changes []source.Change
		select {
		case <-w.ctx.Done():
			return
		case event := <-system.Events:
			for more := true; more; {
				changes = append(changes, source.Change{Path: filepath.Clean(event.Name), Structural: event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)})
				if more = len(system.Events) > 0 && len(changes) < 10_000; more {
					event = <-system.Events
				}
			}
		case err := <-system.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				changes = []source.Change{{Path: "/", Structural: true}}
			}
		}
		w.report(changes)
	}
}

// report first drops the watches below each replaced directory: they would follow it to its new name.
func (w *watcher) report(changes []source.Change) {
	w.mu.Lock()
	replaced := map[string]bool{}
	for _, change := range changes {
		if change.Structural && w.known[change.Path] {
			replaced[change.Path] = true
		}
	}
	for dir := range w.known {
		if len(replaced) == 0 {
			break
		}
		above := dir
		for !replaced[above] && above != filepath.Dir(above) {
			above = filepath.Dir(above)
		}
		if replaced[above] {
			delete(w.known, dir)
			if delete(w.polled, dir); w.system != nil {
				_ = w.system.Remove(dir) // it may be gone already
			}
		}
	}
	w.mu.Unlock()
	w.changed(changes)
}
