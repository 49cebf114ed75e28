package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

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

// slug turns any text into a valid name, or "" if it has no Latin letter or digit. One that would start with a digit gets the noun first.
func slug(text, noun string) string {
	text = strings.NewReplacer("c#", "csharp", "f#", "fsharp", "++", "pp", "ß", "ss", "'", "").Replace(strings.ToLower(text))
	text = strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	if name != "" && name[0] < 'a' {
		name = noun + "-" + name
	}
	return withSuffix(name, "")
}

// withSuffix shortens a name as far as it must to end in suffix.
func withSuffix(name, suffix string) string {
	return strings.TrimRight(name[:min(len(name), limitOf("name")-len(suffix))], "-") + suffix
}

// deriveMetadata fills agent.json, but for the name, and says what did not fit.
func deriveMetadata(a *agent) (metadata catalog.Metadata, notes []string) {
	description := a.header.scalar("description")
	if source.IsBlank(description) {
		description = summary(a.body, a.name)
		notes = append(notes, "it has no description, so one is taken from its text")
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

func quoteAll(values []string) string {
	const most = 8
	var quoted []string
	for _, value := range values[:min(len(values), most)] {
		quoted = append(quoted, source.Quote(value))
	}
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(values)-most)
	}
	return strings.Join(quoted, ", ")
}

// listOf reads a list, or a text with commas, without repeats.
func listOf(value *syntax.Node) (names []string) {
	seen := map[string]bool{"": true}
	for _, name := range append(value.Strings(), fields.SplitTools(strings.Trim(value.Str(), "[]"))...) {
		if name = strings.TrimSpace(name); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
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

// summary returns the first line of prose in a body, or else its first heading.
func summary(body, name string) string {
	heading := ""
	for line := range strings.Lines(body) {
		line = strings.TrimFunc(line, source.IsSpace)
		if strings.HasPrefix(line, "```") {
			break
		}
		if first, _ := utf8.DecodeRuneInString(line); unicode.IsLetter(first) {
			return line
		} else if first == '#' && source.IsBlank(heading) {
			heading = strings.TrimFunc(strings.Trim(line, "#"), source.IsSpace)
		}
	}
	return cmp.Or(heading, "Does the work of "+name+".")
}

// withoutExamples drops the sample dialogues that follow many descriptions.
func withoutExamples(description string) string {
	before, _, found := strings.Cut(description, "<example")
	if !found {
		return description
	}
	before = strings.TrimFunc(strings.ReplaceAll(before, `\n`, "\n"), source.IsSpace)
	if parts := sentences(before); len(parts) > 1 && strings.HasSuffix(before, ":") { // "Examples:"
		before = strings.Join(parts[:len(parts)-1], "")
	}
	if source.IsBlank(before) {
		return description
	}
	return before
}

// sentences splits a text into parts that join to it again.
func sentences(text string) (parts []string) {
	start := 0
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		closes := strings.ContainsRune(".!?", r) && end < len(text) && (text[end] == ' ' || text[end] == '\n') &&
			!strings.HasSuffix(text[:end], "e.g.") && !strings.HasSuffix(text[:end], "i.e.") && !strings.HasSuffix(text[:end], " vs.")
		if (closes || strings.ContainsRune("。！？", r)) && end < len(text) {
			parts, start = append(parts, text[start:end]), end
		}
	}
	return append(parts, text[start:])
}

// occasions returns the sentences of a description that say when to use the agent, or else all of it.
func occasions(description string) string {
	const fewestWords = 8 // "Use PROACTIVELY for all such work." tells no agent from another
	description = withoutExamples(description)
	chosen := ""
	for _, sentence := range sentences(description) {
		first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(sentence)), " ")
		if slices.Contains([]string{"use", "invoke", "call", "trigger", "triggers", "activate", "when", "ideal", "must"}, first) {
			chosen += sentence
		}
	}
	if len(strings.Fields(chosen)) < fewestWords {
		return description
	}
	return chosen
}

// shorten cuts a text that is not blank to limit code points: after a sentence if that keeps enough, or else after a word.
func shorten(text string, limit int) string {
	if text = strings.TrimFunc(text, source.IsSpace); utf8.RuneCountInString(text) > limit {
		text = strings.TrimFunc(withoutExamples(text), source.IsSpace)
	}
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	head := string(runes[:limit-1])
	parts := sentences(head)
	if whole := strings.Join(parts[:len(parts)-1], ""); len(whole) > len(head)/3 {
		return whole
	}
	if space := strings.LastIndexAny(head, " \n"); space > len(head)/2 {
		head = head[:space]
	}
	return head + "…"
}
