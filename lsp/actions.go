package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/settings"
	"github.com/packls/packls/catalog/source"
)

const (
	fixAllKind    protocol.CodeActionKind = "source.fixAll.packls"
	bootstrapKind protocol.CodeActionKind = "source.bootstrap.packls"
	applyCommand                          = "packls.applyEdit"
)

func (v *view) codeActions(params *protocol.CodeActionParams) (any, error) {
	f, ok := v.open(params.TextDocument.URI)
	if !ok {
		return []protocol.CodeAction{}, nil
	}
	wants := func(kind protocol.CodeActionKind) bool {
		return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool {
			return only == "" || kind == only || strings.HasPrefix(string(kind), string(only)+".")
		})
	}
	actions := []protocol.CodeAction{}
	if wants(protocol.CodeActionKindQuickFix) {
		actions = append(actions, f.quickFixes(params)...)
	}
	if wants(fixAllKind) {
		actions = append(actions, f.fixAll()...)
	}
	if wants(bootstrapKind) {
		actions = append(actions, f.createBootstrap()...)
	}
	actions = slices.DeleteFunc(actions, func(action protocol.CodeAction) bool { return action.Edit == nil })
	if !v.client.takesOnlyCommands() {
		return actions, nil
	}
	commands := make([]protocol.Command, len(actions))
	for i, action := range actions {
		edit, err := protocol.Marshal(action.Edit)
		if err != nil {
			return nil, err
		}
		commands[i] = protocol.Command{Title: action.Title, Command: applyCommand, Arguments: []protocol.LSPAny{edit}}
	}
	return commands, nil
}

func (s *server) executeCommand(_ *view, params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command != applyCommand || len(params.Arguments) != 1 {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "packls has no such command")
	}
	_, err := s.conn.Call(s.ctx, protocol.MethodWorkspaceApplyEdit, map[string]protocol.LSPAny{"edit": params.Arguments[0]}, nil)
	return nil, err
}

func action(title string, kind protocol.CodeActionKind, edit *workspaceEdit) protocol.CodeAction {
	return protocol.CodeAction{Title: title, Kind: &kind, Edit: edit.result()}
}

const maxFindingsWithActions = 50

// quickFixes works from the current findings, so a diagnostic that the client still shows from an older text gets no edit.
func (f *file) quickFixes(params *protocol.CodeActionParams) []protocol.CodeAction {
	v := f.view
	start, end := v.offset(f.Text, params.Range.Start), v.offset(f.Text, params.Range.End)
	var fixes, ignores []protocol.CodeAction
	for _, finding := range v.runner.Check(v.snapshot, f.Ref) {
		diagnostic := v.convert([]analysis.Finding{finding})
		// Some editors send all the diagnostics of the cursor's line.
		named := slices.ContainsFunc(params.Context.Diagnostics, func(shown protocol.Diagnostic) bool {
			return shown.Range == diagnostic[0].Range && shown.Code == diagnostic[0].Code
		})
		if !named && (finding.Span.End < start || end < finding.Span.Start) || len(fixes)+len(ignores) > maxFindingsWithActions {
			continue
		}
		for i, fix := range finding.Fixes {
			next := action(fix.Title, protocol.CodeActionKindQuickFix, v.newEdit().create(fix.Creates...).apply(f.At(finding.Span), fix.Edits...))
			if next.Diagnostics = diagnostic; fix.Safe && i == 0 {
				next.IsPreferred = new(true)
			}
			fixes = append(fixes, next)
		}
		if next, ok := f.ignore(finding); ok && !slices.ContainsFunc(ignores, func(other protocol.CodeAction) bool { return other.Title == next.Title }) {
			next.Diagnostics = diagnostic
			ignores = append(ignores, next)
		}
	}
	return append(fixes, ignores...)
}

// ignore is not offered for a fault that keeps something from loading: hiding it would mend nothing.
func (f *file) ignore(finding analysis.Finding) (protocol.CodeAction, bool) {
	if finding.Severity == source.Error && f.view.runner.Rule(finding.Code).Severity == source.Error {
		return protocol.CodeAction{}, false
	}
	edit := f.view.newEdit()
	if comment, ok := analysis.IgnoreEdit(f.Document, finding); ok {
		return action("Ignore "+finding.Code+" here", protocol.CodeActionKindQuickFix, edit.apply(f.At(finding.Span), comment)), true
	}
	// JSON has no comments, so the settings have to say it.
	config := f.project.SettingsFile()
	override, ok := settings.TurnOff(config.Content(), config.Value(), finding.Code, source.Relative(config.Root, f.Path))
	if config.Text == nil {
		edit.create(source.NewFile{Path: config.Path, Content: override.Text})
	} else {
		edit.apply(config.At(override.Span), override)
	}
	title := fmt.Sprintf("Ignore %s in this file, through %s", finding.Code, settings.FileName)
	return action(title, protocol.CodeActionKindQuickFix, edit), ok && f.isJSON() && (config.Text == nil || !config.Broken)
}

func (f *file) fixAll() []protocol.CodeAction {
	fixed, applied := f.view.runner.FixAll(f.view.snapshot, f.Document)
	if applied == 0 {
		return nil
	}
	edit := f.view.newEdit()
	for _, change := range udiff.Lines(f.Content(), fixed) {
		if change.Start == 0 && f.buffer == nil {
			change.New = strings.TrimPrefix(change.New, source.BOM) // the editor keeps it apart from the text
		}
		edit.replace(f.At(source.Span{Start: change.Start, End: change.End}), change.New)
	}
	return []protocol.CodeAction{action("Apply all safe packls fixes", fixAllKind, edit)}
}

// createBootstrap serves a project that has no chain file for a finding to sit on.
func (f *file) createBootstrap() []protocol.CodeAction {
	path := source.Join(f.Root, scope.ChainNames[0])
	if f.Kind != catalog.KindMetadata || len(f.project.Chain()) > 0 {
		return nil
	}
	return []protocol.CodeAction{action("Write the bootstrap into a new AGENTS.md", bootstrapKind, f.view.newEdit().create(source.NewFile{Path: path, Content: catalog.AddBootstrap("").Text}))}
}
