package convert

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

const chainFile = "AGENTS.md"

// Init plans a catalog, its bootstrap, and the MCP entry of each host.
func Init(project catalog.Project, forHosts []*hosts.Host) *Plan {
	plan := newPlan(project)
	switch dir := source.Join(project.Root, catalog.DirName); project.FS.Resolve(dir).Kind {
	case source.Missing:
		plan.add(Create, dir, "the catalog", edit{path: ".gitkeep"}) // git keeps no empty folder
	case source.Dir:
		plan.add(Unchanged, dir, "")
	default:
		plan.add(Fail, dir, "it is no folder; move it away")
		return plan
	}
	plan.change(project, chainFile, "the bootstrap", func(text string) (string, error) {
		if found, ok := catalog.FindBootstrap(text); ok && found.Complete() {
			return text, nil
		}
		return source.Apply(text, []source.Edit{catalog.AddBootstrap(text)}), nil
	})
	for _, host := range forHosts {
		step := plan.change(project, configFile(project, host), "the MCP server for "+host.Title, func(text string) (string, error) { return addServer(host, text) })
		if host.Chain != "" && !reachesBootstrap(project, host) {
			step.Notes = append(step.Notes, fmt.Sprintf("%s reads %s; put the line @%s there so that it sees the bootstrap", host.Title, host.Chain, chainFile))
		}
	}
	return plan.refuseEscapes(project.FS)
}

// change plans an edit of a text file, which need not exist yet.
func (p *Plan) change(project catalog.Project, name, detail string, rewrite func(string) (string, error)) *Step {
	path, action := filepath.Join(project.Root, name), Update
	before, err := readText(project.FS, path)
	if isMissing(err) {
		action, err = Create, nil
	}
	after := before
	if err == nil {
		after, err = rewrite(before)
	}
	switch {
	case err != nil:
		return p.add(Fail, path, err.Error())
	case after == before:
		return p.add(Unchanged, path, "")
	}
	return p.add(action, path, detail, edit{file: file{content: after}})
}

func reachesBootstrap(project catalog.Project, host *hosts.Host) bool {
	path := source.Join(project.Root, host.Chain)
	own, _ := readText(project.FS, path)
	config, _ := readText(project.FS, filepath.Join(project.Root, configFile(project, host))) // Gemini CLI can be told of other files
	_, found := catalog.FindBootstrap(own)
	return found || strings.Contains(own+config, chainFile) || project.FS.Resolve(path).Link || project.FS.Stat(project.Root, chainFile).Link
}

// New plans a pack, or a skill of it unless skill is empty. A skill's pack is made if there is none.
func New(project catalog.Project, pack, skill string) (*Plan, error) {
	if err := checkNewName("pack", pack); err != nil {
		return nil, err
	}
	plan, parent, name := newPlan(project), source.Join(project.Root, catalog.DirName), pack
	template := func(path, name string) edit {
		return edit{file: file{content: catalog.Template(filepath.Base(path), name)}, path: path}
	}
	edits := []edit{template(catalog.MetadataFile, pack), template(catalog.InstructionsFile, pack)}
	if skill != "" {
		if err := checkNewName("skill", skill); err != nil {
			return nil, err
		}
		if dir := source.Join(parent, pack); project.FS.Resolve(dir).Kind == source.Dir {
			parent, name, edits = source.Join(dir, catalog.SkillsDir), skill, []edit{template(catalog.SkillFile, skill)}
		} else {
			edits = append(edits, template(filepath.Join(catalog.SkillsDir, skill, catalog.SkillFile), skill))
		}
	}
	entries, _ := project.FS.List(project.FS.RealPath(parent))
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, name) {
			return nil, fmt.Errorf("%s exists already", source.Relative(project.Root, source.Join(parent, entry.Name)))
		}
	}
	var names []string
	for _, edit := range edits {
		names = append(names, filepath.ToSlash(edit.path))
	}
	step := plan.add(Create, source.Join(parent, name), "fill in "+strings.Join(names, ", "), edits...)
	step.newFolder = true
	for _, slot := range project.Slots() {
		if slot.Name == pack && slot.Parent != project.FS.Stat(project.Root, catalog.DirName).Real && name == pack {
			step.Notes = append(step.Notes, "it hides the pack of this name in "+source.Relative(project.Root, slot.Parent))
		}
	}
	return plan, nil
}

func checkNewName(noun, name string) error {
	if fields.ValidName(name) {
		return nil
	}
	err := fmt.Errorf("the name of a %s must be %s, and %s is not", noun, fields.NameRule, source.Quote(name))
	if repaired := slug(name, noun); repaired != "" {
		return fmt.Errorf("%w; try %q", err, repaired)
	}
	return err
}
