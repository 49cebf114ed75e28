package lsp

import (
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/packls/packls/catalog/source"
)

// workspaceEdit collects changes, and gives them the form that the client supports.
type workspaceEdit struct {
	view    *view
	changes []protocol.DocumentChange
	edits   map[uri.URI]*protocol.TextDocumentEdit
	refused bool // the client cannot make one of the changes
}

func (v *view) newEdit() *workspaceEdit {
	return &workspaceEdit{view: v, edits: map[uri.URI]*protocol.TextDocumentEdit{}}
}

// replace edits the buffer that shows the file, even one that is open under another name.
func (w *workspaceEdit) replace(at source.Location, text string) {
	document := protocol.OptionalVersionedTextDocumentIdentifier{}
	open := w.view.buffers[w.view.clientPath(at.Path)]
	if open == nil {
		open = w.view.bufferOf(w.view.snapshot.FS.RealPath(at.Path))
	}
	if document.URI = w.view.uriOf(at.Path); open != nil {
		document.URI, document.Version = open.uri, &open.version
	}
	if w.edits[document.URI] == nil {
		w.edits[document.URI] = &protocol.TextDocumentEdit{TextDocument: document}
		w.changes = append(w.changes, w.edits[document.URI])
	}
	w.edits[document.URI].Edits = append(w.edits[document.URI].Edits, &protocol.TextEdit{Range: w.view.rangeOf(at), NewText: text})
}

func (w *workspaceEdit) apply(at source.Location, edits ...source.Edit) *workspaceEdit {
	for _, edit := range edits {
		at.Span = edit.Span
		w.replace(at, edit.Text)
	}
	return w
}

func (w *workspaceEdit) create(files ...source.NewFile) *workspaceEdit {
	for _, file := range files {
		w.refused = w.refused || !w.view.client.can("create")
		w.changes = append(w.changes, &protocol.CreateFile{Kind: "create", URI: w.view.uriOf(file.Path)})
		if file.Content != "" {
			w.replace(source.Location{Path: file.Path}, file.Content)
		}
	}
	return w
}

// move puts the renaming of a folder before the edits so far, and points those at the files' new places.
// The other way round, VS Code leaves the moved files unsaved, and Helix edits them under paths that are gone.
func (w *workspaceEdit) move(from, to string) {
	w.refused = w.refused || !w.view.client.can("rename")
	var first []protocol.DocumentChange
	for _, address := range slices.Sorted(maps.Keys(w.edits)) {
		document := w.edits[address]
		path, _ := pathOf(address)
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if w.view.snapshot.FS.EntryPath(dir) == from {
				// Under its new name a document has no version, so an empty edit under the old one lets the client refuse a stale rename.
				if document.TextDocument.Version != nil {
					first = append(first, &protocol.TextDocumentEdit{TextDocument: document.TextDocument, Edits: []protocol.TextDocumentEditElement{}})
				}
				document.TextDocument.URI, document.TextDocument.Version = uri.File(w.view.clientPath(to+path[len(dir):])), nil
			}
		}
	}
	w.changes = append(append(first, &protocol.RenameFile{Kind: "rename", OldURI: w.view.uriOf(from), NewURI: w.view.uriOf(to)}), w.changes...)
}

// result returns nil if the client cannot make every change.
func (w *workspaceEdit) result() *protocol.WorkspaceEdit {
	if w.refused {
		return nil
	}
	if w.view.client.Workspace.WorkspaceEdit.DocumentChanges {
		return &protocol.WorkspaceEdit{DocumentChanges: slices.Clip(w.changes)}
	}
	plain := map[uri.URI][]protocol.TextEdit{}
	for address, document := range w.edits {
		for _, edit := range document.Edits {
			plain[address] = append(plain[address], *edit.(*protocol.TextEdit))
		}
	}
	return &protocol.WorkspaceEdit{Changes: plain}
}
