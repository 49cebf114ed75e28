package catalog

import (
	"path/filepath"
	"strings"

	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// isScopeFile reports whether a YAML file holds scope rules. The catalog's own scope.yaml is known by its place.
func (p Project) isScopeFile(path string) bool {
	return strings.HasSuffix(filepath.Base(path), ".scope.yaml") || p.Settings().NamesScopeFile(path)
}

func (p Project) loadScope(ref Ref) Document {
	const effect = "no scope rule applies"
	document := p.readAny(ref.Path, effect)
	if !document.Broken {
		document.DataSpan = source.Span{End: len(document.Content())}
		document.Data = syntax.ParseYAML(document.Content(), document.DataSpan, syntax.Harness)
		document.Broken = len(document.Data.Problems) > 0
		document.add(effect, document.Data.Problems...)
	}
	return document
}
