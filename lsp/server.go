// Package lsp is the language server: it shows what packages catalog and
// analysis find, and converts spans to positions at this edge only.
package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/packls/packls/catalog/source"
)

type server struct {
	ctx     context.Context
	conn    jsonrpc2.Conn
	log     io.Writer
	version string
	exited  chan struct{}

	shutDown atomic.Bool
	current  atomic.Pointer[view] // nil until initialize
	changing sync.Mutex           // held while the next view is made
	watcher  *watcher
	diagnostics
}

// Serve speaks LSP until the client exits or closes its end. It returns an
// error if the client exits without having asked for a shutdown.
func Serve(ctx context.Context, in io.Reader, out, log io.Writer, version string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{ctx: ctx, log: log, version: version, exited: make(chan struct{}, 1)}
	frames := &stream{in: bufio.NewReaderSize(in, 64<<10), out: out, refused: func(reason string) { s.logf("refused a message: %s", reason) }}
	s.requests = &frames.unanswered
	s.watcher = newWatcher(ctx, s.diskChanged)
	// protocol.NewServer reorders notifications, and ends the connection on an unknown one.
	s.conn = jsonrpc2.NewConn(frames, jsonrpc2.WithCodec(codec{}))
	handle := protocol.CancelHandler(s.handle)
	s.conn.Go(ctx, func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		isCall, method := request.IsCall(), strings.Clone(request.Method())
		defer func() {
			if !isCall && err != nil {
				s.logf("%s: %v", method, err)
				err = nil // returning it would end the connection
			}
		}()
		defer s.recoverInto(&err)
		// The library pools ctx. Deriving a cancellable one from it starts a goroutine that may touch it after reuse, and crash.
		return handle(context.WithoutCancel(ctx), request)
	})
	select {
	case <-s.conn.Done():
		return s.conn.Err()
	case <-s.exited:
		if frames.drain(); !s.shutDown.Load() {
			return errors.New("the client exited without a shutdown request")
		}
		return nil
	}
}

// codec is the library's own, which it does not export.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// decodeLoosely fills a few fields of a plain struct from a message.
func decodeLoosely(data []byte, value any) error {
	return json.Unmarshal(data, value, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (s *server) logf(format string, args ...any) {
	_, _ = fmt.Fprintln(s.log, "packls:", source.Printable(fmt.Sprintf(format, args...)))
}

func (s *server) recoverInto(err *error) {
	if cause := recover(); cause != nil {
		_, _ = fmt.Fprintf(s.log, "packls: panic: %v\n%s", cause, debug.Stack())
		*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "packls failed: %v", cause)
	}
}

// handle runs notifications in order on the read loop, and lets requests overlap.
func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	// Taken now, as a request must not see later edits.
	method, isCall, now := request.Method(), request.IsCall(), s.current.Load()
	switch {
	case method == protocol.MethodExit:
		select {
		case s.exited <- struct{}{}:
		default:
		}
		return nil, nil
	case s.shutDown.Load():
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
	case isCall && method == protocol.MethodInitialize && now == nil:
		return s.initialize(request.Params())
	case isCall && method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case now == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case isCall && method == protocol.MethodShutdown:
		s.shutDown.Store(true)
		return nil, nil
	case !isCall:
		return nil, s.notified(method, request.Params())
	}
	answer := s.route(method)
	if answer == nil {
		return nil, jsonrpc2.NewError(jsonrpc2.MethodNotFound, "packls does not handle "+source.Quote(method))
	}
	params := request.Clone().Params()
	jsonrpc2.Async(ctx)
	return s.untilCancelled(ctx, func() (any, error) { return answer(now, params) })
}

// untilCancelled answers a cancellation at once. The work runs on, since parsers cannot be interrupted and its results are shared.
func (s *server) untilCancelled(ctx context.Context, work func() (any, error)) (any, error) {
	var result any
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer s.recoverInto(&err)
		result, err = work()
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return nil, protocol.ErrRequestCancelled
	}
}

type handler func(*view, []byte) (any, error)

func (s *server) route(method string) handler {
	switch method {
	case protocol.MethodTextDocumentDiagnostic:
		return answering(s.pull)
	case protocol.MethodTextDocumentHover:
		return answering((*view).hover)
	case protocol.MethodTextDocumentCompletion:
		return answering((*view).completion)
	case protocol.MethodTextDocumentCodeAction:
		return answering((*view).codeActions)
	case protocol.MethodWorkspaceExecuteCommand:
		return answering(s.executeCommand)
	case protocol.MethodTextDocumentDefinition:
		return answering((*view).definition)
	case protocol.MethodTextDocumentReferences:
		return answering((*view).references)
	case protocol.MethodTextDocumentDocumentLink:
		return answering((*view).documentLinks)
	case protocol.MethodTextDocumentDocumentSymbol:
		return answering((*view).documentSymbols)
	case protocol.MethodWorkspaceSymbol:
		return answering((*view).workspaceSymbols)
	case protocol.MethodTextDocumentPrepareRename:
		return answering((*view).prepareRename)
	case protocol.MethodTextDocumentRename:
		return answering((*view).rename)
	case protocol.MethodTextDocumentInlayHint:
		return answering((*view).inlayHints)
	}
	return nil
}

func answering[P any](answer func(*view, *P) (any, error)) handler {
	return func(v *view, raw []byte) (any, error) {
		var params P
		if err := decodeParams(raw, &params); err != nil {
			return nil, err
		}
		return answer(v, &params)
	}
}

func decodeParams(raw []byte, params any) error {
	if err := protocol.Unmarshal(raw, params); err != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid params: %v", err)
	}
	return nil
}

func requestFailed(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), format, args...)
}

// call makes a request of the client off the read loop, which has to read the reply.
func (s *server) call(method string, params any) {
	if _, err := s.conn.Call(s.ctx, method, params, nil); err != nil && s.ctx.Err() == nil {
		s.logf("%s: %v", method, err)
	}
}
