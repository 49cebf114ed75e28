package rules

import (
	"slices"
	"strings"
	"unicode"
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
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '+' && r != '#' && (unicode.IsPunct(r) || unicode.IsSpace(r) || r < unicode.MaxASCII && unicode.IsSymbol(r))
	})
	var kept []string
	direction := ""
	for i, word := range words {
		switch {
		case isFiller(word) && (word != "a" || i < len(words)-1): // as in "variant A"
		case isDirection(word) && (word != "to" || len(kept) > 0):
			direction += word + " "
		case word != "to":
			kept, direction = append(kept, direction+stem(word)), ""
		}
	}
	if kept = append(kept, direction); len(kept) == 1 {
		return strings.Join(words, " ")
	}
	slices.Sort(kept)
	return strings.Join(slices.Compact(kept), "|")
}

func stem(word string) string {
	for _, ending := range []string{"ing", "s", "e"} {
		if len(word) >= len(ending)+5 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}
