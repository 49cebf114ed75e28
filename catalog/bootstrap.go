package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// bootstrapText is the passage for AGENTS.md that tells agents to consult the catalog.
const bootstrapText = "## Instruction packs\n\n" +
	"Before any task, consult this project's Compass catalog through its MCP tools. Pass the absolute path of the\n" +
	"project as `projectRoot`.\n\n" +
	"- If you were assigned a pack, fetch it with `fetch_agent_instructions`. Otherwise call `list_agents` and choose\n" +
	"  the pack whose `whenToUse` fits the task.\n" +
	"- Only the agent that does the work fetches. When you delegate, pass on the pack's name, not its text.\n" +
	"- Apply what you fetched, unless instructions of higher priority say otherwise.\n" +
	"- If no pack fits, carry on without one.\n" +
	"- If the server is unavailable, say so and carry on. Do not read the files of a pack directly.\n"

// AddBootstrap returns the edit that adds the bootstrap to a chain file: at its
// end, or at its top if a host might cut it off or a code fence swallow it there.
func AddBootstrap(text string) source.Edit {
	const safeLength = 24 << 10
	if top := syntax.SplitFrontmatter(text, true).Body; len(text) > safeLength || syntax.ParseMarkdown(text, top).OpenFence.End > 0 {
		return source.Edit{Span: source.At(top), Text: source.WithNewlines(bootstrapText+"\n", text)}
	}
	gap := ""
	if !source.IsBlank(text) {
		trailing := text[len(strings.TrimRight(text, "\r\n")):]
		gap = "\n\n"[min(strings.Count(trailing, source.Newline(text)), 2):]
	}
	return source.Edit{Span: source.At(len(text)), Text: source.WithNewlines(gap+bootstrapText, text)}
}

// Bootstrap is a passage that tells agents of the catalog, in any wording.
type Bootstrap struct {
	Span    source.Span // from the line that names the catalog to that of the last step
	Lists   bool        // it tells agents to look at what is on offer
	Fetches bool        // it tells them to get a pack
}

// Complete reports whether the passage has both steps.
func (b Bootstrap) Complete() bool { return b.Lists && b.Fetches }

var (
	namesCatalog = source.LazyPattern(`(?i)list_agents|fetch_agent_instructions|\bcompass\b|\bpackls mcp\b|\b(?:instruction|agent) packs?\b|\bpack catalog`)
	saysList     = source.LazyPattern(`(?i)list_agents|\b(?:list|choos|pick|select|consult|brows|discover|ask|quer|look|find|check)`)
	saysFetch    = source.LazyPattern(`(?i)fetch|\b(?:load|retriev|get|pull|obtain|request|follow|appl[yi])`)
	aboutPacks   = source.LazyPattern(`(?i)list_agents|fetch_agent_instructions|\b(?:packs?|agents?|catalog(?:ue)?|mcp|instructions|tasks?)\b`)
	// Half a bootstrap needs surer signs than a whole one: "Compass" is also a database tool, and ".compass" a folder.
	meantAsOne = source.LazyPattern(`(?i)list_agents|fetch_agent_instructions|(?:^|[^.])\bcompass\b.*\b(?:packs?|catalog)|\b(?:packs?|catalog).*[^.]\bcompass\b`)
	isEnglish  = source.LazyPattern(`(?i)\b(?:the|and|to|with|any|call|use|before|of|is|it|them)\b`)
)

// FindBootstrap returns the most complete bootstrap in a text.
func FindBootstrap(text string) (best Bootstrap, ok bool) {
	for start := source.Start(text); start < len(text); {
		// A section that names the catalog is the context for its steps. If its heading does, so are its subsections.
		end, heading := sectionEnd(text, start), text[start:source.LineEnd(text, start)]
		if level := len(heading) - len(strings.TrimLeft(heading, "#")); level > 0 && mayNameCatalog(heading) {
			for end < len(text) && strings.HasPrefix(text[end:], heading[:level]+"#") {
				end = sectionEnd(text, end)
			}
		}
		passage := bootstrapIn(text, source.Span{Start: start, End: end})
		switch start = end; {
		case passage.Complete():
			return passage, true
		case !passage.Lists && !passage.Fetches:
		case !ok:
			best, ok = passage, true
		default: // the steps may stand under separate headings
			best = Bootstrap{source.Span{Start: best.Span.Start, End: passage.Span.End}, best.Lists || passage.Lists, best.Fetches || passage.Fetches}
			if best.Complete() {
				return best, true
			}
		}
	}
	return best, ok
}

func sectionEnd(text string, start int) int {
	if length := strings.Index(text[start:], "\n#"); length >= 0 {
		return start + length + 1
	}
	return len(text)
}

// mayNameCatalog spares most text the slower patterns.
func mayNameCatalog(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "compass") || strings.Contains(text, "pack") || strings.Contains(text, "_agent")
}

func bootstrapIn(text string, span source.Span) Bootstrap {
	section := span.In(text)
	if !mayNameCatalog(section) {
		return Bootstrap{}
	}
	name := namesCatalog().FindStringIndex(section)
	if name == nil || !aboutPacks().MatchString(section) {
		return Bootstrap{}
	}
	list, fetch := saysList().FindStringIndex(section), saysFetch().FindStringIndex(section)
	passage := Bootstrap{Lists: list != nil, Fetches: fetch != nil}
	end := slices.Max(slices.Concat(name, list, fetch))
	for _, tool := range []string{"list_agents", "fetch_agent_instructions"} {
		end = max(end, strings.Index(section, tool))
	}
	passage.Span = source.Span{Start: source.LineStart(text, span.Start+name[1]), End: source.LineEnd(text, span.Start+end)}
	switch {
	case !isEnglish().MatchString(section) && !strings.Contains(section, "_agent"):
		passage.Lists, passage.Fetches = true, true // its steps cannot be told
	case !passage.Complete() && !meantAsOne().MatchString(section):
		return Bootstrap{}
	}
	return passage
}

// Chain returns the chain of an agent that works in the project's root.
func (p Project) Chain() scope.Chain {
	type key struct{}
	return Derive(p, key{}, func(p Project) scope.Chain { return scope.ReadChain(p.FS, p.RepositoryRoot(), p.Root) })
}

func isChainFile(name string) bool { return slices.Contains(scope.ChainNames, name) }

// linksToChainFile reports a link such as CLAUDE.md -> AGENTS.md, whose target is checked in its stead.
func (s Snapshot) linksToChainFile(path string) bool {
	type key string
	return source.Memo(s.FS, key(path), func(fs source.FS) bool {
		entries, _ := fs.List(filepath.Dir(path))
		if !slices.Contains(entries, source.Entry{Name: filepath.Base(path), Kind: source.Broken}) {
			return false
		}
		target := fs.StatPath(path)
		return isChainFile(filepath.Base(target.Real)) && filepath.Dir(target.Real) == filepath.Dir(path)
	})
}
