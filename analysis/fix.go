package analysis

import (
	"slices"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// maxFixRounds only guards against a loop: a round mends up to 500 findings.
const maxFixRounds = 100

// FixAll applies the safe fixes of one file until none is left. It writes
// nothing, and returns the new text and how many fixes it applied.
func (r *Runner) FixAll(snapshot catalog.Snapshot, document *catalog.Document) (text string, applied int) {
	text, ref := document.Content(), document.Ref
	for range maxFixRounds {
		// The catalog-wide rules have no safe fixes, and would read every pack again in each round.
		edits, count := safeEdits(r.checkFile(snapshot.Project(ref.Root), ref).shown)
		if count == 0 {
			break
		}
		text, applied = source.Apply(text, edits), applied+count
		snapshot.FS = snapshot.FS.Fork(snapshot.FS.RealPath(ref.Path), source.NewText(text))
	}
	return text, applied
}

// safeEdits picks safe fixes that do not touch each other. The rest wait for the next round.
func safeEdits(findings []Finding) (edits []source.Edit, count int) {
	var taken []source.Span
	for _, finding := range findings {
		i := slices.IndexFunc(finding.Fixes, func(fix source.Fix) bool { return fix.Safe && len(fix.Edits) > 0 })
		if i < 0 {
			continue
		}
		extent := finding.Fixes[i].Edits[0].Span
		for _, edit := range finding.Fixes[i].Edits {
			extent = source.Span{Start: min(extent.Start, edit.Span.Start), End: max(extent.End, edit.Span.End)}
		}
		if !slices.ContainsFunc(taken, func(other source.Span) bool { return other.Start <= extent.End && extent.Start <= other.End }) {
			taken, edits = append(taken, extent), append(edits, finding.Fixes[i].Edits...)
		}
	}
	return edits, len(taken)
}
