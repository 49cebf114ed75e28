package lsp

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/packls/packls/catalog/source"
)

type inode struct{ device, number uint64 }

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
	known         map[string]inode // zero for a polled directory
	inodes        map[inode]string
	system        *fsnotify.Watcher
	polled        map[string]stamps
}

func newWatcher(ctx context.Context, changed func([]source.Change)) *watcher {
	return &watcher{ctx: ctx, changed: changed, known: map[string]inode{}, inodes: map[inode]string{}}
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
	if _, known := w.known[dir]; known || w.clientWatches && slices.ContainsFunc(w.folders, func(folder string) bool { return source.Within(dir, folder) }) {
		return
	}
	err := w.watchBySystem(dir)
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return // if it is missing, its parent's watch tells when it appears
	}
	if w.polled == nil {
		w.polled = map[string]stamps{}
		go w.poll()
	}
	w.known[dir], w.polled[dir] = inode{}, stampsOf(dir)
}

func (w *watcher) watchBySystem(dir string) error {
	id, err := inodeOf(dir)
	if err != nil || w.ctx.Err() != nil {
		return err
	}
	if w.system == nil {
		if w.system, err = fsnotify.NewBufferedWatcher(1024); err != nil {
			return err
		}
		go w.listen(w.system)
		go w.listenForErrors(w.system)
	}
	// inotify has one watch for a directory, whatever it is called. If this one was moved here and
	// that is not reported yet, the watch still carries the old name, and would be dropped with it.
	if old, moved := w.inodes[id]; moved {
		w.forget(old)
	}
	if err = w.system.Add(dir); err == nil {
		w.known[dir], w.inodes[id] = id, dir
	}
	return err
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
		}
		w.report(changes)
	}
}

// listenForErrors must never wait: fsnotify sends an error while it holds the lock that Add and Remove need.
func (w *watcher) listenForErrors(system *fsnotify.Watcher) {
	for err := range system.Errors {
		if errors.Is(err, fsnotify.ErrEventOverflow) {
			go w.report([]source.Change{{Path: "/", Structural: true}})
		}
	}
}

// forget is called with w.mu held.
func (w *watcher) forget(dir string) {
	delete(w.inodes, w.known[dir])
	delete(w.known, dir)
	if delete(w.polled, dir); w.system != nil {
		_ = w.system.Remove(dir) // it may be gone already
	}
}

// report first drops the watches below each replaced directory: they would follow it to its new name.
func (w *watcher) report(changes []source.Change) {
	w.mu.Lock()
	replaced := map[string]bool{}
	for _, change := range changes {
		if change.Structural {
			replaced[change.Path] = true
		}
	}
	for dir := range w.known {
		if len(replaced) == 0 {
			break
		}
		above := dir
		for above != "" && !replaced[above] {
			above = above[:max(strings.LastIndexByte(above, filepath.Separator), 0)]
		}
		if above != "" || replaced["/"] {
			w.forget(dir)
		}
	}
	w.mu.Unlock()
	w.changed(changes)
}
