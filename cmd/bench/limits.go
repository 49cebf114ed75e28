//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	bodyLimit = 262_144
	fileLimit = 4 << 20
	// capped runs its arguments with 500 MB for data.
	capped = `ulimit -d 500000 && exec "$@"`
)

// hostile is one file at a limit, or one that is slow for a library.
type hostile struct {
	name, file string
	text       func() string
	finding    string // part of the answer, if one is due
}

func filled(prefix, unit, suffix string, size int) func() string {
	return func() string { return prefix + strings.Repeat(unit, (size-len(prefix)-len(suffix))/len(unit)) + suffix }
}

func numbered(prefix, format, suffix string, size int) func() string {
	return func() string {
		var text strings.Builder
		for i := 0; text.Len() < size-len(prefix)-len(suffix)-200; i++ {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return prefix + text.String() + suffix
	}
}

func hostiles() []hostile {
	const body, agent, skill = ".compass/pack-1/instructions.md", ".compass/pack-1/agent.json", ".compass/pack-0/skills/detail/SKILL.md"
	const config, scope, front = ".compass/config.json", ".compass/scope.yaml", "---\nname: detail\ndescription: d\n"
	all := []hostile{
		{"A body one byte over its limit", body, filled("", "a", "", bodyLimit+1), "file-too-large"},
		{"A file over 4 MiB", agent, filled("", " ", "", fileLimit+1), "file-too-large"},
		{"AGENTS.md of 4 MiB", "AGENTS.md", filled("", "Ask Compass for a pack.\n#", "", fileLimit), "only the first"},
		{"JSON: 4 MiB of `[`", agent, filled("", "[", "", fileLimit), "200 levels"},
		{"JSON: 2 million items", agent, filled(`{"tools":[`, "1,", "1]}", fileLimit), "100,000 values"},
		{"JSON: 99,000 repeats of a key", agent, filled("{", `"a":1,`, `"a":1}`, 594_000), "too-many-findings"},
		{"JSON: 99,000 repeats of a known key", agent, filled("{", `"name":1,`, `"a":1}`, 891_000), "too-many-findings"},
		{"JSON: a million comments", agent, filled("", "/**/", "{}", fileLimit), "json-syntax"},
		{"JSON: 4 MiB of odd quotes", agent, filled("[", `'"`, "", fileLimit), "json-syntax"},
		{"JSON: 70,000 missing catalogs", config, numbered(`{"directories":[`, `"%d/%d",`, `"x"]}`, 1<<20), "unresolved-catalog"},
		{"YAML: 256 KB of nesting", skill, filled(front+"a: ", "[", "\n---\nx", bodyLimit), "200 levels"},
		{"YAML: 256 KB flat map", skill, numbered(front, "k%d: %d\n", "---\nx", bodyLimit), ""},
		{"YAML: 4 MiB list", ".packls.yaml", filled("tools: [", "a,", "a]", fileLimit), "100,000"},
		{"YAML: 4 MiB of errors", scope, filled("", "a: b: c\n", "", fileLimit), "yaml-syntax"},
		{"YAML: alias bomb", scope, numbered("a0: &a0 [x]\n", "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d, *a%[1]d]\n", "", 4000), "100,000"},
		{"Scope: 12,000 rules", scope, numbered("rules:\n", "- {match: {label: '*%d*%d?'}, policy: omit}\n", "", 580_000), ""},
		{"Markdown: 20,000 broken links", body, numbered("", "[](%d/%d)", "", bodyLimit), "too-many-findings"},
		{"Markdown: 9,000 headings and bad anchors", body, numbered("", "# head %d\n[](#tail-%d)\n", "", bodyLimit), "too-many-findings"},
		{"Markdown: 2,000-column table", body, filled(strings.Repeat("|a", 2000)+"\n"+strings.Repeat("|-", 2000)+"\n", "|a\n", "", 14_000), ""},
	}
	for _, unit := range []string{">", "[a](", "*a_ ", "- ", "[", "![[]()", "[a]: <\n", "\n ", "# a\n", "<!-- packls:ignore a -->", "\u202e", "`a` pack ", "fetch_agent_instructions(\"x\")", "-----BEGIN ", "sk-"} {
		name := strings.NewReplacer("\n", `\n`, "\u202e", "U+202E", "`", "'").Replace(unit)
		all = append(all, hostile{"Markdown: 256 KB of `" + name + "`", body, filled("x\n\n", unit, "", bodyLimit), ""})
	}
	return all
}

// limits lays each hostile file over a catalog whose last pack has a broken link, which must still be found.
func (b *bench) limits() {
	header("Input", "`check`", "Peak memory", "Slowest answer on another file, in the editor")
	measure := func(name, file, finding string, fill func(root string)) {
		scratch := &bench{dir: must(os.MkdirTemp(b.dir, "limit-"))}
		defer func() { _ = os.RemoveAll(scratch.dir) }()
		root := scratch.catalog(3)
		fill(root)
		var took samples
		var peak float64
		took.time(func() {
			var output string
			output, peak = run(root, "sh", "-c", capped, "sh", b.packls, "check")
			expect(strings.Contains(output, finding) && strings.Contains(output, "pack-2/instructions.md:3") && !strings.Contains(output, "internal-error"), "%s: %.900s", name, output)
		})
		waited, serverPeak := b.whileOpen(root, file)
		peak = max(peak, serverPeak)
		row(name, ms(took.median()), fmt.Sprintf("%.0f MB", peak), ms(waited)+map[bool]string{true: " **over the goal**"}[took.median() > 5000 || peak > 500])
	}
	for _, input := range hostiles() {
		measure(input.name, input.file, input.finding, func(root string) { write(filepath.Join(root, input.file), input.text()) })
	}
	measure("A pipe for agent.json", "AGENTS.md", "unreadable-file", func(root string) {
		path := filepath.Join(root, ".compass/pack-1/agent.json")
		expect(os.Remove(path) == nil && syscall.Mkfifo(path, 0o666) == nil, "cannot make a pipe")
	})
	measure("A chain of 1,100 catalogs", ".compass/config.json", "1,000 referenced", func(root string) {
		write(filepath.Join(root, ".compass/config.json"), `{"directories": ["../c0"]}`)
		for i := range 1100 {
			write(filepath.Join(root, fmt.Sprint("c", i), "config.json"), fmt.Sprintf(`{"directories": ["../c%d"]}`, i+1))
			write(filepath.Join(root, fmt.Sprint("c", i), packName(i+3), "agent.json"), metadata(rand.New(rand.NewPCG(1, 2)), i+3))
			write(filepath.Join(root, fmt.Sprint("c", i), packName(i+3), "instructions.md"), "Work.\n")
		}
	})
}

// whileOpen edits a sound file while the hostile one is checked, then waits for its diagnostics and token counts.
func (b *bench) whileOpen(root, file string) (slowest, peak float64) {
	e := openEditor(spawn(true, "sh", "-c", capped, "sh", b.packls, "lsp"), root, file, string(must(os.ReadFile(filepath.Join(root, file)))), "")
	hard := e.document
	e.send(object{"id": "slow", "method": "textDocument/diagnostic", "params": object{"textDocument": hard}})
	path := filepath.Join(root, ".compass/pack-0/instructions.md")
	e.open(path, string(must(os.ReadFile(path))))
	var waits samples
	for range 50 {
		waits.time(func() {
			e.replaceLine(1, "[a](gone.md)")
			e.pull("broken-link")
		})
	}
	e.document = hard
	e.pull("items")
	e.call("textDocument/inlayHint", object{"textDocument": hard, "range": object{"start": object{"line": 0, "character": 0}, "end": object{"line": 9, "character": 0}}}, "[")
	return waits.percentile(99), e.stop()
}
