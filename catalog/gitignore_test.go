package catalog

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/packls/packls/catalog/source"
)

// FuzzIgnoreFile holds that a BOM and CRLF change nothing, and that a last "!*" takes every pattern back.
func FuzzIgnoreFile(f *testing.F) {
	f.Add("# c\n/a/**\n!b/\n*.m[a-d]\n{x}\nname\\ \n[", "a/b.md", false)
	root := source.Disk(nil).RealPath(f.TempDir())
	f.Fuzz(func(t *testing.T, text, name string, isDir bool) {
		if !filepath.IsLocal(name) || filepath.Clean(name) == "." || strings.HasPrefix(text, source.BOM) {
			return
		}
		skips := func(text string) bool {
			fs := source.Disk(map[string]*source.Text{source.Join(root, ".gitignore"): source.NewText(text)})
			return ignorePatternsIn(fs, root, root).skip(filepath.Join(root, name), isDir)
		}
		if skips(text) != skips(source.BOM+strings.ReplaceAll(text, "\n", "\r\n")) || skips(text+"\n!*") != skips("") {
			t.Fatalf("%q is misread for %q", text, name)
		}
	})
}
