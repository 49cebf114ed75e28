package lsp

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog/source"
)

// diagnostics keeps the client's findings current. A client that pulls does so
// for its open documents, and everything else is pushed, so nothing shows twice.
type diagnostics struct {
	requests   *activity
	foreground activity // checks of open documents
	background activity // checks of the other files
	workspace  loop
	refresh    loop

	// publishing is held across a write, so the read loop must never take it.
	publishing sync.Mutex
	published  map[string]publication // by the client's path; only what is not empty
}

type publication struct {
	uri   uri.URI
	items []protocol.Diagnostic
}

// bufferChecks belongs to an open document. Each has its own loop, so that a slow one holds up no other.
type bufferChecks struct {
	loop
	pushed *source.Text // guarded by publishing
	pulled atomic.Pointer[pulledReport]
}

type pulledReport struct {
	text  *source.Text
	items []protocol.Diagnostic
}

func (s *server) recheck(now *view) {
	for _, open := range now.buffers {
		s.recheckBuffer(open)
	}
	s.workspace.kick(&s.background, s.guarded(s.checkWorkspace))
}

func (s *server) recheckBuffer(open *buffer) {
	path, checks := open.path, open.checks
	checks.kick(&s.foreground, s.guarded(func() { s.checkBuffer(path, checks) }))
}

func (s *server) guarded(job func()) func() {
	return func() {
		var logged error
		defer s.recoverInto(&logged)
		if !s.shutDown.Load() && s.ctx.Err() == nil {
			job()
		}
	}
}

func (s *server) checkBuffer(path string, checks *bufferChecks) {
	now := s.current.Load()
	open := now.buffers[path]
	if open == nil || open.checks != checks {
		return
	}
	items := now.diagnose(path)
	if now.client.pulls() {
		// After its own edit the client pulls anyway; after another file's it has to be told.
		if last := checks.pulled.Load(); last != nil && last.text == open.text && !reflect.DeepEqual(last.items, items) && now.client.Workspace.Diagnostics.RefreshSupport {
			s.refresh.kick(&activity{}, func() { s.call(protocol.MethodWorkspaceDiagnosticRefresh, nil) })
		}
		return
	}
	s.publishing.Lock()
	defer s.publishing.Unlock()
	if s.current.Load().buffers[path] == open {
		// Clients shift their squiggles with each edit, so an edit is answered even if nothing changed.
		s.publish(path, publication{open.uri, items}, protocol.NewOptional(open.version), checks.pushed != open.text)
		checks.pushed = open.text
	}
}

// yieldLimit is how long the other files wait for the open ones and for requests.
const yieldLimit = 200 * time.Millisecond

func (s *server) checkWorkspace() {
	now := s.current.Load()
	patience, stop := context.WithTimeout(s.ctx, yieldLimit)
	defer stop()
	// An outdated pass can stop at any point, since another follows it.
	proceed := func() bool {
		for _, urgent := range []*activity{&s.foreground, s.requests} {
			select {
			case <-urgent.idle():
			case <-patience.Done():
			}
		}
		return s.current.Load().generation == now.generation && s.ctx.Err() == nil
	}
	update := func(path string, next publication) {
		s.publishing.Lock()
		defer s.publishing.Unlock()
		if s.current.Load().generation == now.generation {
			s.publish(path, next, protocol.Optional[int32]{}, false)
		}
	}
	if !proceed() {
		return
	}
	shown := map[string]bool{}
	for path, open := range now.buffers {
		if ref, ok := now.snapshot.Locate(path); ok {
			shown[ref.Path] = true
		}
		if now.client.pulls() {
			update(path, publication{uri: open.uri})
		}
	}
	wanted := map[string]bool{}
	for _, ref := range now.runner.Suspects(now.snapshot, proceed) {
		path := now.clientPath(ref.Path)
		if shown[ref.Path] || now.buffers[path] != nil || !proceed() {
			continue
		}
		if findings := now.runner.Check(now.snapshot, ref); len(findings) > 0 {
			wanted[path] = true
			update(path, publication{uri.File(path), now.convert(findings)})
		}
	}
	s.publishing.Lock()
	defer s.publishing.Unlock()
	for path, last := range s.published {
		if !wanted[path] && now.buffers[path] == nil && s.current.Load().generation == now.generation {
			s.publish(path, publication{uri: last.uri}, protocol.Optional[int32]{}, false)
		}
	}
}

// publish is called with s.publishing held.
func (s *server) publish(path string, next publication, version protocol.Optional[int32], evenIfSame bool) {
	last := s.published[path]
	if s.shutDown.Load() || s.ctx.Err() != nil || !evenIfSame && (len(last.items)+len(next.items) == 0 || reflect.DeepEqual(last, next)) {
		return
	}
	// A client may take another spelling of a URI for another file.
	if len(last.items) > 0 && last.uri != next.uri {
		s.push(&protocol.PublishDiagnosticsParams{URI: last.uri})
	}
	if s.published == nil {
		s.published = map[string]publication{}
	}
	if s.published[path] = next; len(next.items) == 0 {
		delete(s.published, path)
	}
	s.push(&protocol.PublishDiagnosticsParams{URI: next.uri, Version: version, Diagnostics: next.items})
}

func (s *server) push(params *protocol.PublishDiagnosticsParams) {
	if err := s.conn.Notify(s.ctx, protocol.MethodTextDocumentPublishDiagnostics, params); err != nil {
		s.logf("cannot publish diagnostics: %v", err)
	}
}

func (s *server) pull(v *view, params *protocol.DocumentDiagnosticParams) (any, error) {
	items := []protocol.Diagnostic{}
	if path, ok := pathOf(params.TextDocument.URI); ok {
		items = v.diagnose(path)
		if open := v.buffers[path]; open != nil {
			open.checks.pulled.Store(&pulledReport{open.text, items})
			if s.current.Load().generation != v.generation {
				s.recheckBuffer(open) // the answer may be outdated already
			}
		}
	}
	return &protocol.RelatedFullDocumentDiagnosticReport{FullDocumentDiagnosticReport: protocol.FullDocumentDiagnosticReport{Kind: "full", Items: items}}, nil
}

func (v *view) diagnose(path string) []protocol.Diagnostic {
	ref, ok := v.snapshot.Locate(path)
	if !ok {
		return v.convert(nil)
	}
	return v.convert(v.runner.Check(v.snapshot, ref))
}

func (v *view) convert(findings []analysis.Finding) []protocol.Diagnostic {
	items := make([]protocol.Diagnostic, len(findings))
	for i, finding := range findings {
		items[i] = protocol.Diagnostic{
			Range: v.rangeOf(finding.Location()), Severity: protocol.DiagnosticSeverity(finding.Severity.Rank() + 1),
			Code: protocol.String(finding.Code), Source: protocol.NewOptional("packls"), Message: protocol.String(finding.FullMessage()),
		}
		if finding.Unnecessary {
			items[i].Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
		}
		for _, related := range finding.Related {
			items[i].RelatedInformation = append(items[i].RelatedInformation, protocol.DiagnosticRelatedInformation{Location: v.location(related.Location), Message: related.Message})
		}
	}
	return items
}
