package convert

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

// group is the copies of one agent, which become one pack.
type group struct {
	*bundle
	agents []*agent
	name   string
}

func (im *importer) group(agents []*agent) (groups []*group) {
	alike := map[string][]*group{}
	for _, a := range agents {
		if i := slices.IndexFunc(alike[a.identity], func(g *group) bool { return a.isCopyOf(g.agents[0]) && g.agrees(a.bundle) }); i >= 0 {
			g := alike[a.identity][i]
			g.agents = append(g.agents, a)
			g.take(a.bundle)
			continue
		}
		g := &group{bundle: a.bundle, agents: []*agent{a}}
		groups, alike[a.identity] = append(groups, g), append(alike[a.identity], g)
	}
	return groups
}

func (g *group) hasSource(stored origin) bool {
	return slices.ContainsFunc(g.agents, func(a *agent) bool { return a.origin.Path == stored.Path })
}

// findHomes gives each group the pack that an earlier run made of it, if there is one.
func (im *importer) findHomes(groups []*group) {
	sameSourceAndText := func(g *group, stored *record) bool {
		return stored.Identity == g.agents[0].identity && slices.ContainsFunc(stored.Sources, g.hasSource)
	}
	changedSource := func(g *group, stored *record) bool {
		// Copies that this run does not read still need the pack as it is.
		return slices.ContainsFunc(stored.Sources, g.hasSource) && !slices.ContainsFunc(stored.Sources, func(other origin) bool {
			return !im.reading[other.Path] && im.project.FS.Resolve(filepath.Join(im.project.Root, other.Path)).Kind != source.Missing
		})
	}
	anotherCopy := func(g *group, stored *record) bool {
		first := g.agents[0]
		return stored.Identity == first.identity &&
			(stored.Metadata.Name == first.name || slices.ContainsFunc(stored.Sources, func(other origin) bool { return hosts.Stem(other.File) == hosts.Stem(first.Path) })) &&
			!slices.ContainsFunc(g.paths(), func(name string) bool {
				return stored.Files[name] != "" && stored.Files[name] != digest(g.files[name].content)
			})
	}
	free := slices.Sorted(maps.Keys(im.records))
	for _, belongs := range []func(*group, *record) bool{sameSourceAndText, changedSource, anotherCopy} {
		for _, g := range groups {
			if g.name != "" {
				continue
			}
			if i := slices.IndexFunc(free, func(name string) bool { return belongs(g, im.records[name]) }); i >= 0 {
				g.name = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
	}
}

// wantedName is the agent's own name, or that of the file where copies go by several.
func (g *group) wantedName() string {
	first := g.agents[0]
	if slices.ContainsFunc(g.agents, func(a *agent) bool { return a.name != first.name }) {
		return cmp.Or(slug(hosts.Stem(first.Path), "agent"), first.name)
	}
	return first.name
}

// nameNewPacks hands out the agents' own names first, so that no substitute takes one.
func (im *importer) nameNewPacks(groups []*group) {
	for _, g := range groups {
		if name := g.wantedName(); g.name == "" && !im.taken[name] {
			g.name, im.taken[name] = name, true
			if written := nativeName(g.agents[0].Host, g.agents[0].header, g.agents[0].Name()); written != name && len(g.agents) == 1 {
				g.note("%s is no valid name for a pack", source.Quote(written))
			}
		}
	}
	for _, g := range groups {
		if g.name != "" {
			continue
		}
		first, wanted := g.agents[0], g.wantedName()
		names := []string{wanted, slug(hosts.Stem(first.Path), "agent"), withSuffix(wanted, "-"+first.Host.ID)}
		if first.Plugin {
			names = slices.Insert(names, 1, slug(filepath.Base(filepath.Dir(first.Folder))+"-"+wanted, "agent"))
		}
		g.name = freeName(names, func(name string) bool { return im.taken[name] })
		im.taken[g.name] = true
		g.note("renamed, as a different pack is called %q", wanted)
	}
}
