package scope

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/packls/packls/catalog/source"
)

// ChainNames are the files of a directory that join the chain, in order.
var ChainNames = []string{"AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"}

// ChainBudget is the cap in bytes on the whole chain message that dsh ships with.
const ChainBudget = 65_536

const maxChainFile = 1 << 20

// ChainFile is one file of the chain.
type ChainFile struct {
	Path   string // a link keeps its own name here
	Shown  string // the path as the agent sees it
	Target source.Target
	Text   *source.Text
}

// Chain holds the files that a host puts into an agent's context, from the broadest to the nearest.
type Chain []ChainFile

// ReadChain reads the chain files from the real directory root down to cwd.
func ReadChain(fs source.FS, root, cwd string) Chain {
	var chain Chain
	if cwd != root && source.Within(cwd, root) {
		chain = ReadChain(fs, root, filepath.Dir(cwd))
	}
	inherited := len(chain)
	for _, name := range ChainNames {
		target := fs.Stat(cwd, name)
		text, err := fs.Read(target, maxChainFile)
		if err != nil || slices.ContainsFunc(chain[inherited:], func(earlier ChainFile) bool {
			return strings.TrimFunc(earlier.Text.Content, source.IsSpace) == strings.TrimFunc(text.Content, source.IsSpace)
		}) {
			continue
		}
		path := source.Join(cwd, name)
		chain = append(chain, ChainFile{path, source.Relative(root, path), target, text})
	}
	return chain
}

// ChainFit is what is left of a chain under a budget.
type ChainFit struct {
	Dropped   int // whole files, from the broad end
	LastBytes int // how much of the last file is kept
	Bytes     int // the size of the message
}

// The fixed parts of the message that dsh renders, in bytes.
const (
	chainFrame     = 272
	chainFileFrame = 23
	noticeFrame    = 39 // "Workspace instruction budget N bytes: ..." and a blank line
	droppedFrame   = 8  // "omitted ..."
	cutFrame       = 26 // "truncated PATH from N to M bytes"
)

// Fit applies a budget in bytes as dsh does: it drops files from the broad end, then cuts the last.
func (c Chain) Fit(budget int) ChainFit {
	if len(c) == 0 || budget <= 0 {
		return ChainFit{Dropped: len(c)}
	}
	last := c[len(c)-1].Text.Content
	for dropped := range c {
		if size := c.size(budget, dropped, last); size <= budget {
			return ChainFit{dropped, len(last), size}
		}
	}
	keep := min(len(last), budget)
	for keep > 0 {
		excess := c.size(budget, len(c)-1, last[:keep]) - budget
		if excess <= 0 && keep < len(last) && utf8.RuneStart(last[keep]) {
			break
		}
		keep -= min(max(excess/2, 1), keep)
	}
	return ChainFit{len(c) - 1, keep, min(c.size(budget, len(c)-1, last[:keep]), budget)}
}

func (c Chain) size(budget, dropped int, last string) int {
	digits := func(n int) int { return len(strconv.Itoa(n)) }
	size := chainFrame
	var notices []int
	for i, file := range c {
		content := file.Text.Content
		switch {
		case i == 0 && dropped > 0:
			notices = append(notices, droppedFrame+len(file.Shown))
			continue
		case i < dropped:
			notices[0] += len(", ") + len(file.Shown)
			continue
		case i == len(c)-1 && len(last) < len(content):
			notices = append(notices, cutFrame+len(file.Shown)+digits(len(content))+digits(len(last)))
			content = last
		}
		size += chainFileFrame + len(file.Shown) + len(content) + strings.Count(content, "</system-reminder>")
	}
	for i, notice := range notices {
		if size += notice + len("; "); i == 0 {
			size += noticeFrame + digits(budget) - len("; ")
		}
	}
	return size
}
