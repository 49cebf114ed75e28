package convert

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

// skillsOf returns the skills that go with an agent: all of its plugin's, or those that it names.
func (im *importer) skillsOf(a *agent) *bundle {
	var names []string
	from := sourceProject(im.project.Snapshot, a.AgentFile)
	dir := source.Join(from.Root, catalog.SkillsDir)
	if !a.Plugin {
		if dir, names = filepath.Join(from.Root, a.Host.SkillsDir), listOf(a.header.root.Get("skills")); names == nil {
			return newBundle()
		}
	}
	key := dir + "\x00" + strings.Join(names, "\x00")
	if im.skills[key] == nil {
		im.skills[key] = im.readSkills(intoPack(im.project, from, filepath.Dir(dir), newBundle()), dir, names)
	}
	return im.skills[key]
}

// readSkills reads the named skills of a folder, or all of them.
func (im *importer) readSkills(c copier, dir string, names []string) *bundle {
	entries, _ := c.from.FS.List(c.from.FS.RealPath(dir))
	var origins, places []string
	for _, folder := range source.Names(entries) {
		origin := filepath.Join(dir, folder, catalog.SkillFile)
		if folder[0] == '.' || names != nil && !slices.Contains(names, folder) {
			continue
		}
		if c.from.FS.Resolve(origin).Kind == source.Missing {
			if c.from.FS.Resolve(filepath.Dir(origin)).Kind == source.Dir {
				c.note("the folder %s has no %s, so it is not copied as a skill", source.Quote(path.Join(catalog.SkillsDir, folder)), catalog.SkillFile)
			}
			continue
		}
		name := freeName([]string{cmp.Or(slug(folder, "skill"), "skill")}, func(name string) bool {
			return c.holdsFolder(path.Join(catalog.SkillsDir, name)) || name != folder && source.Has(entries, name)
		})
		place := path.Join(catalog.SkillsDir, name, catalog.SkillFile)
		text, err := c.loadableSkill(origin, name)
		if err != nil {
			im.plan.add(Fail, origin, err.Error())
			continue
		}
		c.files[place] = file{content: text}
		c.copyFolder(filepath.Dir(origin), path.Dir(place), false)
		origins, places = append(origins, origin), append(places, place)
	}
	for i, place := range places { // only now, as skills link to each other
		_, body, _ := split(hosts.Claude, c.files[place].content)
		c.followLinks(origins[i], place, body)
	}
	for _, name := range names {
		if !source.Has(entries, name) {
			c.note("its skill %s is not in this project, so it is not copied", source.Quote(name))
		}
	}
	return c.bundle
}

// loadableSkill returns a SKILL.md with no more changes to its frontmatter than a pack needs.
func (c copier) loadableSkill(origin, name string) (string, error) {
	text, err := readToCopy(c.from, origin, c.home)
	if err = cmp.Or(err, checkEncoding(text)); err != nil {
		return "", err
	}
	head, body, err := split(hosts.Claude, text)
	if err != nil {
		return "", err
	}
	h, err := parseHeader(hosts.Claude, exactFences(head))
	if err == nil && h.root.Get("name").Str() != name {
		err = h.setText("name", name)
	}
	if err == nil && source.IsBlank(h.root.Get("description").Str()) {
		err = h.setText("description", cmp.Or(strings.TrimFunc(h.scalar("description"), source.IsSpace), summary(body, name)))
	}
	if err != nil {
		return "", err
	}
	switch text = h.join(body); {
	case source.IsBlank(body):
		return "", errors.New("it has no instructions")
	case len(text) > catalog.MaxInstructions:
		return "", fmt.Errorf("it has %s but a pack's skill holds %s", source.Count(len(text), "byte"), source.Number(catalog.MaxInstructions))
	case h.text != head:
		c.skillHeaders[name] = head
		c.note("the frontmatter of the skill %q is mended so that it loads; the original is in %s", name, recordFile)
	}
	return text, nil
}

// exactFences removes the blanks after "---", which hosts allow and packs do not.
func exactFences(head string) string {
	var out strings.Builder
	for line := range strings.Lines(head) {
		if bare := strings.TrimRight(line, "\r\n"); strings.TrimRight(strings.TrimPrefix(bare, source.BOM), " \t") == "---" {
			line = strings.TrimRight(bare, " \t") + line[len(bare):]
		}
		out.WriteString(line)
	}
	return out.String()
}
