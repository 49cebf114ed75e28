package convert

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// entry is a key of sloppy frontmatter with the lines that belong to it. Comments and stray lines have no key.
type entry struct {
	key   string
	lines []string
	prose bool // a description that runs on without indentation
}

// mendFrontmatter reads frontmatter key by key, as lenient hosts do, and writes it as valid YAML.
// An entry that is valid stays as it is, any other becomes text, and the last of a repeated key wins.
func mendFrontmatter(text string) string {
	front := syntax.SplitFrontmatter(text, true)
	if !front.Found {
		return text
	}
	var entries []*entry
	last := map[string]*entry{}
	for line := range strings.Lines(front.YAML.In(text)) {
		line = strings.TrimRight(line, "\r\n")
		if len(entries) == 0 {
			entries = append(entries, &entry{})
		}
		current := entries[len(entries)-1]
		if key, starts := current.endsAt(line); starts {
			current = &entry{key: key}
			entries, last[key] = append(entries, current), current
		} else if current.key == "description" && line != "" && source.Indent(line, 0) == "" {
			current.prose = true
		}
		current.lines = append(current.lines, line)
	}
	var out strings.Builder
	for _, entry := range entries {
		if entry.key != "" && last[entry.key] == entry {
			out.WriteString(entry.valid() + "\n")
			continue
		}
		for _, line := range entry.lines {
			out.WriteString("#" + strings.TrimPrefix(source.Printable(line), "#") + "\n")
		}
	}
	return source.Apply(text, []source.Edit{{Span: front.YAML, Text: source.WithNewlines(out.String(), text)}})
}

// endsAt reports whether a line starts the next entry, and with which key.
func (e *entry) endsAt(line string) (key string, starts bool) {
	if strings.HasPrefix(line, "#") {
		return "", e.key == "description" && !e.prose
	}
	key, rest, found := strings.Cut(line, ":")
	switch {
	case !found || key == "" || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "":
		return "", false
	case hosts.IsKey(key):
		return key, true
	case e.key == "description" && (e.prose || key[0] < 'a' || slices.Contains([]string{"user", "assistant"}, key)):
		return "", false // a sample dialogue
	}
	return key, rest == "" || source.Indent(rest, 0) != ""
}

func (e *entry) valid() string {
	first := strings.TrimSpace(e.lines[0][len(e.key)+len(":"):])
	spaced := []string{strings.TrimSpace(e.key + ": " + first)}
	for _, line := range e.lines[1:] {
		indent := source.Indent(line, 0)
		spaced = append(spaced, strings.ReplaceAll(indent, "\t", "  ")+line[len(indent):])
	}
	for _, lines := range [][]string{e.lines, spaced} {
		text := strings.Join(lines, "\n")
		if tree := syntax.ParseYAML(text, source.Span{End: len(text)}, syntax.Core); len(tree.Problems) == 0 && len(tree.Root.Members) == 1 {
			return text
		}
	}
	value, gap := first, " "
	if len(e.lines) > 1 && slices.Contains([]string{"|", "|-", "|+", ">", ">-", ">+"}, first) { // a block that is badly indented
		value = ""
	}
	if e.prose {
		gap = "\n"
	}
	for _, line := range e.lines[1:] {
		value += gap + strings.TrimSpace(line)
	}
	value = strings.TrimSpace(value)
	if end := len(value) - 1; end > 0 && value[0] == value[end] && strings.Contains(`"'`, value[:1]) {
		value = value[1:end]
	}
	return e.key + ": " + syntax.QuoteYAML(value)
}
