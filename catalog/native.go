package catalog

import (
	"path/filepath"

	"github.com/packls/packls/catalog/fields"
)

// classifyNative recognises a skill outside a pack.
func (s Snapshot) classifyNative(path string) (Ref, bool) {
	if filepath.Base(path) != SkillFile {
		return Ref{}, false
	}
	return Ref{Path: path, Kind: KindSkill, Root: s.ProjectAt(filepath.Dir(path)).Root}, true
}

func (p Project) loadNative(ref Ref) Document {
	const effect = "hosts may skip the skill"
	folder := filepath.Base(filepath.Dir(ref.Path))
	document := p.readAny(ref.Path, effect)
	body := document.parseFrontmatter(fields.Skill, true, folder, effect)
	document.checkName(folder, effect)
	p.parseMarkdown(&document, ref.Path, body)
	return document
}
