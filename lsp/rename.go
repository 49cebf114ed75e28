package lsp

import (
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
)

func (v *view) prepareRename(params *protocol.PrepareRenameParams) (any, error) {
	f, offset, ok := v.openAt(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	found, span, ok := f.symbolAt(offset)
	if !ok || !found.isFolder() {
		return nil, nil // another server may have something to rename here
	}
	return &protocol.PrepareRenamePlaceholder{Range: f.rangeOf(span), Placeholder: found.name()}, nil
}

func (v *view) rename(params *protocol.RenameParams) (any, error) {
	f, offset, ok := v.openAt(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	found, _, ok := f.symbolAt(offset)
	if !ok || !found.isFolder() {
		return nil, requestFailed("Only the name of a pack or skill can be renamed.")
	}
	name := params.NewName
	if err := v.checkNewName(f.project, found, name); err != nil {
		return nil, err
	}
	edit := v.newEdit()
	switch declaration := v.declaration(f.project, found); {
	case declaration.Span.End > 0:
		edit.replace(declaration, yamlSafe(declaration, name))
	case declaration.Text != nil:
		return nil, requestFailed("The name in %s cannot be found. Mend that file first.", source.Relative(f.Root, declaration.Path))
	}
	if name != found.name() {
		for _, use := range v.uses(f.project, found) {
			edit.replace(use, name)
		}
		edit.move(found.path, source.Join(filepath.Dir(found.path), name))
	}
	if edit.refused {
		return nil, requestFailed("Renaming a %s moves its folder, which this editor cannot do.", found.noun)
	}
	return edit.result(), nil
}

// yamlSafe quotes a name such as "null" that bare YAML would not read as text.
func yamlSafe(at source.Location, name string) string {
	if before := at.Text.Content[at.Span.Start-1]; before != '"' && before != '\'' && (name == "null" || name == "true" || name == "false" || name[0] <= '9') {
		return `"` + name + `"`
	}
	return name
}

func (v *view) checkNewName(home catalog.Project, of symbol, name string) error {
	format := fields.Agent.Child("name").Format
	if of.pack.Name == "" {
		format = fields.Skill.Child("name").Format
	}
	if !format.Valid(name) {
		hint := ""
		if repaired := catalog.RepairName(name); repaired != "" {
			hint = ` Try "` + repaired + `".`
		}
		return requestFailed("%s is not a valid name: it must be %s.%s", source.Quote(name), format.Rule, hint)
	}
	if name == of.name() {
		return nil
	}
	entries, _ := home.FS.List(filepath.Dir(of.path))
	for _, entry := range entries {
		if entry.Name != of.name() && strings.EqualFold(entry.Name, name) {
			return requestFailed("The name %q is taken by %s.", name, source.Relative(home.Root, source.Join(filepath.Dir(of.path), entry.Name)))
		}
	}
	for _, project := range v.projectsUsing(home, of) {
		if other, taken := project.Find(name); taken && of.noun == catalog.PackNoun && other.Dir() != of.path {
			return requestFailed("The name %q is taken by %s.", name, source.Relative(home.Root, other.Dir()))
		}
	}
	return nil
}
