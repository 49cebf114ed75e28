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
		if r.header, err = origin.header(); err != nil {
			return nil, err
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
		whole, err := first.header()
		if err != nil {
			return "", err
		}
		if full := whole.description(); sameDescription && !source.IsBlank(full) {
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
