package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// rendition is a pack as one agent file of a host.
type rendition struct {
	host   *hosts.Host
	pack   *catalog.Pack
	body   string
	record *record // nil unless the pack was imported
	origin *origin // the file of this host that it came from, if any
	header *header
	file   string // from the agents folder
	notes  []string
	err    error // of renaming it
}

func (r *rendition) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// renditions returns one for each name under which the host had the pack, or else a new one.
func renditions(host *hosts.Host, pack *catalog.Pack, body string, stored *record) (all []*rendition, err error) {
	if stored != nil && len(stored.Sources) == 0 {
		stored = nil
	}
	base := rendition{host: host, pack: pack, body: body, record: stored}
	for i := 0; stored != nil && i < len(stored.Sources); i++ {
		r, origin := base, &stored.Sources[i]
		if origin.Host != host.ID || !host.Reads(origin.File) {
			continue
		}
		r.origin, r.file = origin, origin.File
		if r.header, err = parseHeader(host, origin.Header); err != nil {
			return nil, fmt.Errorf("the header in its %s is unusable: %w", recordFile, err)
		}
		if stored.Metadata.Name != pack.Metadata.Name {
			return []*rendition{&r}, r.rename(pack.Metadata.Name)
		}
		if !slices.ContainsFunc(all, func(other *rendition) bool { return other.name() == r.name() }) {
			all = append(all, &r)
		}
	}
	if all != nil {
		return all, nil
	}
	base.header = emptyHeader(host)
	return []*rendition{&base}, base.rename(pack.Metadata.Name)
}

func (r *rendition) name() string { return nativeName(r.host, r.header, r.file) }

func (r *rendition) rename(name string) error {
	if r.file = name + r.host.Suffix; r.host == hosts.OpenCode || r.host == hosts.Copilot && r.origin != nil {
		return nil
	}
	return r.header.setText("name", name)
}

// render returns the file. Of a stored header it changes only the keys whose part of the pack was edited.
func (r *rendition) render() (text string, err error) {
	now, imported := r.pack.Metadata, catalog.Metadata{}
	description, tools := joinDescription(now), now.Tools
	if r.record != nil {
		imported = r.record.Metadata
	}
	sameDescription := r.record != nil && now.Description == imported.Description && now.WhenToUse == imported.WhenToUse
	sameTools := r.record != nil && slices.Equal(now.Tools, imported.Tools)
	if now.WhenToUse == imported.WhenToUse && strings.Contains(imported.Description, imported.WhenToUse) {
		description = now.Description // whenToUse only repeats what the description used to say
	}
	if r.record != nil && r.origin == nil {
		first := r.record.Sources[0]
		from := hosts.ByID(first.Host)
		whole, err := parseHeader(from, first.Header)
		if err != nil {
			return "", fmt.Errorf("the header in its %s is unusable: %w", recordFile, err)
		}
		if full := whole.scalar("description"); sameDescription && !source.IsBlank(full) {
			description = full
		}
		if sameTools {
			tools = toolsOf(from, whole)
		}
		if keys := hostOnlyKeys(whole); keys != nil {
			r.note("%s's %s cannot be carried over", from.Title, quoteAll(keys))
		}
	}
	if r.origin == nil || !sameDescription {
		err = r.header.setText("description", description)
	}
	if r.origin == nil && r.host == hosts.OpenCode {
		err = errors.Join(err, r.header.set("mode", "subagent"))
	}
	if r.origin == nil || !sameTools {
		err = errors.Join(err, r.setTools(tools))
	}
	if r.origin == nil || now.ModelHint != imported.ModelHint {
		err = errors.Join(err, r.setModel(now.ModelHint))
	}
	if length := utf8.RuneCountInString(r.body); r.host.MaxBody > 0 && length > r.host.MaxBody {
		r.note("the instructions have %s but the limit of %s is %s", source.Count(length, "character"), r.host.Title, source.Number(r.host.MaxBody))
	}
	if r.origin != nil && r.origin.BlankBody != nil && digest(r.body) == r.record.Files[catalog.InstructionsFile] {
		return r.header.join(*r.origin.BlankBody), err
	}
	return r.header.join(r.body), err
}

// joinDescription says in the one text that hosts choose by what a pack says in two.
func joinDescription(metadata catalog.Metadata) string {
	description, when := strings.TrimSpace(metadata.Description), strings.TrimSpace(metadata.WhenToUse)
	switch last, _ := utf8.DecodeLastRuneInString(description); {
	case strings.Contains(description, when):
		return metadata.Description
	case strings.Contains(when, description):
		return metadata.WhenToUse
	case !strings.ContainsRune(".!?…。！？", last):
		description += "."
	}
	return description + " " + when
}

// setTools never writes an empty list: to a pack that means no advice, and to a host no tools.
func (r *rendition) setTools(tools []string) error {
	if slices.Contains(tools, "*") {
		tools = nil
	}
	if r.host.Tools == nil {
		return r.setReadOnly(tools)
	}
	var names, lost, widened []string
	for _, tool := range tools {
		translated := r.host.Translate(tool)
		switch {
		case r.origin != nil && r.host != hosts.OpenCode && (translated == nil || slices.Contains(toolsOf(r.host, r.header), tool)):
			translated = []string{tool}
		case translated == nil:
			lost = append(lost, tool)
		case strings.Contains(tool, "(") && translated[0] != tool:
			widened = append(widened, tool)
		}
		for _, name := range translated {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if lost != nil && names == nil {
		r.note("%s has no tool for %s, so the agent gets all tools", r.host.Title, quoteAll(lost))
	} else if lost != nil {
		r.note("%s has no tool for %s", r.host.Title, quoteAll(lost))
	}
	if widened != nil {
		r.note("%s cannot narrow a tool as in %s, so the agent gets all of it", r.host.Title, quoteAll(widened))
	}
	if r.host == hosts.OpenCode {
		return r.denyOthers(names)
	}
	if names == nil {
		return r.header.set("tools", "")
	}
	if words := strings.Join(names, " "); r.host == hosts.Claude && syntax.QuoteYAML(words) == words && r.header.root.Style != syntax.Flow {
		return r.header.set("tools", strings.Join(names, ", "))
	}
	for i, name := range names {
		names[i] = syntax.QuoteYAML(name)
	}
	return r.header.set("tools", "["+strings.Join(names, ", ")+"]")
}

// denyOthers limits an OpenCode agent. To allow the listed tools instead would override a user who wants to be asked.
func (r *rendition) denyOthers(allowed []string) error {
	if r.origin != nil && len(r.header.keysBut("permission", "permissions", "tools")) < len(r.header.keysBut()) {
		r.note("the pack's tools were edited, but its own permissions from %s stay", recordFile)
		return nil
	}
	var denials []string
	for _, tool := range r.host.SwitchableTools() {
		if allowed != nil && !slices.Contains(allowed, tool) && tool != "skill" {
			denials = append(denials, tool+": deny")
		}
	}
	if denials == nil {
		return nil
	}
	return r.header.set("permission", "{ "+strings.Join(denials, ", ")+" }")
}

// setReadOnly says as much as a host without a list of tools can.
func (r *rendition) setReadOnly(tools []string) error {
	if len(tools) == 0 {
		return nil
	}
	if r.origin != nil || slices.ContainsFunc(tools, func(tool string) bool { return !hosts.OnlyReads(tool) }) {
		r.note("%s has no list of tools for %s", r.host.Title, quoteAll(tools))
		return nil
	}
	r.note("%s has no list of tools for %s; as they only read, the agent is read-only", r.host.Title, quoteAll(tools))
	if r.host == hosts.Codex {
		return r.header.setText("sandbox_mode", "read-only")
	}
	return r.header.set("readonly", "true")
}

// setModel names a model only where the hint is no more than that name, and the host is sure to know it.
func (r *rendition) setModel(hint string) error {
	if hint == anyModel {
		return r.header.set("model", "")
	}
	model, prefers := strings.CutPrefix(strings.TrimSuffix(hint, "."), preferModel)
	alias := strings.ToLower(model)
	if r.host == hosts.Claude && slices.Contains(r.host.Fields.Child("model").Values(), alias) {
		return r.header.setText("model", alias)
	}
	if prefers && r.origin != nil && (r.host == hosts.Copilot || !strings.Contains(model, " ")) {
		return r.header.setText("model", model)
	}
	r.note("the model hint %s names no model of %s, so it uses %s", source.Quote(hint), r.host.Title, cmp.Or(r.header.scalar("model"), "its default"))
	return nil
}
