package scope

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ChainBudget is the cap in bytes on the whole chain message that dsh ships with.
const ChainBudget = 65_536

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
