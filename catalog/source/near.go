package source

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// NearMiss reports whether word has four or more characters and is at most one
// edit or swap from known, ignoring case.
func NearMiss(word, known string) bool {
	if gap := len(word) - len(known); gap > utf8.UTFMax || -gap > utf8.UTFMax || utf8.RuneCountInString(word) < 4 {
		return false
	}
	word, known = trimCommon(word, known, utf8.DecodeRuneInString, func(text string, size int) string { return text[size:] })
	word, known = trimCommon(word, known, utf8.DecodeLastRuneInString, func(text string, size int) string { return text[:len(text)-size] })
	if a, b := utf8.RuneCountInString(word), utf8.RuneCountInString(known); a != 2 || b != 2 {
		return a <= 1 && b <= 1
	}
	_, first := utf8.DecodeRuneInString(word)
	return strings.EqualFold(word[first:]+word[:first], known)
}

// trimCommon removes what two texts share at one end, ignoring case.
func trimCommon(a, b string, decode func(string) (rune, int), cut func(string, int) string) (string, string) {
	for a != "" && b != "" {
		ra, sizeA := decode(a)
		rb, sizeB := decode(b)
		if ra != rb && unicode.ToLower(ra) != unicode.ToLower(rb) {
			break
		}
		a, b = cut(a, sizeA), cut(b, sizeB)
	}
	return a, b
}

// Nearest returns the known name that word misses narrowly, or "". A name that
// differs in case alone wins.
func Nearest(word string, known []string) string {
	best := ""
	for _, name := range known {
		if strings.EqualFold(word, name) {
			return name
		}
		if best == "" && NearMiss(word, name) {
			best = name
		}
	}
	return best
}
