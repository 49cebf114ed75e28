package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It counts as live, which keeps the collector from running every few megabytes while the heap is small.
var ballast []byte

// tuneCollector trades memory against time: servers stay for hours, and other commands end at once.
func tuneCollector(command string) {
	if os.Getenv("GOGC") != "" {
		return
	}
	megabytes, percent := 32, 100
	if command == "lsp" || command == "mcp" {
		megabytes, percent = 24, 35
	}
	debug.SetGCPercent(percent)
	ballast = make([]byte, megabytes<<20)
}
