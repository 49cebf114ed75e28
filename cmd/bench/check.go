//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// check comes first: Linux counts this program's own peak memory toward that of its children.
func (b *bench) check() {
	header("Work", "packls", "Compared with", "Ratio", "Goal")
	skills := b.skills(1000)
	var ours, peer samples
	for i := range b.runs {
		ours.time(func() {
			output, _ := run(skills, b.packls, "check")
			expect(strings.Contains(output, "1,000 files: no findings"), "%.500s", output)
		})
		if i < 3 {
			peer.time(func() {
				run(skills, filepath.Join(b.peers, "claudelint"), "check-all", "--no-cache", "--preset", "all", "--format", "json")
			})
		}
	}
	faster("`check` on 1,000 skills, against `claude-code-lint`", ours.median(), peer.median(), 15)

	roots := []string{b.catalog(1000), b.catalog(10_000)}
	var times [2]samples
	var memory [2]float64
	for range min(b.runs, 7) {
		for i, root := range roots {
			times[i].time(func() {
				output, peak := run(root, b.packls, "check")
				expect(strings.Contains(output, ": 1 warning"), "%.500s", output)
				memory[i] = max(memory[i], peak)
			})
		}
	}
	ratio := times[1].median() / times[0].median()
	row("`check` on 10,000 packs, against 1,000: time", ms(times[1].median()), ms(times[0].median()), fmt.Sprintf("%.1fx", ratio), goal("At most 12x", ratio <= 12))
	ratio = memory[1] / memory[0]
	row("The same: peak memory", fmt.Sprintf("%.0f MB", memory[1]), fmt.Sprintf("%.0f MB", memory[0]), fmt.Sprintf("%.1fx", ratio), goal("At most 12x", ratio <= 12))
}
