//go:build linux

// Command bench measures packls beside its peers in one run, and prints the tables of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var peerPackages = []string{"vscode-langservers-extracted@4.10.0", "claude-code-lint@0.5.0"}

type bench struct {
	dir    string
	packls string
	peers  string // the folder of their programs
	runs   int
}

func main() {
	only := flag.String("only", "check,lsp,mcp,limits", "the tables to make")
	runs := flag.Int("runs", 15, "how often each program is started for one figure")
	keep := flag.String("dir", "", "keep the catalogs and peers in this folder, and reuse them")
	flag.Parse()
	log.SetFlags(0)

	b := &bench{dir: *keep, runs: *runs}
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "packls-bench-"))
		defer func() { _ = os.RemoveAll(b.dir) }()
	}
	b.dir = must(filepath.Abs(b.dir))
	b.packls, b.peers = filepath.Join(b.dir, "packls"), filepath.Join(b.dir, "peers", "node_modules", ".bin")
	setUp("go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.packls, "github.com/packls/packls/cmd/packls")
	if _, err := os.Stat(b.peers); err != nil && (strings.Contains(*only, "check") || strings.Contains(*only, "lsp")) {
		setUp("npm", append([]string{"install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", filepath.Join(b.dir, "peers")}, peerPackages...)...)
	}
	for name := range strings.SplitSeq(*only, ",") {
		table := map[string]func(){"check": b.check, "lsp": b.lsp, "mcp": b.mcp, "limits": b.limits}[name]
		if table == nil {
			log.Panicf("there is no table %q", name)
		}
		table()
		fmt.Println()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func expect(holds bool, format string, args ...any) {
	if !holds {
		log.Panicf(format, args...)
	}
}

func setUp(program string, args ...string) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := command.CombinedOutput()
	expect(err == nil, "%s: %v\n%s", program, err, output)
}

// samples are timings of one thing.
type samples []time.Duration

func (s *samples) time(work func()) {
	start := time.Now()
	work()
	*s = append(*s, time.Since(start))
}

// percentile is in milliseconds.
func (s samples) percentile(p int) float64 {
	return slices.Sorted(slices.Values(s))[len(s)*p/100].Seconds() * 1000
}

func (s samples) median() float64 { return s.percentile(50) }

func ms(value float64) string {
	switch {
	case value < 2:
		return fmt.Sprintf("%.2f ms", value)
	case value < 20:
		return fmt.Sprintf("%.1f ms", value)
	}
	return fmt.Sprintf("%.0f ms", value)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func goal(text string, met bool) string {
	if met {
		return text + ": met"
	}
	return text + ": **missed**"
}

// faster makes the row of a goal to beat a peer by a factor.
func faster(work string, ours, peer, factor float64) {
	wanted := fmt.Sprintf("%.0fx faster", factor)
	if factor == 1 {
		wanted = "No slower"
	}
	row(work, ms(ours), ms(peer), fmt.Sprintf("%.1fx", peer/ours), goal(wanted, peer/ours >= factor))
}
