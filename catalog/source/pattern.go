package source

import (
	"regexp"
	"sync"
)

// LazyPattern compiles a regular expression at its first use, which keeps that off the path to start-up.
func LazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
