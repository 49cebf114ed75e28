package lsp

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// view is one immutable state of the workspace, as the client names it.
type view struct {
	generation int
	snapshot   catalog.Snapshot
	folders    []string           // as the client spells them, which may be through links
	buffers    map[string]*buffer // by the client's path

	client *capabilities
	unit   source.Unit
	runner *analysis.Runner
}

// buffer is one version of an open document.
type buffer struct {
	uri     uri.URI // in the client's own spelling
	path    string
	real    string
	version int32
	text    *source.Text
	checks  *bufferChecks // shared by all versions
}

var platform = map[bool]uri.Platform{false: uri.PlatformPOSIX, true: uri.PlatformWindows}[runtime.GOOS == "windows"]

// pathOn returns the path of a file URI. Clients differ in the case of a drive letter, so it is made upper case.
func pathOn(platform uri.Platform, address string) (string, bool) {
	parsed, err := uri.Parse(address)
	if err != nil || !parsed.IsFile() || !strings.HasPrefix(strings.ToLower(address), "file:") {
		return "", false
	}
	if strings.EqualFold(parsed.Authority(), "localhost") {
		parsed = uri.FileFor(uri.PlatformPOSIX, parsed.Path())
	}
	path := uri.FsPathFor(parsed, platform, true)
	if platform == uri.PlatformWindows && len(path) >= 2 && path[1] == ':' {
		path = strings.ToUpper(path[:1]) + path[1:]
	}
	return path, !strings.Contains(path, "\x00")
}

func pathOf(address uri.URI) (string, bool) {
	path, ok := pathOn(platform, string(address))
	return filepath.Clean(path), ok && filepath.IsAbs(path)
}

func (v *view) changeFolders(added, removed []string) {
	v.folders = slices.Clone(v.folders)
	for _, address := range removed {
		path, _ := pathOf(uri.URI(address))
		v.folders = slices.DeleteFunc(v.folders, func(folder string) bool { return folder == path })
	}
	for _, address := range added {
		if path, ok := pathOf(uri.URI(address)); ok && !slices.Contains(v.folders, path) {
			v.folders = append(v.folders, path)
		}
	}
	v.snapshot.Folders = make([]string, len(v.folders))
	for i, folder := range v.folders {
		v.snapshot.Folders[i] = source.Disk(nil).RealPath(folder)
	}
}

// bufferOf returns the buffer that shows the file at path, or nil.
func (v *view) bufferOf(path string) *buffer {
	if open := v.buffers[path]; open != nil || len(v.buffers) == 0 {
		return open
	}
	var best *buffer
	for _, open := range v.buffers {
		if open.real == path && (best == nil || open.path < best.path) {
			best = open
		}
	}
	return best
}

// uriOf names a path as the client would, which matters when it came to the workspace through a link.
func (v *view) uriOf(path string) uri.URI {
	if open := v.bufferOf(path); open != nil {
		return open.uri
	}
	return uri.File(v.clientPath(path))
}

func (v *view) clientPath(path string) string {
	for i, real := range v.snapshot.Folders {
		if source.Within(path, real) {
			return filepath.Join(v.folders[i], path[len(real):])
		}
	}
	return path
}

// file is a checked document that a request is about.
type file struct {
	*catalog.Document
	view    *view
	project catalog.Project
	uri     uri.URI
	buffer  *buffer // nil unless it is open
}

// open returns false for a document that is none of our business.
func (v *view) open(address uri.URI) (*file, bool) {
	path, ok := pathOf(address)
	if !ok {
		return nil, false
	}
	ref, ok := v.snapshot.Locate(path)
	if !ok {
		return nil, false
	}
	opened := &file{v.snapshot.Open(ref), v, v.snapshot.Project(ref.Root), address, v.buffers[path]}
	if opened.buffer != nil {
		opened.uri = opened.buffer.uri
	}
	return opened, true
}

// openAt also converts a position.
func (v *view) openAt(params protocol.TextDocumentPositionParams) (*file, int, bool) {
	opened, ok := v.open(params.TextDocument.URI)
	if !ok || opened.Text == nil {
		return nil, 0, false
	}
	return opened, v.offset(opened.Text, params.Position), true
}

func (v *view) offset(text *source.Text, position protocol.Position) int {
	if text == nil {
		return 0
	}
	return text.Offset(source.Position{Line: int(position.Line), Column: int(position.Character)}, v.unit)
}

func (v *view) rangeOf(location source.Location) protocol.Range {
	start, end := location.Range(v.unit)
	return protocol.Range{
		Start: protocol.Position{Line: uint32(start.Line), Character: uint32(start.Column)},
		End:   protocol.Position{Line: uint32(end.Line), Character: uint32(end.Column)},
	}
}

func (v *view) location(location source.Location) protocol.Location {
	return protocol.Location{URI: v.uriOf(location.Path), Range: v.rangeOf(location)}
}

func (f *file) rangeOf(span source.Span) protocol.Range { return f.view.rangeOf(f.At(span)) }

// markup offers Markdown unless the client lists its formats without it.
func markup(formats []string, markdown string) *protocol.MarkupContent {
	if len(formats) == 0 || slices.Contains(formats, "markdown") {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}
	}
	lines := slices.DeleteFunc(strings.Split(markdown, "\n"), func(line string) bool { return strings.HasPrefix(line, "```") })
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.ReplaceAll(strings.Join(lines, "\n"), "**", "")}
}

// code returns a user's text as a Markdown code span, in which nothing is markup.
func code(text string) string {
	text, fence := source.Printable(source.Redact(text)), "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
