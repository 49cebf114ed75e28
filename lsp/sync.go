package lsp

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/packls/packls/catalog/source"
)

func (s *server) notified(method string, params []byte) error {
	switch method {
	case protocol.MethodInitialized:
		s.initialized()
	case protocol.MethodTextDocumentDidOpen:
		return noting(params, decodeLoosely, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return noting(params, decodeLoosely, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return noting(params, decodeParams, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return noting(params, decodeParams, s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return noting(params, decodeParams, s.didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return noting(params, decodeLoosely, s.didChangeFolders)
	}
	return nil
}

func noting[P any](raw []byte, decode func([]byte, any) error, note func(*P) error) error {
	var params P
	if err := decode(raw, &params); err != nil {
		return err
	}
	return note(&params)
}

// change makes the next view, and has the diagnostics follow it.
func (s *server) change(edit func(next *view)) {
	s.changing.Lock()
	defer s.changing.Unlock()
	next := *s.current.Load()
	next.generation++
	edit(&next)
	s.current.Store(&next)
	s.recheck(&next)
}

func (v *view) setBuffer(path string, open *buffer) {
	closed := v.buffers[path]
	buffers := make(map[string]*buffer, len(v.buffers)+1)
	maps.Copy(buffers, v.buffers)
	v.buffers = buffers
	if delete(buffers, path); open != nil {
		buffers[path] = open
		v.snapshot.FS = v.snapshot.FS.Overlaid(open.real, open.text)
	}
	if closed == nil || open != nil && open.real == closed.real {
		return
	}
	var text *source.Text
	if other := v.bufferOf(closed.real); other != nil {
		text = other.text // it is also open under another name
	}
	v.snapshot.FS = v.snapshot.FS.Overlaid(closed.real, text)
}

// didOpenParams keeps the URI as the client spelled it, which the library's type does not.
type didOpenParams struct {
	TextDocument struct {
		URI     string
		Version int32
		Text    string
	}
}

func (s *server) didOpen(params *didOpenParams) error {
	document := params.TextDocument
	if path, ok := pathOf(uri.URI(document.URI)); ok {
		open := &buffer{uri.URI(document.URI), path, source.Disk(nil).RealPath(path), document.Version, source.NewBuffer(document.Text), &bufferChecks{}}
		s.change(func(next *view) { next.setBuffer(path, open) })
	}
	return nil
}

// didChangeParams takes a null range for none. The library's type reads it as the start of the text.
type didChangeParams struct {
	didOpenParams
	ContentChanges []struct {
		Range *protocol.Range
		Text  string
	}
}

func (s *server) didChange(params *didChangeParams) error {
	path, ok := pathOf(uri.URI(params.TextDocument.URI))
	now := s.current.Load()
	if !ok {
		return nil
	} else if now.buffers[path] == nil {
		return errors.New("the document is not open")
	}
	edited := *now.buffers[path]
	edited.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		start, end := 0, len(edited.text.Content)
		if change.Range != nil {
			start, end = now.offset(edited.text, change.Range.Start), now.offset(edited.text, change.Range.End)
		}
		edited.text = source.NewBuffer(edited.text.Content[:min(start, end)] + change.Text + edited.text.Content[max(start, end):])
	}
	s.change(func(next *view) { next.setBuffer(path, &edited) })
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	if path, ok := pathOf(params.TextDocument.URI); ok {
		s.change(func(next *view) { next.setBuffer(path, nil) })
	}
	return nil
}

// didSave notices a new encoding, and updates the costs that other files show.
func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	path, _ := pathOf(params.TextDocument.URI)
	now := s.current.Load()
	if open := now.buffers[path]; open != nil {
		s.diskChanged([]source.Change{{Path: open.real}})
		if now.client.Workspace.InlayHint.RefreshSupport && filepath.Ext(path) == ".md" {
			go s.call(protocol.MethodWorkspaceInlayHintRefresh, nil)
		}
	}
	return nil
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	var changes []source.Change
	disk := source.Disk(nil)
	for _, event := range params.Changes {
		path, ok := pathOf(event.URI)
		if !ok {
			continue
		}
		// Clients merge a deletion and a creation into a change, and may report only the files of a folder that came or went.
		path = disk.EntryPath(path)
		changes = append(changes, source.Change{Path: path, Structural: true})
		for dir := filepath.Dir(path); event.Type != protocol.FileChangeTypeChanged && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if changes = append(changes, source.Change{Path: dir}); slices.Contains(s.current.Load().snapshot.Folders, dir) {
				break
			}
		}
	}
	s.diskChanged(changes)
	return nil
}

func (s *server) diskChanged(changes []source.Change) {
	s.changing.Lock()
	defer s.changing.Unlock()
	next := *s.current.Load()
	var matters bool
	next.snapshot.FS, matters = next.snapshot.FS.Changed(changes...)
	// A check that is running may have read what changed.
	if matters = matters || s.foreground.busy() || s.background.busy(); matters {
		next.generation++
	}
	if s.current.Store(&next); matters {
		s.recheck(&next)
	}
}

type foldersParams struct {
	Event struct{ Added, Removed []struct{ URI string } }
}

func (s *server) didChangeFolders(params *foldersParams) error {
	addresses := func(folders []struct{ URI string }) (all []string) {
		for _, folder := range folders {
			all = append(all, folder.URI)
		}
		return all
	}
	s.change(func(next *view) {
		before := next.snapshot.Folders
		next.changeFolders(addresses(params.Event.Added), addresses(params.Event.Removed))
		s.watcher.setFolders(next.snapshot.Folders, next.client.Workspace.DidChangeWatchedFiles.DynamicRegistration)
		// Who watches these folders may have changed, so they are read anew.
		var changes []source.Change
		for _, folder := range before {
			if !slices.Contains(next.snapshot.Folders, folder) {
				changes = append(changes, source.Change{Path: folder, Structural: true})
			}
		}
		next.snapshot.FS, _ = next.snapshot.FS.Changed(changes...)
	})
	return nil
}
