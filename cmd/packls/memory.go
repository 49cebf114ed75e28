package main

import (
	"os"
	"runtime/debug"
	"slices"
)

// tuneCollector trades memory against time: servers stay for hours, and other
// commands end at once. The ballast is never touched, so it takes no memory. While
// it is kept alive, the collector does not run every few megabytes on a small heap.
func tuneCollector(args []string) (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	if slices.Contains(args, "lsp") || slices.Contains(args, "mcp") {
		debug.SetGCPercent(30)
		return make([]byte, 16<<20)
	}
	return make([]byte, 32<<20)
}
