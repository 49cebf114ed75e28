package catalog

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// Noun is what a mention names.
type Noun string

// The nouns.
const (
	PackNoun     Noun = "pack"
	SkillNoun    Noun = "skill"
	ResourceNoun Noun = "resource"
	ScriptNoun   Noun = "script"
)

// Folder returns the folder of a pack that holds things of this kind.
func (n Noun) Folder() string { return string(n) + "s" }

// Mention is a name in Markdown that refers to a pack or to a part of one.
type Mention struct {
	Noun Noun
	Name string
	Span source.Span
	Pack string // the pack that is named along with a part, if any
	// Certain is set for a quoted argument of a written tool call. Any other mention may be a word that only looks like one.
	Certain bool
}

// ToolArguments gives, for each tool that fetches, the nouns of its arguments in order.
var ToolArguments = map[string][]Noun{
	"fetch_agent_instructions": {PackNoun},
	"fetch_skill_instructions": {PackNoun, SkillNoun},
	"fetch_resource_path":      {PackNoun, ResourceNoun},
	"fetch_script_path":        {PackNoun, ScriptNoun},
}

// ArgumentNouns gives the noun of each argument name.
var ArgumentNouns = map[string]Noun{"name": PackNoun, "agentName": PackNoun, "skillName": SkillNoun, "resourceName": ResourceNoun, "scriptName": ScriptNoun}

const quotes = "\"'`"

var (
	toolName      = source.LazyPattern(`^fetch_(?:(?:agent|skill)_instructions|(?:resource|script)_path)\b`)
	namedArgument = source.LazyPattern(`\b(name|agentName|skillName|resourceName|scriptName)\b([` + quotes + `]?)(\s*[:=]\s*|\s+(?:set to |of |is )?)([` + quotes + `]{0,2})([\w.-]*[A-Za-z0-9])([` + quotes + `]?)`)
	nextBlock     = source.LazyPattern(`\n(?:[-*+#|]|\d+[.)])`)
	positional    = source.LazyPattern(`^\(\s*["']([\w.-]+)["'](?:\s*,\s*["']([\w.-]+)["'])?\s*\)`)
	placeholder   = source.LazyPattern(`^(?i:(?:(?:my|your|some|the|example|other|chosen|selected|assigned)[-_]?)?(?:(?:pack|agent|skill|resource|script|file)[-_]?)?(?:name)?)$|^[A-Z_]+$|^(?:foo|bar|x|example|string)$`)
)

func findMentions(text string, markdown *syntax.Markdown) []Mention {
	var mentions []Mention
	for at := markdown.Span.Start; ; at += len("fetch_") {
		next := strings.Index(text[at:markdown.Span.End], "fetch_")
		if next < 0 {
			break
		}
		at += next
		if tool := toolName().FindString(text[at:min(at+32, len(text))]); tool != "" && !Inside(markdown.Comments, at) {
			mentions = append(mentions, callMentions(text, tool, at+len(tool))...)
		}
	}
	calls := mentions
	var loose []Mention
	for _, span := range markdown.CodeSpans {
		_, inCall := slices.BinarySearchFunc(calls, span.Start, func(mention Mention, start int) int { return mention.Span.Start - start })
		if noun := NounBeside(text, span); noun != "" && !inCall && ValidAssetName(span.In(text)) {
			loose = append(loose, Mention{Noun: noun, Name: span.In(text), Span: span})
		}
	}
	// As in "the `knead` skill of the `baker` pack", or "the `baker` pack's `knead` skill".
	for i, mention := range loose {
		for _, other := range loose[max(i-1, 0):min(i+2, len(loose))] {
			between := text[min(mention.Span.End, other.Span.End):max(mention.Span.End, other.Span.End)]
			if mention.Noun != PackNoun && other.Noun == PackNoun && len(between) < 120 && !strings.Contains(between, ". ") && !strings.ContainsAny(between, ";,\n") {
				loose[i].Pack = other.Name
			}
		}
	}
	return append(mentions, loose...)
}

// Inside reports whether offset lies in one of the sorted spans.
func Inside(spans []source.Span, offset int) bool {
	i, _ := slices.BinarySearchFunc(spans, offset+1, func(span source.Span, end int) int { return span.End - end })
	return i < len(spans) && spans[i].Start <= offset
}

// callMentions reads the arguments that follow the name of a tool, as code or as prose.
func callMentions(text, tool string, start int) (mentions []Mention) {
	window := text[start:min(start+300, len(text))]
	stops := []string{"fetch_", "\n\n", "\n\r\n", "```", ". ", ".\n", ".\r"}
	if strings.HasPrefix(window, "(") {
		stops = []string{"fetch_", ")"}
	}
	add := func(noun Noun, from, to int, certain bool) {
		name := text[start+from : start+to]
		if slices.Contains(ToolArguments[tool], noun) && !slices.ContainsFunc(mentions, func(other Mention) bool { return other.Noun == noun }) {
			mentions = append(mentions, Mention{Noun: noun, Name: name, Span: source.Span{Start: start + from, End: start + to}, Certain: certain && !placeholder().MatchString(name)})
		}
	}
	if match := positional().FindStringSubmatchIndex(window); match != nil {
		nouns := ToolArguments[tool]
		if match[4] >= 0 {
			add(nouns[0], match[2], match[3], true)
			add(nouns[len(nouns)-1], match[4], match[5], true)
		} else {
			add(nouns[len(nouns)-1], match[2], match[3], true)
		}
	}
	for _, stop := range stops {
		window, _, _ = strings.Cut(window, stop)
	}
	if next := nextBlock().FindStringIndex(window); next != nil {
		window = window[:next[0]]
	}
	for _, match := range namedArgument().FindAllStringSubmatchIndex(window, -1) {
		part := func(i int) string { return window[match[2*i]:match[2*i+1]] }
		quoted, assigned := part(4) != "" && part(6) != "", strings.ContainsAny(part(3), ":=")
		_, isArgumentName := ArgumentNouns[part(5)]
		if (quoted || assigned && part(4) == "") && !isArgumentName && (part(1) != "name" || len(ToolArguments[tool]) == 1) {
			// In `name: baker` the span's own backtick closes the value.
			add(ArgumentNouns[part(1)], match[10], match[11], quoted || part(6) == "`" && fields.ValidName(part(5)))
		}
	}
	if i := slices.IndexFunc(mentions, func(mention Mention) bool { return mention.Noun == PackNoun }); i >= 0 {
		for j := range mentions {
			if j != i {
				mentions[j].Pack = mentions[i].Name
			}
		}
	} else if strings.Contains(window, "agentName") {
		for j := range mentions {
			mentions[j].Certain = false // the pack is a variable
		}
	}
	return mentions
}

// NounBeside returns the noun that stands directly after or before a code span, if any.
func NounBeside(text string, code source.Span) Noun {
	const markup = "`*_ \t\r\n"
	notLetter := func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && r != '-' }
	after := strings.TrimLeft(text[code.End:min(code.End+24, len(text))], markup)
	if end := strings.IndexFunc(after, notLetter); end >= 0 {
		after = after[:end]
	}
	before := strings.TrimRight(text[max(code.Start-24, 0):code.Start], markup+":")
	before = before[strings.LastIndexFunc(before, notLetter)+1:]
	for _, word := range []string{after, before} {
		for _, noun := range []Noun{PackNoun, SkillNoun, ResourceNoun, ScriptNoun} {
			if strings.EqualFold(word, string(noun)) {
				return noun
			}
		}
	}
	return ""
}
