package convert

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

type exporter struct {
	Options
	project catalog.Project
	host    *hosts.Host
	plan    *Plan
	ledger  *ledger

	wanted map[string]string // the digests of this run's files, by their path in lower case
	failed map[string]bool   // the packs whose files stay as they are
}

// Export plans a host's own files for the packs of a project.
func Export(project catalog.Project, host *hosts.Host, options Options) (*Plan, error) {
	stored, err := readLedger(project)
	if err != nil {
		return nil, err
	}
	if err := project.Index().Err; err != nil {
		return nil, errors.New(catalog.DirName + " cannot be read: " + err.Error())
	}
	ex := &exporter{Options: options, project: project, host: host, plan: newPlan(project), ledger: stored, wanted: map[string]string{}, failed: map[string]bool{}}
	before, all := syntax.FormatJSON(stored), ex.readPacks()
	ex.separate(all)
	for i, r := range all {
		ex.Progress.tell("Reading", i, len(all))
		ex.planAgent(r)
	}
	ex.planRemovals()
	ex.plan.finish = func() error {
		if after := syntax.FormatJSON(stored); after != before {
			return source.WriteFile(ex.plan.home, ledgerPath(project), after)
		}
		return nil
	}
	return ex.plan.refuseEscapes(project.FS), nil
}

func (ex *exporter) fail(pack *catalog.Pack, err error) {
	ex.failed[pack.Slot.Name] = true
	ex.plan.add(Fail, pack.Slot.Dir(), err.Error())
}

func notLoading(fault catalog.Fault) string {
	return "it does not load (" + string(fault) + "); `packls check` says why"
}

func (ex *exporter) readPacks() (all []*rendition) {
	for _, pack := range ex.project.Packs() {
		body, fault := ex.project.Instructions(pack.Slot)
		if fault != "" {
			ex.fail(pack, errors.New(notLoading(fault)))
			continue
		}
		stored, err := readRecord(ex.project, pack.Real)
		var more []*rendition
		if err == nil {
			more, err = renditions(ex.host, pack, body, stored)
		}
		if err != nil {
			ex.fail(pack, err)
			continue
		}
		all = append(all, more...)
	}
	return all
}

func (ex *exporter) agentPath(r *rendition) string { return path.Join(ex.host.Dir, r.file) }

// separate gives each agent a name and a file of its own. One that goes back to where it came from has the first claim.
func (ex *exporter) separate(all []*rendition) {
	rank := func(r *rendition) int {
		switch {
		case r.origin != nil && r.origin.Path == ex.agentPath(r):
			return 0
		case r.name() == r.pack.Slot.Name:
			return 1
		}
		return 2
	}
	names, files := map[string]bool{}, map[string]bool{}
	fileTaken := func(name string) bool { return files[strings.ToLower(name+ex.host.Suffix)] }
	for _, r := range slices.SortedStableFunc(slices.Values(all), func(a, b *rendition) int { return rank(a) - rank(b) }) {
		switch wanted := r.name(); {
		case rank(r) == 0:
		case names[wanted] || namedByFile(ex.host) && files[strings.ToLower(r.file)]:
			name := freeName([]string{r.pack.Slot.Name}, func(name string) bool { return names[name] || fileTaken(name) })
			r.note("renamed, as another agent is called %s", source.Quote(wanted))
			r.err = r.rename(name)
		case files[strings.ToLower(r.file)]:
			r.file = freeName([]string{cmp.Or(slug(wanted, "agent"), r.pack.Slot.Name)}, fileTaken) + ex.host.Suffix
		}
		names[r.name()], files[strings.ToLower(r.file)] = true, true
	}
}

func (ex *exporter) planAgent(r *rendition) {
	text, err := r.render()
	if err = errors.Join(r.err, err); err != nil {
		ex.fail(r.pack, err)
		return
	}
	// The original of an unedited pack is as good as its export, which may have mended its quoting.
	original := ""
	if r.origin != nil {
		if stored, err := r.origin.header(); err == nil && stored.text == r.header.text && digest(r.body) == r.record.Files[catalog.InstructionsFile] {
			original = r.origin.Digest
		}
	}
	name, entry := ex.agentPath(r), exported{Pack: r.pack.Slot.Name}
	if r.origin != nil && r.origin.Path == name {
		entry.Body = digest(r.body)
		ex.acceptImportedEdit(name, r.origin.Digest)
	}
	step := ex.planFile(name, file{content: text}, entry, original)
	ex.planLinkedFiles(r)
	ex.planSkills(r)
	step.Notes = r.notes
}

// acceptImportedEdit lets export replace a file of its own again, once import has brought the edit of it into the pack.
func (ex *exporter) acceptImportedEdit(name, imported string) {
	if entry, ok := ex.ledger.Files[name]; ok {
		if now, err := readBytes(ex.project.FS, filepath.Join(ex.project.Root, name)); err == nil && digest(now) == imported {
			entry.Digest = imported
			ex.ledger.Files[name] = entry
		}
	}
}

// planLinkedFiles puts the files that the instructions link to beside the agent.
func (ex *exporter) planLinkedFiles(r *rendition) {
	c := copier{bundle: newBundle(), from: ex.project, home: r.pack.Real, into: ex.project, landing: filepath.Join(ex.project.Root, path.Dir(ex.agentPath(r)))}
	c.followLinks(source.Join(r.pack.Real, catalog.InstructionsFile), catalog.InstructionsFile, r.body)
	for _, name := range c.paths() {
		target := path.Join(path.Dir(ex.agentPath(r)), name)
		absolute := filepath.Join(ex.project.Root, target)
		place, isAgent := ex.project.AgentAt(absolute)
		now, _ := readBytes(ex.project.FS, absolute)
		switch content := c.files[name].content; {
		case isAgent && (ex.host != hosts.Claude || !place.IsNotes(content)): // only Claude Code is known to pass over notes
			if digest(now) != digest(content) {
				r.note("the linked file %s is left out, as %s would take it for an agent", source.Quote(name), ex.host.Title)
			}
		case !ex.share(target, c.files[name], r.pack):
			r.note("the linked file %s is left out, as another pack has a different one", source.Quote(name))
		}
	}
	r.notes = append(r.notes, c.notes...)
	var fetched []string
	for _, folder := range []string{catalog.ResourcesDir, catalog.ScriptsDir} {
		for _, name := range ex.project.AssetNames(r.pack.Real, folder) {
			name = folder + "/" + name
			if _, linked := c.files[name]; !linked && !c.holdsFolder(name) {
				fetched = append(fetched, name)
			}
		}
	}
	if fetched != nil {
		r.note("no link leads to %s, so only the MCP server offers that", quoteAll(fetched))
	}
}

// planSkills puts a pack's skills where the host looks for them, which is one folder for all its agents.
func (ex *exporter) planSkills(r *rendition) {
	slots, _ := ex.project.SkillSlots(r.pack.Real)
	for _, slot := range slots {
		skill, c := ex.project.Skill(slot), copier{bundle: newBundle(), from: ex.project, home: r.pack.Real}
		if skill.Fault != "" {
			ex.failed[r.pack.Slot.Name] = true
			ex.plan.add(Fail, slot.Dir(), notLoading(skill.Fault))
			continue
		}
		c.copyFolder(skill.Real, path.Join(ex.host.SkillsDir, slot.Name), false)
		if slices.ContainsFunc(c.paths(), func(name string) bool { return ex.conflicts(name, c.files[name]) }) {
			r.note("the skill %q is left out, as another pack has a different one of this name", slot.Name)
			continue
		}
		for _, name := range c.paths() {
			ex.share(name, c.files[name], r.pack)
		}
		r.notes = append(r.notes, c.notes...)
	}
}

func (ex *exporter) conflicts(name string, content file) bool {
	planned := ex.wanted[strings.ToLower(name)]
	return planned != "" && planned != digest(content.content)
}

// share plans a file that several packs may bring, and reports whether they agree on it.
func (ex *exporter) share(name string, content file, pack *catalog.Pack) bool {
	if ex.wanted[strings.ToLower(name)] == "" {
		ex.planFile(name, content, exported{Pack: pack.Slot.Name}, "")
	}
	return !ex.conflicts(name, content)
}

// planFile completes the entry of one file and plans that. It is also up to date if it has the digest alike.
func (ex *exporter) planFile(name string, content file, entry exported, alike string) *Step {
	previous := ex.ledger.Files[name]
	entry.Host, entry.Digest = ex.host.ID, digest(content.content)
	ex.wanted[strings.ToLower(name)] = entry.Digest
	target := filepath.Join(ex.project.Root, name)
	step := ex.plan.add(Update, target, "from the pack "+entry.Pack, edit{file: content})
	step.done = func() { ex.ledger.Files[name] = entry }
	refuse := func(reason string) { *step = Step{Action: Fail, Path: target, Detail: reason} }
	now, err := readBytes(ex.project.FS, target)
	switch current := digest(now); {
	case isMissing(err):
		step.Action = Create
	case err != nil:
		refuse(err.Error())
	case current == entry.Digest || current == alike:
		entry.Digest, entry.Found = current, previous.Digest == "" || previous.Found
		step.Action, step.edits = Unchanged, nil
	case current == previous.Digest || ex.Force:
	case previous.Digest == "":
		refuse("export did not write it, and it differs from the pack " + entry.Pack + "; --force replaces it")
	default:
		refuse("it was edited since the last export; move the edit into the pack " + entry.Pack + ", or drop it with --force")
	}
	return step
}

// planRemovals takes back the files of packs that are gone.
func (ex *exporter) planRemovals() {
	for _, name := range slices.Sorted(maps.Keys(ex.ledger.Files)) {
		entry := ex.ledger.Files[name]
		if entry.Host != ex.host.ID || ex.wanted[strings.ToLower(name)] != "" || ex.failed[entry.Pack] {
			continue
		}
		target := filepath.Join(ex.project.Root, name)
		ours := path.Clean(name) == name && filepath.IsLocal(name) && (strings.HasPrefix(name, ex.host.Dir+"/") || strings.HasPrefix(name, ex.host.SkillsDir+"/"))
		switch now, err := readBytes(ex.project.FS, target); {
		case !ours || entry.Found || isMissing(err):
			delete(ex.ledger.Files, name)
		case digest(now) == entry.Digest || ex.Force:
			ex.plan.add(Remove, target, "the pack "+entry.Pack+" no longer has it", edit{remove: true}).done = func() { delete(ex.ledger.Files, name) }
		default:
			ex.plan.add(Fail, target, "the pack "+entry.Pack+" no longer has it, but it was edited; import it, remove it, or use --force")
		}
	}
}
