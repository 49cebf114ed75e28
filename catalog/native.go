package catalog

import (
	"path/filepath"
	"strings"

	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

// AgentFile is a file in a folder from which a host loads agents.
type AgentFile struct {
	Path   string
	Host   *hosts.Host
	Folder string // the agents folder; Path may lie deeper
	Plugin bool   // the folder's parent is a Claude Code plugin
}

// Name returns the path from the agents folder.
func (a AgentFile) Name() string { return source.Relative(a.Folder, a.Path) }

// IsNotes reports whether the file, with this text, is written for people and holds no agent.
func (a AgentFile) IsNotes(text string) bool {
	return a.Host.Fields != nil && a.Host.MayBeNotes(a.Name()) && !strings.HasPrefix(text[source.Start(text):], "---")
}

// AgentAt tells by its place whether a host takes a file for an agent.
func (s Snapshot) AgentAt(path string) (AgentFile, bool) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		file := AgentFile{Path: path, Host: hosts.At(dir), Folder: dir}
		if file.Host == nil && filepath.Base(dir) == "agents" && s.IsPlugin(filepath.Dir(dir)) {
			file.Host, file.Plugin = hosts.Claude, true
		}
		if name := filepath.Base(path); file.Host != nil {
			return file, file.Host.Reads(file.Name()) && name != SkillFile && !isChainFile(name)
		}
	}
	return AgentFile{}, false
}

// IsPlugin reports whether dir is a Claude Code plugin.
func (s Snapshot) IsPlugin(dir string) bool {
	return s.FS.Resolve(filepath.Join(dir, ".claude-plugin", "plugin.json")).Kind == source.Regular
}

// GitIgnores reports whether a walk that starts at the real folder passes over a path below it.
func (s Snapshot) GitIgnores(folder, path string, isDir bool) bool {
	return ignorePatternsIn(s.FS, ignoreTop(s.FS, folder), filepath.Dir(path)).skip(path, isDir)
}

// classifyNative recognises a skill outside a pack, or a host's agent.
func (s Snapshot) classifyNative(path string) (Ref, bool) {
	ref := Ref{Path: path, Kind: KindSkill}
	if filepath.Base(path) != SkillFile {
		file, ok := s.AgentAt(path)
		if !ok {
			return Ref{}, false
		}
		ref.Kind, ref.Host = KindAgent, file.Host
	}
	ref.Root = s.ProjectAt(filepath.Dir(path)).Root
	return ref, true
}

// NativeFolder returns the folder within which a host chooses between this skill or agent and others.
func NativeFolder(ref Ref) string {
	if ref.Kind == KindSkill {
		return filepath.Dir(filepath.Dir(ref.Path))
	}
	return filepath.Dir(ref.Path)
}

// NativeFiles returns the agents, or the skills, of a real folder.
func (p Project) NativeFiles(folder string, kind Kind) []Ref {
	type key struct {
		folder, around string
		kind           Kind
	}
	return Derive(p, key{folder, p.Extent(), kind}, func(p Project) []Ref { return p.nativeFiles(folder, kind) })
}

func (s Snapshot) nativeFiles(folder string, kind Kind) (refs []Ref) {
	entries, _ := s.FS.List(folder)
	for _, entry := range entries {
		path := source.Join(folder, entry.Name)
		if kind == KindSkill {
			if entry.Kind != source.Dir || !holds(s.FS, path, SkillFile) {
				continue
			}
			path = source.Join(path, SkillFile)
		}
		if ref, ok := s.classifyNative(path); ok && ref.Kind == kind {
			refs = append(refs, ref)
		}
	}
	return SortRefs(refs)
}

// NativeHeader returns a skill or agent with its frontmatter parsed, but not its body.
func (p Project) NativeHeader(ref Ref) Document { return p.nativeHeader(ref).Document }

type nativeHeader struct {
	Document
	body int
}

func (p Project) nativeHeader(ref Ref) nativeHeader {
	type key Ref
	return Derive(p, key(ref), func(p Project) nativeHeader {
		if ref.Kind == KindAgent {
			return p.agentHeader(ref)
		}
		const effect = "hosts may skip the skill"
		folder := filepath.Base(filepath.Dir(ref.Path))
		document := p.readAny(ref.Path, effect)
		body := document.parseFrontmatter(fields.Skill, true, folder, effect)
		document.checkName(folder, effect)
		return nativeHeader{document, body}
	})
}

func (p Project) loadNative(ref Ref) Document {
	header := p.nativeHeader(ref)
	p.parseMarkdown(&header.Document, ref.Path, header.body)
	return header.Document
}
