package mcp

import (
	"path/filepath"
	"reflect"
	"slices"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/analysis/report"
	"github.com/packls/packls/analysis/rules"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// A reply goes into an agent's context, so it is short unless more is asked for.
const (
	defaultFindings = 50
	mostFindings    = 500
)

type checked struct {
	ProjectRoot string           `json:"projectRoot"`
	Files       int              `json:"files"`
	Findings    []report.Finding `json:"findings"`
	Omitted     int              `json:"omitted"`
}

type explained struct {
	Code          string `json:"code"`
	Severity      string `json:"severity"`
	Documentation string `json:"documentation"`
}

func authoringTools() toolSet {
	runner := analysis.NewRunner(rules.All())
	return toolSet{
		instructions: "After you write or change a pack, call check_catalog.",
		tools: []*tool{
			{
				name: "check_catalog", output: reflect.TypeFor[checked](),
				description: "Find mistakes in the project's packs, the most serious first, with their fixes. Lines and columns count from 1.",
				arguments: []argument{
					{name: "name", kind: syntax.String, doc: "Check only this pack."},
					{name: "drafts", kind: syntax.Map, doc: "Texts by path, relative to the project, to check as if they were on disk. Nothing is written."},
					{name: "limit", kind: syntax.Number, doc: "The most findings to return: 50 by default, 500 at most."},
					projectRootArgument,
				},
				run: func(c *call) (any, *failure) { return checkCatalog(c, runner) },
			},
			{
				name: "explain_rule", description: "Explain the rule behind a finding, with a bad and a good example.", output: reflect.TypeFor[explained](),
				arguments: []argument{{name: "code", kind: syntax.String, required: true, doc: "The finding's code."}},
				run: func(c *call) (any, *failure) {
					rule := runner.Rule(c.text("code"))
					if rule == nil {
						failed := fail("unknown_rule", "There is no rule %s.", source.Quote(c.text("code")))
						failed.Suggestions = suggest(c.text("code")[:min(len(c.text("code")), 64)], runner.Codes())
						return nil, failed
					}
					return explained{rule.Code, string(rule.Severity), report.RuleMarkdown(rule)}, nil
				},
			},
		},
	}
}

func checkCatalog(c *call, runner *analysis.Runner) (any, *failure) {
	project, failed := c.project()
	if failed != nil {
		return nil, failed
	}
	drafts, failed := c.drafts(project)
	if failed != nil {
		return nil, failed
	}
	options := runner.Options()
	options.FollowLinks = c.FollowLinks
	project = catalog.NewSnapshot(source.Disk(drafts), options, project.Root).Project(project.Root)
	refs, failed := c.filesToCheck(project, drafts)
	if failed != nil {
		return nil, failed
	}
	findings := runner.CheckAll(project.Snapshot, refs)
	slices.SortStableFunc(findings, func(a, b analysis.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
	limit := defaultFindings
	if asked := c.arguments.Get("limit"); asked != nil {
		limit = int(min(asked.Float(), mostFindings))
	}
	reply := checked{ProjectRoot: project.Root, Files: len(refs), Omitted: max(len(findings)-limit, 0)}
	for _, finding := range findings[:len(findings)-reply.Omitted] {
		reply.Findings = append(reply.Findings, report.Convert(project.Root, finding))
	}
	c.Log.Info("checked a catalog", "projectRoot", project.Root, "files", len(refs), "findings", len(findings))
	return reply, nil
}

func (c *call) drafts(project catalog.Project) (map[string]*source.Text, *failure) {
	drafts := map[string]*source.Text{}
	if c.arguments.Get("drafts") == nil {
		return drafts, nil
	}
	for _, draft := range c.arguments.Get("drafts").Members {
		path := filepath.Clean(filepath.FromSlash(draft.Key.Text))
		if !filepath.IsAbs(path) {
			path = filepath.Join(project.Root, path)
		}
		real := project.FS.RealPath(path)
		inCatalog := slices.ContainsFunc(project.Index().Catalogs, func(known *catalog.Catalog) bool { return source.Within(real, known.Path) })
		if !source.Within(real, project.Root) && !inCatalog || project.FS.Resolve(real).Kind == source.Dir || len(drafts) >= 1000 {
			return nil, invalidInput(issue{"drafts", source.Quote(draft.Key.Text) + " must be a file in the project or one of its catalogs, and one of at most 1,000."})
		}
		drafts[real] = source.NewText(draft.Value.Text)
	}
	return drafts, nil
}

func (c *call) filesToCheck(project catalog.Project, drafts map[string]*source.Text) ([]catalog.Ref, *failure) {
	if name := c.arguments.Get("name"); name != nil {
		// Any folder's name is taken, as a bad one is among the mistakes to find.
		slots := project.VisibleSlots()
		if i := slices.IndexFunc(slots, func(slot catalog.Slot) bool { return slot.Name == name.Text }); i >= 0 {
			return project.PackFiles(slots[i]), nil
		}
		if failed := checkName(catalog.PackNoun, name.Text); failed != nil {
			return nil, failed
		}
		return nil, unknown("unknown_agent", catalog.PackNoun, name.Text, project.PackNames())
	}
	refs := slices.Clone(project.Files())
	for path := range drafts {
		if ref, ok := project.Locate(path); ok {
			refs = append(refs, ref)
		}
	}
	if len(refs) == 0 && !project.HasCatalog() {
		return nil, catalogMissing(project)
	}
	// A finding quotes its file, so the guard on links holds here too. Packs have their own.
	return slices.DeleteFunc(catalog.SortRefs(refs), func(ref catalog.Ref) bool {
		dir, name := filepath.Dir(ref.Path), filepath.Base(ref.Path)
		return ref.Pack.Name == "" && ref.Kind != catalog.KindOther && !project.MayServe(project.FS.Stat(dir, name), name, "")
	}), nil
}
