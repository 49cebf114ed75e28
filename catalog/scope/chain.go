package scope

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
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
	return ReadGuardedChain(fs, root, cwd, func(string, source.Target) bool { return true })
}

// ReadGuardedChain is [ReadChain] without the files that allow refuses, which are never read.
func ReadGuardedChain(fs source.FS, root, cwd string, allow func(path string, target source.Target) bool) Chain {
	var chain Chain
	if cwd != root && source.Within(cwd, root) {
		chain = ReadGuardedChain(fs, root, filepath.Dir(cwd), allow)
	}
	inherited := len(chain)
	for _, name := range ChainNames {
		path, target := source.Join(cwd, name), fs.Stat(cwd, name)
		if !allow(path, target) {
			continue
		}
		text, err := fs.Read(target, maxChainFile)
		if err != nil || slices.ContainsFunc(chain[inherited:], func(earlier ChainFile) bool {
			return strings.TrimFunc(earlier.Text.Content, source.IsSpace) == strings.TrimFunc(text.Content, source.IsSpace)
		}) {
			continue
		}
		chain = append(chain, ChainFile{path, source.Relative(root, path), target, text})
	}
	return chain
}

// globalFile returns the path of the user's own chain file, and the path as agents see it.
func globalFile() (path, shown string) {
	user, _ := os.UserHomeDir() // without one the path is relative, and no file is found
	standard, home := filepath.Join(user, ".dsh"), strings.TrimSpace(os.Getenv("DSH_HOME"))
	if home == "~" || strings.HasPrefix(home, "~/") {
		home = filepath.Join(user, home[1:])
	}
	if absolute, err := filepath.Abs(home); home != "" && err == nil && absolute != standard {
		return filepath.Join(absolute, "AGENTS.md"), "$DSH_HOME/AGENTS.md"
	}
	return filepath.Join(standard, "AGENTS.md"), "~/.dsh/AGENTS.md"
}

// WithGlobal returns the chain with the user's own file in front, if that can be read.
func (c Chain) WithGlobal(fs source.FS) Chain {
	path, shown := globalFile()
	if !filepath.IsAbs(path) {
		return c
	}
	target := fs.Resolve(path)
	text, err := fs.Read(target, maxChainFile)
	if err != nil {
		return c
	}
	path = source.Join(fs.RealPath(filepath.Dir(path)), filepath.Base(path))
	rest := slices.DeleteFunc(slices.Clone(c), func(file ChainFile) bool { return file.Path == path })
	return append(Chain{{path, shown, target, text}}, rest...)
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

// Kept returns what is left of the text of file i.
func (c Chain) Kept(fit ChainFit, i int) string {
	switch {
	case i < fit.Dropped:
		return ""
	case i == len(c)-1:
		return c[i].Text.Content[:fit.LastBytes]
	}
	return c[i].Text.Content
}

// ChainSize is what a chain weighs under a budget.
type ChainSize struct {
	Files []FileSize `json:"files"`
	Bytes int        `json:"bytes"` // of the whole message, in UTF-8
	Chars int        `json:"chars"` // the same in UTF-16 units, as JavaScript counts
}

// FileSize is one file's part in a [ChainSize].
type FileSize struct {
	Path      string `json:"path"`
	Bytes     int    `json:"bytes"`
	KeptBytes int    `json:"keptBytes"`
	Dropped   bool   `json:"dropped,omitempty"`
}

// Measure returns the sizes of the message and its files.
func (c Chain) Measure(fit ChainFit) ChainSize {
	size := ChainSize{[]FileSize{}, fit.Bytes, fit.Bytes}
	for i, file := range c {
		kept := c.Kept(fit, i)
		size.Files = append(size.Files, FileSize{file.Shown, len(file.Text.Content), len(kept), i < fit.Dropped})
		// The frame is ASCII, so only paths and texts have fewer units than bytes.
		size.Chars -= spareBytes(file.Shown) + spareBytes(kept)
		if i >= fit.Dropped && len(kept) < len(file.Text.Content) {
			size.Chars -= spareBytes(file.Shown) // again in the notice of the cut
		}
	}
	return size
}

func spareBytes(text string) int {
	spare := len(text)
	for _, r := range text {
		spare -= utf16.RuneLen(r)
	}
	return spare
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
