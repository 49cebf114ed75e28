package rules

import (
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

var fuzzedFiles = []string{metadataPath, instructionsPath, skillPath, configPath, ".packls.yaml", ".compass/scope.yaml", "AGENTS.md", "cordis.patch.yml", ".claude/agents/a.md"}

// FuzzFixes holds that no text breaks a rule, that safe fixes converge, and that they never break a file that parsed.
func FuzzFixes(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, _ := txtar.ParseFile(path)
		for _, file := range archive.Files {
			for kind, name := range fuzzedFiles {
				if filepath.Base(name) == filepath.Base(file.Name) {
					f.Add(uint8(kind), string(file.Data))
				}
			}
		}
	}
	root, runner := source.Disk(nil).RealPath(f.TempDir()), analysis.NewRunner(All())
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		path := filepath.Join(root, fuzzedFiles[int(kind)%len(fuzzedFiles)])
		with := func(text string) catalog.Snapshot {
			overlays := map[string]*source.Text{filepath.Join(root, metadataPath): source.NewText(soundMetadata), filepath.Join(root, instructionsPath): source.NewText(soundInstructions)}
			overlays[path] = source.NewText(text)
			return catalog.NewSnapshot(source.Disk(overlays), runner.Options(), root)
		}
		before := with(text)
		ref, ok := before.Locate(path)
		if !ok {
			return
		}
		findings, document := runner.Check(before, ref), before.Open(ref)
		for _, finding := range findings {
			if finding.Code == analysis.InternalError || finding.Span.Start > finding.Span.End || finding.Span.End > len(text) {
				t.Fatalf("%v: %s", finding.Span, finding.FullMessage())
			}
			analysis.IgnoreEdit(document, finding)
			for _, fix := range finding.Fixes {
				after := source.Apply(text, fix.Edits)
				if utf8.ValidString(text) && !utf8.ValidString(after) || fix.Safe && !document.Broken && with(after).Open(ref).Broken {
					t.Fatalf("%q breaks the file:\n%s", fix.Title, after)
				}
			}
		}
		fixed, _ := runner.FixAll(before, document)
		after := with(fixed)
		if again, applied := runner.FixAll(after, after.Open(ref)); applied > 0 {
			t.Fatalf("fixing does not converge:\n%s\nbecomes\n%s", fixed, again)
		}
	})
}
