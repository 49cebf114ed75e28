package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/packls/packls/catalog/source"
)

func lineOf(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

func endLine(text string) string {
	if text[source.Start(text):] == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + source.Newline(text)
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
