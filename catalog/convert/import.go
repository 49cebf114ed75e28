package convert

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

type importer struct {
	Options
	project catalog.Project
	plan    *Plan
	skills  map[string]*bundle
	exports *ledger

	records map[string]*record // of the packs that earlier runs made, by name
	taken   map[string]bool    // names in lower case
	reading map[string]bool    // the paths of this run's agents, as records have them
	current map[string]bool    // the packs that a file only repeats
}

// Import plans packs in a project's catalog for the agent files at the absolute paths.
func Import(project catalog.Project, paths []string, options Options) (*Plan, error) {
	im := &importer{
		Options: options, project: project, plan: newPlan(project),
		skills: map[string]*bundle{}, records: map[string]*record{}, taken: map[string]bool{}, reading: map[string]bool{}, current: map[string]bool{},
	}
	found := &finder{Snapshot: project.Snapshot, plan: im.plan}
	for _, path := range paths {
		if err := found.find(path); err != nil {
			return nil, err
		}
	}
	var err error
	im.exports, err = readLedger(project)
	if err = cmp.Or(err, im.readCatalog()); err != nil {
		return nil, err
	}
	groups := im.group(im.readAgents(found.agents))
	im.findHomes(groups)
	im.nameNewPacks(groups)
	for _, group := range groups {
		im.planPack(group)
		delete(im.current, group.name)
	}
	for _, name := range slices.Sorted(maps.Keys(im.current)) {
		im.plan.add(Unchanged, im.packDir(name), "")
	}
	im.forgetMovedSources(groups)
	return im.plan.refuseEscapes(project.FS), nil
}

func (im *importer) packDir(name string) string {
	return filepath.Join(im.project.Root, catalog.DirName, name)
}

func (im *importer) readCatalog() error {
	dir := im.project.FS.Resolve(im.packDir(""))
	if dir.Kind == source.Missing {
		return nil
	} else if dir.Kind != source.Dir {
		return errors.New(catalog.DirName + " is no folder; move it away")
	}
	entries, err := im.project.FS.List(dir.Real)
	for _, entry := range entries {
		if im.taken[strings.ToLower(entry.Name)] = true; entry.Kind != source.Dir || entry.Name[0] == '.' {
			continue
		}
		// Without its record a pack would be imported a second time, so a faulty one stops the run.
		stored, failure := readRecord(im.project, source.Join(dir.Real, entry.Name))
		if err = errors.Join(err, failure); stored != nil {
			im.records[entry.Name] = stored
		}
	}
	for _, slot := range im.project.Slots() { // a new pack must not hide one of a referenced catalog
		im.taken[strings.ToLower(slot.Name)] = true
	}
	return err
}

func (im *importer) readAgents(files []catalog.AgentFile) (agents []*agent) {
	slices.SortFunc(files, func(a, b catalog.AgentFile) int { return strings.Compare(a.Path, b.Path) })
	files = slices.Compact(files)
	for i, file := range files {
		im.Progress.tell("Reading", i, len(files))
		a, err := readAgent(im.project, file)
		if errors.Is(err, errNotes) {
			im.plan.add(Skip, file.Path, err.Error())
			continue
		} else if err != nil {
			im.plan.add(Fail, file.Path, err.Error())
			continue
		}
		if entry, ok := im.exports.Files[a.origin.Path]; ok && !entry.Found && im.taken[entry.Pack] {
			if entry.Digest == a.origin.Digest {
				im.current[entry.Pack] = true
				continue
			}
			if !im.Force && !im.isKnownSource(a) {
				im.plan.add(Fail, file.Path, "it is an edited export of the pack "+entry.Pack+"; move the edit there, or make a second pack with --force")
				continue
			}
		}
		if im.isWrittenByHand(a) {
			im.current[a.name] = true
			continue
		}
		a.bundle.take(im.skillsOf(a))
		agents, im.reading[a.origin.Path] = append(agents, a), true
	}
	return agents
}

// isKnownSource reports a file of which an earlier run made a pack.
func (im *importer) isKnownSource(a *agent) bool {
	for _, stored := range im.records {
		if slices.ContainsFunc(stored.Sources, func(other origin) bool { return other.Path == a.origin.Path }) {
			return true
		}
	}
	return false
}

// isWrittenByHand reports an agent to which a pack that import did not make leaves nothing to add.
func (im *importer) isWrittenByHand(a *agent) bool {
	if !im.taken[a.name] || im.records[a.name] != nil || hostOnlyKeys(a.header) != nil || a.Plugin {
		return false
	}
	slots := im.project.VisibleSlots()
	i := slices.IndexFunc(slots, func(slot catalog.Slot) bool { return slot.Name == a.name })
	if i < 0 {
		return false
	}
	body, _ := im.project.Instructions(slots[i])
	metadata, description := im.project.Pack(slots[i]).Metadata, a.header.description()
	return digest(body) == digest(a.body) && (description == metadata.Description || description == joinDescription(metadata)) &&
		slices.Equal(metadata.Tools, a.metadata.Tools) && (a.metadata.ModelHint == anyModel || a.metadata.ModelHint == metadata.ModelHint)
}

func (im *importer) planPack(g *group) {
	first := g.agents[0]
	next := &record{Version: formatVersion, Identity: first.identity, Metadata: first.metadata, Skills: g.skillHeaders, Files: map[string]string{}}
	next.Metadata.Name = g.name
	g.files[catalog.MetadataFile] = file{content: syntax.FormatJSON(next.Metadata)}
	for _, a := range g.agents {
		next.Sources = append(next.Sources, a.origin)
	}
	for name, file := range g.files {
		next.Files[name] = digest(file.content)
	}
	step := im.plan.add(Create, im.packDir(g.name), "from "+first.origin.Path)
	for _, a := range g.agents[1:] {
		step.Notes = append(step.Notes, "merged with its copy "+a.origin.Path)
	}
	step.Notes = append(step.Notes, g.notes...)
	if stored := im.records[g.name]; stored != nil {
		im.planUpdate(step, g, stored, next)
		return
	}
	g.files[recordFile], step.newFolder = file{content: syntax.FormatJSON(next)}, true
	for _, name := range g.paths() {
		step.edits = append(step.edits, edit{file: g.files[name], path: name})
	}
}

// planUpdate brings over what changed in the sources, and keeps what the user changed in the pack.
// The record is written last, so a run that stops half way is completed by the next.
func (im *importer) planUpdate(step *Step, g *group, stored, next *record) {
	others := slices.DeleteFunc(slices.Clone(stored.Sources), func(other origin) bool { return im.reading[other.Path] || stored.Identity != next.Identity })
	next.Sources = append(next.Sources, others...)
	slices.SortStableFunc(next.Sources, func(a, b origin) int { return strings.Compare(a.Path, b.Path) })
	if len(others) > 0 { // some files may be theirs
		next.Files, next.Skills = overlay(stored.Files, next.Files), overlay(stored.Skills, next.Skills)
	}
	if stored.Metadata.Name != g.name { // the record goes on showing that the user renamed the pack
		next.Metadata.Name = stored.Metadata.Name
		next.Files[catalog.MetadataFile] = digest(syntax.FormatJSON(next.Metadata))
	}
	var edited []string
	for _, name := range slices.Sorted(maps.Keys(overlay(stored.Files, next.Files))) {
		wanted, isWanted := g.files[name]
		now := ""
		if content, err := readBytes(im.project.FS, filepath.Join(step.Path, name)); !isMissing(err) {
			now = digest(content)
		}
		switch was, will := stored.Files[name], next.Files[name]; {
		case now == will, isWanted && now == digest(wanted.content), was == will && (!im.Force || !isWanted), will == "" && now != was:
		case now != was && !im.Force && (name != catalog.InstructionsFile || !im.wasExported(g, now)):
			edited = append(edited, name)
		default:
			step.edits = append(step.edits, edit{file: wanted, path: name, remove: !isWanted})
		}
	}
	if text := syntax.FormatJSON(next); digest(text) != digest(syntax.FormatJSON(stored)) {
		step.edits = append(step.edits, edit{file: file{content: text}, path: recordFile})
	}
	switch step.Action = Update; {
	case edited != nil:
		*step = Step{Action: Fail, Path: step.Path, Detail: g.agents[0].origin.Path + " has changed, but so has " + quoteAll(edited) + " in the pack; --force replaces your edits"}
	case step.edits == nil:
		step.Action, step.Notes = Unchanged, nil
	}
}

// wasExported reports whether export put these instructions into the group's source, so that the edit there builds on them.
func (im *importer) wasExported(g *group, instructions string) bool {
	return instructions != "" && im.exports.Files[g.agents[0].origin.Path].Body == instructions
}

func overlay(below, above map[string]string) map[string]string {
	both := map[string]string{}
	maps.Copy(both, below)
	maps.Copy(both, above)
	return both
}

// forgetMovedSources takes a file out of the record of a pack whose copy it no longer is.
func (im *importer) forgetMovedSources(groups []*group) {
	for _, g := range groups {
		delete(im.records, g.name)
	}
	for _, name := range slices.Sorted(maps.Keys(im.records)) {
		stored := im.records[name]
		before := len(stored.Sources)
		if stored.Sources = slices.DeleteFunc(stored.Sources, func(other origin) bool { return im.reading[other.Path] }); len(stored.Sources) < before {
			im.plan.add(Update, im.packDir(name), "one of its sources now has another pack", edit{file: file{content: syntax.FormatJSON(stored)}, path: recordFile})
		}
	}
}
