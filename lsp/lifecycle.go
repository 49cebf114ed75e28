package lsp

import (
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/analysis/rules"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// initializeParams holds what packls needs of a client. The library's full type
// takes a millisecond to prepare, and refuses a capability of an unexpected shape.
type initializeParams struct {
	RootURI          string
	RootPath         string
	WorkspaceFolders []struct{ URI string }
	Capabilities     capabilities
}

type capabilities struct {
	General   struct{ PositionEncodings []string }
	Workspace struct {
		ApplyEdit     bool
		WorkspaceEdit struct {
			DocumentChanges    bool
			ResourceOperations []string
		}
		DidChangeWatchedFiles  struct{ DynamicRegistration bool }
		Diagnostics, InlayHint struct{ RefreshSupport bool }
	}
	TextDocument struct {
		Diagnostic *struct{}
		Hover      struct{ ContentFormat []string }
		Completion struct {
			CompletionItem struct {
				SnippetSupport      bool
				DocumentationFormat []string
			}
		}
		CodeAction     *struct{ CodeActionLiteralSupport *struct{} }
		DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
		Rename         struct{ PrepareSupport bool }
	}
}

func (c *capabilities) pulls() bool { return c.TextDocument.Diagnostic != nil }

func (c *capabilities) can(resourceOperation string) bool {
	return slices.Contains(c.Workspace.WorkspaceEdit.ResourceOperations, resourceOperation)
}

// takesOnlyCommands reports a client from before code actions could carry their edits.
func (c *capabilities) takesOnlyCommands() bool {
	return c.TextDocument.CodeAction != nil && c.TextDocument.CodeAction.CodeActionLiteralSupport == nil && c.Workspace.ApplyEdit
}

func (s *server) initialize(raw []byte) (any, error) {
	var params initializeParams
	if err := decodeLoosely(raw, &params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid params: %v", err)
	}
	// Neovim lists the operations without saying that it takes the form that carries them.
	if edits := &params.Capabilities.Workspace.WorkspaceEdit; len(edits.ResourceOperations) > 0 {
		edits.DocumentChanges = true
	}
	first := &view{client: &params.Capabilities, unit: source.UTF16, runner: analysis.NewRunner(rules.All())}
	encoding := protocol.PositionEncodingKindUTF16
	if slices.Contains(first.client.General.PositionEncodings, "utf-8") {
		first.unit, encoding = source.Bytes, protocol.PositionEncodingKindUTF8
	}
	first.snapshot = catalog.NewSnapshot(source.Live(s.watcher.watch), first.runner.Options())
	var folders []string
	for _, folder := range params.WorkspaceFolders {
		folders = append(folders, folder.URI)
	}
	if folders == nil && params.RootURI != "" {
		folders = []string{params.RootURI}
	} else if folders == nil && params.RootPath != "" {
		folders = []string{string(uri.File(params.RootPath))}
	}
	first.changeFolders(folders, nil)
	s.watcher.setFolders(first.snapshot.Folders, first.client.Workspace.DidChangeWatchedFiles.DynamicRegistration)
	s.current.Store(first)

	offered := serverCapabilities(first.client)
	offered.PositionEncoding = encoding
	return &protocol.InitializeResult{Capabilities: offered, ServerInfo: protocol.ServerInfo{Name: "packls", Version: protocol.NewOptional(s.version)}}, nil
}

func serverCapabilities(client *capabilities) protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	offered := protocol.ServerCapabilities{
		TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
		CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{`"`, "'", "`", "(", "/", "#", ":", " "}},
		HoverProvider:      yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes,
		InlayHintProvider: yes, RenameProvider: yes, CodeActionProvider: yes, DocumentLinkProvider: &protocol.DocumentLinkOptions{},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes}},
	}
	if client.TextDocument.Rename.PrepareSupport {
		offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if client.takesOnlyCommands() {
		offered.ExecuteCommandProvider = protocol.ExecuteCommandOptions{Commands: []string{applyCommand}}
	} else if client.TextDocument.CodeAction != nil && client.TextDocument.CodeAction.CodeActionLiteralSupport != nil {
		offered.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAllKind, bootstrapKind}}
	}
	if client.pulls() {
		offered.DiagnosticProvider = &protocol.DiagnosticOptions{Identifier: new("packls"), InterFileDependencies: true}
	}
	return offered
}

func (s *server) initialized() {
	s.change(func(*view) {})
	if !s.current.Load().client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		return
	}
	// A pattern for files alone would miss the deletion of a folder, and a link may lead to any file.
	params := &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
	}}}
	go func() {
		if _, err := s.conn.Call(s.ctx, protocol.MethodClientRegisterCapability, params, nil); err != nil && s.ctx.Err() == nil {
			s.logf("the client does not watch files after all: %v", err)
			s.watcher.distrustClient()
		}
	}()
}
