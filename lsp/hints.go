package lsp

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/analysis/cost"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// inlayHints shows what a file costs in an agent's context.
func (v *view) inlayHints(params *protocol.InlayHintParams) (any, error) {
	hints := []protocol.InlayHint{}
	f, ok := v.open(params.TextDocument.URI)
	if !ok || source.IsBlank(f.Content()) {
		return hints, nil
	}
	text := f.Content()
	add := func(offset int, label, tooltip string) {
		at := f.rangeOf(source.At(source.LineEnd(text, offset))).Start
		if params.Range.Start.Line <= at.Line && at.Line <= params.Range.End.Line {
			tooltip += "\nEstimated with the o200k vocabulary."
			hints = append(hints, protocol.InlayHint{Position: at, Label: protocol.String(label), Tooltip: protocol.String(tooltip), PaddingLeft: new(true)})
		}
	}
	tokens := func(n int, when string) string { return "≈" + source.Count(n, "token") + " " + when }
	switch {
	case f.Kind == catalog.KindMetadata && !f.Broken:
		pack := cost.OfPack(f.project, f.Pack)
		add(f.Value().Span.Start, tokens(pack.Listing, "in every listing"), "What the orchestrator reads of this pack, whether or not it chooses it.")
		label, details := tokens(pack.Fetch, "when fetched"), []string{"The instructions, with the name and description of each skill."}
		inSkills := 0
		for _, skill := range pack.Skills {
			inSkills += skill.Tokens
			details = append(details, fmt.Sprintf("The skill %s adds %s.", skill.Name, source.Count(skill.Tokens, "token")))
		}
		if inSkills > 0 {
			label += ", " + source.Number(inSkills) + " in skills"
		}
		if pack.Fetch > 0 {
			add(max(f.Value().Span.End-1, f.Value().Span.Start), label, strings.Join(details, "\n"))
		}
	case f.Markdown == nil || len(text) > f.Markdown.Span.End:
	case f.Kind == catalog.KindInstructions:
		add(source.Start(text), tokens(cost.OfBody(f.project, f.Ref), "when fetched"), "What the agent that does the work receives.")
	case f.Kind == catalog.KindChain:
		add(source.Start(text), tokens(cost.OfBody(f.project, f.Ref), "for every agent"), "What each agent receives, unless a scope rule omits the chain.")
	case f.Data != nil:
		add(source.Start(text), tokens(cost.Tokens(f.Value().Get("name").Str()+": "+f.Value().Get("description").Str()), "when listed"), "The name and the description.")
		add(f.DataSpan.End, tokens(cost.OfBody(f.project, f.Ref), "when loaded"), "The text after the frontmatter.")
	}
	return hints, nil
}
