package convert

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

const (
	anyModel    = "Any capable model."
	preferModel = "Prefer "
)

func limitOf(key string) int { return fields.Agent.Child(key).MaxLength }

// deriveMetadata fills agent.json, but for the name, and says what did not fit.
func deriveMetadata(a *agent) (metadata catalog.Metadata, notes []string) {
	description := a.header.description()
	if source.IsBlank(description) {
		description = summary(a.body, a.name)
		notes = append(notes, "it has no description, so one is taken from its text")
	}
	if read := a.header.scalar("description"); read != a.header.description() && !source.IsBlank(read) {
		notes = append(notes, `YAML would cut the description at " #", so the whole line is taken`)
	}
	metadata.Description = shorten(description, limitOf("description"))
	if length := utf8.RuneCountInString(strings.TrimSpace(description)); length > limitOf("description") {
		notes = append(notes, fmt.Sprintf("the description has %s and is shortened; all of it is in %s", source.Count(length, "character"), recordFile))
	}
	metadata.WhenToUse = shorten(occasions(description), limitOf("whenToUse"))

	model := a.header.scalar("model")
	if list := a.header.root.Get("model"); list.Is(syntax.List) {
		model = strings.Join(list.Strings(), " or ")
	}
	metadata.ModelHint = anyModel
	if model = strings.TrimSpace(model); model != "" && model != "inherit" {
		metadata.ModelHint = shorten(preferModel+model+".", limitOf("modelHint"))
	}

	tools, field := toolsOf(a.Host, a.header), fields.Agent.Child("tools")
	metadata.Tools = []string{}
	for _, tool := range tools {
		if utf8.RuneCountInString(tool) <= field.Item.MaxLength && len(metadata.Tools) < field.MaxItems {
			metadata.Tools = append(metadata.Tools, tool)
		}
	}
	if len(metadata.Tools) < len(tools) {
		notes = append(notes, fmt.Sprintf("only %d of its %d tools fit (at most %d, of %d characters); all are in %s",
			len(metadata.Tools), len(tools), field.MaxItems, field.Item.MaxLength, recordFile))
	}
	if keys := hostOnlyKeys(a.header); keys != nil {
		notes = append(notes, "a pack cannot express its "+quoteAll(keys)+"; kept in "+recordFile)
	}
	return metadata, notes
}

func hostOnlyKeys(h *header) []string {
	carried := []string{"name", "description", "model"}
	// A pack cannot say that no tool is allowed, nor switch single ones off.
	if tools := h.root.Get("tools"); !tools.Is(syntax.Map) && (!tools.Is(syntax.List) || len(tools.Items) > 0) {
		carried = append(carried, "tools")
	}
	return h.keysBut(carried...)
}

// listOf reads a list, or a text of several names, without repeats.
func listOf(value *syntax.Node) (names []string) {
	seen := map[string]bool{"": true}
	for _, name := range append(value.Strings(), splitNames(strings.Trim(value.Str(), "[]"))...) {
		if name = strings.TrimSpace(name); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

// splitNames splits at commas, or else at the spaces outside parentheses, as a skill's allowed-tools are written.
func splitNames(text string) []string {
	if names := fields.SplitTools(text); len(names) != 1 {
		return names
	}
	depth := 0
	return strings.FieldsFunc(text, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth <= 0 && (r == ',' || source.IsSpace(r))
	})
}

// toolsOf returns the tools to which an agent is limited, or nothing.
func toolsOf(host *hosts.Host, h *header) []string {
	if host != hosts.OpenCode {
		return listOf(h.root.Get("tools"))
	}
	all := hosts.OpenCode.SwitchableTools()
	allowed := slices.DeleteFunc(slices.Clone(all), func(tool string) (denied bool) {
		for _, rules := range []*syntax.Node{h.root.Get("tools"), h.root.Get("permission")} {
			if !rules.Is(syntax.Map) {
				continue
			}
			for _, rule := range rules.Members {
				if key := rule.Key.Text; key == tool || key == "*" || key == "write" && tool == "edit" {
					denied = rule.Value.Text == "deny" || rule.Value.Is(syntax.Bool) && !rule.Value.True()
				}
			}
		}
		return denied
	})
	if len(allowed) == len(all) {
		return nil
	}
	return allowed
}
