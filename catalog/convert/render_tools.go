package convert

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/syntax"
)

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
