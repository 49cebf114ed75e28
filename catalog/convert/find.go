package convert

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// finder gathers the agent files at the paths that the user named. What it passes over goes into the plan.
type finder struct {
	catalog.Snapshot
	plan   *Plan
	agents []catalog.AgentFile
	loose  []string // files that may be agents, but lie where no host looks
}

func (f *finder) find(path string) error {
	switch target := f.FS.Resolve(path); target.Kind {
	case source.Missing:
		return fmt.Errorf("%s does not exist", path)
	case source.Dir:
		before := len(f.agents)
		f.loose = nil
		f.walk(target.Real, target.Real, path)
		if len(f.agents) == before { // such as a collection that is sorted by topic
			for _, path := range f.loose {
				if file, ok := f.guess(path); ok {
					f.agents = append(f.agents, file)
				}
			}
		}
		return nil
	}
	file, ok := f.AgentAt(path)
	if !ok && file.Host == nil {
		file, ok = f.guess(path)
	}
	if ok {
		f.agents = append(f.agents, file)
	} else if _, err := readText(f.FS, path); err != nil {
		f.plan.add(Fail, path, err.Error())
	} else {
		f.plan.add(Skip, path, "it is no agent file")
	}
	return nil
}

// walk lists the real folder dir, which the user knows as spelled.
func (f *finder) walk(top, dir, spelled string) {
	entries, err := f.FS.List(dir)
	if err != nil {
		f.plan.add(Fail, spelled, "it cannot be read ("+err.Error()+")")
	}
	before := len(f.agents)
	for _, entry := range sortedEntries(entries) {
		real, path := source.Join(dir, entry.Name), source.Join(spelled, entry.Name)
		file, isAgent := f.AgentAt(path)
		switch {
		case entry.Kind == source.Dir:
			if f.enters(top, real) {
				f.walk(top, real, path)
			}
		case isAgent:
			f.agents = append(f.agents, file)
		case entry.Kind == source.Broken && (hosts.At(path) != nil || file.Host != nil || isHostFolder(path)) && f.FS.Resolve(real).Kind == source.Dir:
			f.plan.add(Skip, path, "it is a link to a folder; name it to import it")
		case file.Host == nil && !f.GitIgnores(top, real, false):
			f.loose = append(f.loose, path)
		}
	}
	if source.Has(entries, ".claude-plugin") {
		f.reportManifestPaths(spelled)
	}
	if len(f.agents) == before && source.Has(entries, catalog.SkillsDir) && f.IsPlugin(dir) {
		f.plan.add(Skip, spelled, "the plugin has no agent, so its skills have no pack to go into")
	}
}

// reportManifestPaths names the agents and skills that a plugin keeps outside the usual folders.
func (f *finder) reportManifestPaths(plugin string) {
	text, _ := readText(f.FS, filepath.Join(plugin, ".claude-plugin", "plugin.json"))
	manifest := syntax.ParseJSON(text).Root
	for _, kind := range []struct{ key, advice string }{{"agents", "name it to import it"}, {catalog.SkillsDir, "copy it into a pack's skills folder"}} {
		value := manifest.Get(kind.key)
		for _, written := range append(value.Strings(), value.Str()) {
			path := filepath.Join(plugin, written)
			if filepath.IsLocal(written) && !source.Within(path, source.Join(plugin, kind.key)) && f.FS.Resolve(path).Kind != source.Missing {
				f.plan.add(Skip, path, "the plugin has it outside its "+kind.key+" folder; "+kind.advice)
			}
		}
	}
}

func sortedEntries(entries []source.Entry) []source.Entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b source.Entry) int { return strings.Compare(a.Name, b.Name) })
}

func isHostFolder(dir string) bool { return hosts.At(source.Join(dir, "agents")) != nil }

// enters passes over what git ignores, but not a host's own folder, which many keep out of git.
func (f *finder) enters(top, dir string) bool {
	name := filepath.Base(dir)
	if name == catalog.DirName || name == "worktrees" && isHostFolder(filepath.Dir(dir)) {
		return false
	}
	return isHostFolder(dir) || hosts.At(dir) != nil || !f.GitIgnores(top, dir, true)
}

// guess tells by its name and keys whether a file outside the hosts' folders is an agent.
func (f *finder) guess(path string) (catalog.AgentFile, bool) {
	file := catalog.AgentFile{Path: path, Folder: filepath.Dir(path), Host: hosts.Claude}
	for _, host := range []*hosts.Host{hosts.Copilot, hosts.Codex} {
		if strings.HasSuffix(path, host.Suffix) {
			file.Host = host
		}
	}
	if !file.Host.Reads(file.Name()) || file.Name() == catalog.SkillFile {
		return file, false
	}
	text, _ := readText(f.FS, path)
	head, _, err := split(file.Host, text)
	if err != nil || file.Host != hosts.Claude {
		return file, err == nil
	}
	h, err := parseHeader(file.Host, head)
	return file, err == nil && h.scalar("name") != "" && h.scalar("description") != ""
}
