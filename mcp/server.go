// Package mcp serves a project's catalog over the Model Context Protocol, as a
// drop-in for the Compass server. It keeps no file between calls, so an edit
// on disk shows in the next one.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ToolSets names the sets of tools, in the order in which they are advertised.
var ToolSets = []string{"compass", "scope", "authoring"}

// Options configure a server.
type Options struct {
	ProjectRoot        string   // a real directory for calls that name none; may be empty
	Tools              []string // from [ToolSets]
	FollowLinks        bool     // serve linked files wherever they lie
	GlobalInstructions bool     // serve the user's global file as part of the chain
	Version            string
	Log                *slog.Logger
}

// toolSet is tools that are switched on together, with what agents are told of them.
type toolSet struct {
	instructions string
	tools        []*tool
}

// handshakeVersions are echoed by initialize; a request for another gets the first. Later versions have no handshake.
var handshakeVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"}

type server struct {
	Options
	hello sdk.InitializeResult
	tools []*tool
	turns chan struct{} // bounds the calls that hold a catalog in memory at once
}

// Serve speaks MCP until the input closes and every request that was read is answered.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{Options: options, turns: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	var instructions []string
	for i, makeSet := range []func() toolSet{compassTools, scopeTools, authoringTools} {
		if slices.Contains(options.Tools, ToolSets[i]) {
			set := makeSet()
			s.tools, instructions = append(s.tools, set.tools...), append(instructions, set.instructions)
		}
	}
	return s.serve(ctx, newLines(in, out, options.Log), strings.Join(instructions, " "))
}

func (s *server) serve(ctx context.Context, transport *lines, instructions string) error {
	s.hello = sdk.InitializeResult{
		ServerInfo: &sdk.Implementation{Name: "packls", Version: s.Version}, Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{ListChanged: true}}, ProtocolVersion: handshakeVersions[0],
	}
	protocol := sdk.NewServer(s.hello.ServerInfo, &sdk.ServerOptions{Instructions: instructions, Capabilities: s.hello.Capabilities})
	protocol.AddReceivingMiddleware(s.intercept)
	// As in Compass, a client that skips the handshake is served all the same, so the session starts as if it had been made.
	connection, err := protocol.Connect(ctx, transport, &sdk.ServerSessionOptions{
		State: &sdk.ServerSessionState{InitializeParams: &sdk.InitializeParams{ProtocolVersion: handshakeVersions[0]}},
	})
	if err == nil {
		err = connection.Wait()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// intercept lists and calls the tools itself. The SDK would sort them by name,
// build every schema at start-up, and word argument errors in its own way.
func (s *server) intercept(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			return s.callTool(ctx, call.Params)
		}
		if params, ok := request.GetParams().(*sdk.InitializeParams); ok && params != nil {
			hello := s.hello
			if slices.Contains(handshakeVersions, params.ProtocolVersion) {
				hello.ProtocolVersion = params.ProtocolVersion
			}
			return &hello, nil
		}
		if family, _, _ := strings.Cut(method, "/"); slices.Contains([]string{"resources", "prompts", "completion", "logging"}, family) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("packls has no %s", family)}
		}
		result, err := next(ctx, method, request)
		if list, ok := result.(*sdk.ListToolsResult); ok && err == nil {
			for _, tool := range s.tools {
				list.Tools = append(list.Tools, tool.describe())
			}
		}
		return result, err
	}
}
