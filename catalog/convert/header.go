package convert

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// bodyKey holds the instructions of a Codex agent.
const bodyKey = "developer_instructions"

// header is all of an agent file but its body: the frontmatter with its fences,
// or the TOML with empty instructions. Its text is always valid, and changing
// one key leaves the rest as the author wrote it.
type header struct {
	text   string
	isTOML bool
	root   *syntax.Node
	end    int // where a new key goes
}

// split returns the header of a file as it is written, and the body.
func split(host *hosts.Host, text string) (head, body string, err error) {
	if host == hosts.Codex {
		root, err := parseTOML(text)
		if err != nil {
			return "", "", err
		}
		value := root.Get(bodyKey)
		if !value.Is(syntax.String) {
			return "", "", errors.New("it has no " + bodyKey)
		}
		return source.Apply(text, []source.Edit{{Span: value.Span, Text: `""`}}), value.Text, nil
	}
	rest := strings.TrimLeftFunc(text, source.IsSpace)
	front := syntax.SplitFrontmatter(rest, true)
	switch {
	case front.Found:
		return text[:len(text)-len(rest)+front.Body], rest[front.Body:], nil
	case strings.TrimSpace(source.FirstLine(rest).In(rest)) == "---":
		return "", "", errors.New(front.Problem.Statement() + " " + front.Problem.Advice())
	}
	return text[:source.Start(text)], text[source.Start(text):], nil
}

// parseHeader reads what [split] returned, and mends sloppy frontmatter.
func parseHeader(host *hosts.Host, text string) (*header, error) {
	h := &header{text: text, isTOML: host == hosts.Codex}
	if h.isTOML {
		return h, h.parse()
	}
	h.text = text[:source.Start(text)] + strings.TrimLeftFunc(text, source.IsSpace)
	if h.parse() != nil {
		h.text = mendFrontmatter(h.text)
	}
	return h, h.parse()
}

func emptyHeader(host *hosts.Host) *header {
	text := ""
	if host == hosts.Codex {
		text = bodyKey + " = \"\"\n"
	}
	h, _ := parseHeader(host, text)
	return h
}

func (h *header) parse() (err error) {
	if h.isTOML {
		if h.root, err = parseTOML(h.text); err != nil {
			return err
		}
		body, ok := h.root.Member(bodyKey)
		if !ok {
			return errors.New("it has no " + bodyKey)
		}
		h.end = source.LineStart(h.text, body.Key.Span.Start)
		return nil
	}
	if source.IsBlank(h.text) {
		h.root = &syntax.Node{}
		return nil
	}
	front := syntax.SplitFrontmatter(h.text, true)
	if !front.Found {
		return errors.New(front.Problem.Statement())
	}
	tree := syntax.ParseYAML(h.text, front.YAML, syntax.Core)
	h.root, h.end = tree.Root, front.YAML.End
	switch {
	case len(tree.Problems) > 0:
		return fmt.Errorf("line %d: %s", lineOf(h.text, tree.Problems[0].Span.Start), tree.Problems[0].Statement())
	case h.root.Kind != syntax.Map && h.root.Kind > syntax.Null:
		return errors.New("its frontmatter is " + h.root.Kind.String())
	}
	return nil
}

// scalar returns a key's value as text, even where YAML takes it for a number or a collection.
func (h *header) scalar(key string) string {
	switch value := h.root.Get(key); {
	case value == nil, value.Kind <= syntax.Null:
		return ""
	case value.Kind == syntax.List || value.Kind == syntax.Map:
		return value.Span.In(h.text)
	default:
		return value.Text
	}
}

// description returns that key as its author meant it: in any letter case, and with a "#12" that YAML takes for a comment.
func (h *header) description() string {
	key := "description"
	if i := slices.IndexFunc(h.root.Members, func(m syntax.Member) bool { return strings.EqualFold(m.Key.Text, key) }); i >= 0 && h.root.Get(key) == nil {
		key = h.root.Members[i].Key.Text
	}
	value := h.root.Get(key)
	if h.isTOML || !value.Is(syntax.String) || value.Style != syntax.Plain {
		return h.scalar(key)
	}
	rest := strings.TrimRight(h.text[value.Span.End:source.LineEnd(h.text, value.Span.End)], " \t")
	if comment, ok := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "#"); ok && comment != "" && source.Indent(comment, 0) == "" {
		return value.Text + rest
	}
	return value.Text
}

func (h *header) setText(key, value string) error {
	if h.isTOML {
		return h.set(key, quoteTOML(value))
	}
	return h.set(key, syntax.QuoteYAML(value))
}

// set gives a key a value that is already written in the header's language. An empty one removes the key.
func (h *header) set(key, written string) error {
	member, exists := h.root.Member(key)
	if !exists && written == "" {
		return nil
	}
	if source.IsBlank(h.text) {
		h.text, h.end = h.text+"---\n---\n", len(h.text)+len("---\n")
	}
	change := source.Edit{Span: source.At(h.end), Text: key + ": " + written}
	if h.isTOML {
		change.Text = key + " = " + written
	}
	switch {
	case exists:
		change.Span = source.Span{Start: member.Key.Span.Start, End: max(member.Value.Span.End, member.Key.Span.End+len(":"))}
		if written == "" {
			change = source.Edit{Span: source.WholeLines(h.text, change.Span)}
		}
	case h.root.Style == syntax.Flow:
		change = source.Edit{Span: source.At(h.root.Span.Start + 1), Text: change.Text + ", "}
	case len(h.root.Members) > 0 && !h.isTOML:
		change.Text = source.Indent(h.text, h.root.Members[0].Key.Span.Start) + change.Text + source.Newline(h.text)
	default:
		change.Text += source.Newline(h.text)
	}
	h.text = source.Apply(h.text, []source.Edit{change})
	if err := h.parse(); err != nil {
		return fmt.Errorf("%q cannot be changed in the stored header: %w", key, err)
	}
	return nil
}

// join returns the whole file.
func (h *header) join(body string) string {
	switch {
	case h.isTOML:
		return source.Apply(h.text, []source.Edit{{Span: h.root.Get(bodyKey).Span, Text: quoteTOML(body)}})
	case body == "":
		return h.text
	case source.IsBlank(h.text) && strings.HasPrefix(strings.TrimLeftFunc(body, source.IsSpace), "---"):
		return h.text + "---\n---\n" + body // or the body would pass for frontmatter
	}
	return endLine(h.text) + body
}

// keysBut returns the header's keys without these.
func (h *header) keysBut(known ...string) (keys []string) {
	for _, member := range h.root.Members {
		if key := member.Key.Text; key != bodyKey && !slices.Contains(known, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// canonical writes the values of all keys but the name, so that layout and order do not count.
func (h *header) canonical() string {
	var out strings.Builder
	for _, key := range slices.Sorted(slices.Values(h.keysBut("name"))) {
		fmt.Fprintf(&out, "%q", key)
		h.root.Get(key).Walk(func(node *syntax.Node) { fmt.Fprintf(&out, " %d/%d%q", len(node.Items), len(node.Members), node.Text) })
	}
	return out.String()
}
