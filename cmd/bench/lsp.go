//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// editor has one file of a project open in a language server.
type editor struct {
	*server
	document object
	version  int
}

// openEditor gives a peer the schema of agent.json, so that it finds the same fault.
func openEditor(s *server, root, file, text, schema string) *editor {
	s.call("initialize", object{"processId": nil, "rootUri": "file://" + root, "capabilities": object{"textDocument": object{"diagnostic": object{}}}}, "capabilities")
	s.notify("initialized", object{})
	if schema != "" {
		schemas := []object{{"fileMatch": []string{"agent.json"}, "schema": json.RawMessage(schema)}}
		s.notify("workspace/didChangeConfiguration", object{"settings": object{"json": object{"validate": object{"enable": true}, "schemas": schemas}}})
	}
	e := &editor{server: s}
	e.open(filepath.Join(root, file), text)
	return e
}

func (e *editor) open(path, text string) {
	e.document = object{"uri": "file://" + path}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.document["uri"], "languageId": "json", "version": 0, "text": text}})
}

func (e *editor) pull(want string) {
	e.call("textDocument/diagnostic", object{"textDocument": e.document}, want)
}

func (e *editor) replaceLine(line int, text string) {
	e.version++
	whole := object{"start": object{"line": line, "character": 0}, "end": object{"line": line + 1, "character": 0}}
	e.notify("textDocument/didChange", object{
		"textDocument": object{"uri": e.document["uri"], "version": e.version}, "contentChanges": []object{{"range": whole, "text": text + "\n"}},
	})
}

// toggle times edits that make a fault and mend it in turn.
func (e *editor) toggle(line int, faulty, finding, sound string) (times samples) {
	const warmUp, edits = 20, 200
	for i := range warmUp + edits {
		text, want := faulty, finding
		if i%2 == 1 {
			text, want = fmt.Sprintf(sound, i), `"items":[]`
		}
		times.time(func() {
			e.replaceLine(line, text)
			e.pull(want)
		})
	}
	return times[warmUp:]
}

func (b *bench) lsp() {
	const file = ".compass/pack-1/agent.json"
	schema, _ := run(b.dir, b.packls, "schema", "agent")
	schema = strings.Replace(schema, `"$schema": "https://json-schema.org/draft/2020-12/schema",`, "", 1) // the peer would try to fetch it
	text := string(must(os.ReadFile(filepath.Join(b.catalog(10), file))))
	ours := func(root, text string) *editor { return openEditor(spawn(true, b.packls, "lsp"), root, file, text, "") }
	peer := func(root, text string) *editor {
		return openEditor(spawn(true, filepath.Join(b.peers, "vscode-json-language-server"), "--stdio"), root, file, text, schema)
	}
	header("Work", "packls", "VS Code's JSON server", "Ratio", "Goal")
	for _, size := range []struct {
		name   string
		packs  int
		factor float64
	}{{"10", 10, 15}, {"1,000", 1000, 3}} {
		root := b.catalog(size.packs)
		var first, edits [2]samples
		for range b.runs {
			for i, start := range []func(string, string) *editor{ours, peer} {
				var e *editor
				first[i].time(func() {
					e = start(root, strings.Replace(text, `["Read", "Grep"]`, `["Read", "Read"]`, 1))
					e.pull(`"range"`)
				})
				e.stop()
			}
		}
		faster("Spawn to first diagnostic, "+size.name+" packs", first[0].median(), first[1].median(), size.factor)

		const sound = `  "whenToUse": "When edit %d is made.",`
		other, e := peer(root, text), ours(root, text)
		e.await("publishDiagnostics", "broken-link") // the closed files are checked
		// Taking turns spreads the machine's noise over both.
		for range 10 {
			edits[1] = append(edits[1], other.toggle(3, `  "whenToUse": 7,`, `"range"`, sound)...)
			edits[0] = append(edits[0], e.toggle(3, fmt.Sprintf(`  "whenToUse": %q,`, whenToUse(2)), "selection-clash", sound)...)
		}
		other.stop()
		faster("Edit of agent.json to a cross-file finding, p95, "+size.name+" packs", edits[0].percentile(95), edits[1].percentile(95), 1)

		path := filepath.Join(root, ".compass/pack-1/instructions.md")
		e.open(path, string(must(os.ReadFile(path))))
		row("Edit of a 7 KB body to its finding, p95, "+size.name+" packs", ms(e.toggle(1, "[a](gone.md)", "broken-link", "Edit %d.").percentile(95)), "", "", "")
		e.call("textDocument/inlayHint", object{"textDocument": e.document, "range": object{"start": object{"line": 0, "character": 0}, "end": object{"line": 9, "character": 0}}}, "tokens")
		peak := e.stop()
		row("Peak memory over those edits, with token counts, "+size.name+" packs", fmt.Sprintf("%.0f MB", peak), "", "", goal("80 MB", peak <= 80))
	}
}
