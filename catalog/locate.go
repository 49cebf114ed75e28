package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog/source"
)

// Locate returns the part that the file at a clean absolute path plays, if it
// is checked at all. The file need not lie in the snapshot's folders.
func (s Snapshot) Locate(path string) (Ref, bool) {
	real := s.FS.EntryPath(path)
	for _, spelling := range []string{path, real} {
		if root := enclosingRoot(spelling); root != "" {
			project := s.Project(s.FS.RealPath(root))
			catalogs := project.Index().Catalogs
			if len(catalogs) == 0 {
				return Ref{}, false
			}
			return project.locateIn(catalogs[0].Path, source.Relative(source.Join(root, DirName), spelling))
		}
	}
	if ref, ok := s.locateReferenced(real); ok {
		return ref, true
	}
	if isChainFile(filepath.Base(real)) && s.linksToChainFile(real) {
		real = s.FS.RealPath(real)
	}
	return s.classify(real)
}

// locateReferenced looks in the catalogs that are not called .compass.
func (s Snapshot) locateReferenced(real string) (Ref, bool) {
	depth := map[string]int{ConfigFile: 1, MetadataFile: 2, InstructionsFile: 2, SkillFile: 4, "scope.yaml": 1, "scope.yml": 1}[filepath.Base(real)]
	if depth == 0 {
		return Ref{}, false
	}
	dir := real
	for range depth {
		dir = filepath.Dir(dir)
	}
	roots := s.walk().roots
	if above := nearest(s.FS, dir, DirName); above != "" {
		roots = append(roots, above)
	}
	if pack, _, _ := strings.Cut(source.Relative(dir, real), "/"); depth > 1 && s.FS.Resolve(filepath.Join(dir, pack, MetadataFile)).Kind != source.Missing {
		roots = append(roots, s.rootsAround(dir)...)
	}
	slices.Sort(roots)
	// As in Files, a project whose own catalog it is comes before those that reference it.
	for _, own := range []bool{true, false} {
		for _, root := range roots {
			project := s.Project(root)
			if i := slices.IndexFunc(project.Index().Catalogs, func(catalog *Catalog) bool { return catalog.Path == dir }); i >= 0 && own == (i == 0) {
				return project.locateIn(dir, source.Relative(dir, real))
			}
		}
	}
	return Ref{}, false
}

func (p Project) locateIn(catalog, relative string) (Ref, bool) {
	name, _, inPack := strings.Cut(relative, "/")
	if !inPack {
		return p.catalogFile(catalog, name, catalog == p.Index().Catalogs[0].Path)
	}
	path := filepath.Join(catalog, relative)
	for slots, i := p.Slots(), 0; i < len(slots); i++ {
		if slots[i].Name == name && slots[i].Parent == catalog {
			refs := p.PackFiles(slots[i])
			if i := slices.IndexFunc(refs, func(ref Ref) bool { return ref.Path == path }); i >= 0 {
				return refs[i], true
			}
		}
	}
	return Ref{}, false
}

// PackFile opens agent.json or instructions.md of a pack, by its kind. It returns nil if there is none.
func (p Project) PackFile(slot Slot, kind Kind) *Document {
	return p.openWhere(slot, func(ref Ref) bool { return ref.Kind == kind })
}

// SkillDocument opens the SKILL.md of a pack's skill. It returns nil if there is none.
func (p Project) SkillDocument(pack Slot, skill string) *Document {
	return p.openWhere(pack, func(ref Ref) bool { return ref.Kind == KindPackSkill && ref.Skill.Name == skill })
}

func (p Project) openWhere(slot Slot, wanted func(Ref) bool) *Document {
	refs := p.PackFiles(slot)
	if i := slices.IndexFunc(refs, wanted); i >= 0 {
		return p.Open(refs[i])
	}
	return nil
}

// FieldLocation returns where a key of the pack's agent.json has its value, or else the start of that file.
func (pack *Pack) FieldLocation(key string) source.Location {
	location := source.Location{Path: source.Join(pack.Slot.Dir(), MetadataFile), Text: pack.metadata.Text}
	if value := pack.metadata.Value().Get(key); value != nil {
		location.Span = value.Span
	}
	return location
}
