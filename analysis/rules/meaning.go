package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "it", "is", "are", "be", "of", "for", "in", "on", "and", "or", "when", "whenever", "if", "you", "your", "use", "any":
		return true
	}
	return false
}

// isDirection reports a word that gives the order of its neighbours a meaning.
func isDirection(word string) bool {
	switch word {
	case "to", "from", "into", "before", "after", "than", "not", "without", "except", "over", "then":
		return true
	}
	return false
}

// meaning reduces a text to the words that can tell it from another.
func meaning(text string) string {
	words := splitWords(strings.ToLower(text))
	var kept []string
	direction := "" // holds for all the words up to the next one
	for i, word := range words {
		switch {
		case isFiller(word) && (word != "a" || i < len(words)-1): // as in "variant A"
		case i > 0 && words[i-1] == "this" && (word == "pack" || word == "agent" || word == "skill"):
		case isDirection(word) && (word != "to" || len(kept) > 0):
			if i == 0 || !isDirection(words[i-1]) {
				direction = ""
			}
			direction += word + " "
		case word != "to":
			kept = append(kept, direction+stem(word))
		}
	}
	if kept = append(kept, direction); len(kept) == 1 {
		return strings.Join(words, " ")
	}
	slices.Sort(kept)
	return strings.Join(slices.Compact(kept), "|")
}

// splitWords keeps C++, C#, 3.2 and < whole.
func splitWords(text string) (words []string) {
	isDigit := func(at int) bool { return at >= 0 && at < len(text) && unicode.IsDigit(rune(text[at])) }
	start := 0
	for at, r := range text + " " {
		breaks := unicode.IsPunct(r) || unicode.IsSpace(r) || r < unicode.MaxASCII && unicode.IsSymbol(r)
		if !breaks || strings.ContainsRune("+#<>", r) || r == '.' && isDigit(at-1) && isDigit(at+1) {
			continue
		}
		if at > start {
			words = append(words, text[start:at])
		}
		start = at + utf8.RuneLen(r)
	}
	return words
}

func stem(word string) string {
	for _, ending := range []string{"ing", "s", "e"} {
		if len(word) >= len(ending)+5 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}
