package source

import (
	"strings"
	"unicode/utf8"
)

// NearMiss reports whether word has four or more characters and is at most one
// edit or swap from known, ignoring case.
func NearMiss(word, known string) bool {
	if gap := len(word) - len(known); gap > utf8.UTFMax || -gap > utf8.UTFMax || utf8.RuneCountInString(word) < 4 {
		return false
	}
	a, b := []rune(strings.ToLower(word)), []rune(strings.ToLower(known))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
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
