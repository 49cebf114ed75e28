package mcp

import (
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// longestFact bounds what a record holds, and the work of matching.
const longestFact = 8192

func scopeTools() toolSet {
	facts := []argument{
		{name: "origin", kind: syntax.String, doc: `"subagent" if another agent started you. Leave it out if a user did.`},
		{name: "delegationDepth", kind: syntax.Number, doc: "How many delegations lie between you and the user. For a subagent the default is 1."},
		{name: "label", kind: syntax.String, doc: "For a subagent, the few words with which its parent described the task."},
		{name: "cwd", kind: syntax.String, doc: "Your absolute working directory."},
		{name: "agentPreset", kind: syntax.String, doc: "The id of your preset, if you have one."},
		{name: "parentSession", kind: syntax.String, doc: "The id of the session that started you, if you know it."},
		{name: "isSeeded", kind: syntax.Bool, doc: "Whether you inherited your parent's history."},
		projectRootArgument,
	}
	book := &verdictBook{}
	return toolSet{
		instructions: "Before you start work, call fetch_workspace_instructions with your cwd, and with origin and label if you are a subagent; follow the files that it returns.",
		tools: []*tool{
			{
				name: "decide_scope", arguments: facts, output: reflect.TypeFor[decided](), run: decideScope,
				description: "Tell whether an agent with these facts would receive the workspace instructions, and why. It records nothing.",
			},
			{
				name: "fetch_workspace_instructions", output: reflect.TypeFor[fetchedChain](), records: true,
				description: "Get the AGENTS.md files that apply to you, from the project's root down to your cwd. The project's scope rules may say that you need none.",
				arguments: append(slices.Clip(facts),
					argument{name: "sessionId", kind: syntax.String, doc: "Your own id, if you know it. It tells agents with the same facts apart in the log."}),
				run: func(c *call) (any, *failure) { return fetchChain(c, book) },
			},
			{
				name: "scope_verdicts", output: reflect.TypeFor[verdictList](), records: true, run: book.list,
				description: "List the latest verdicts of fetch_workspace_instructions, oldest first, with chain sizes and the counts per policy.",
				arguments: []argument{
					{name: "limit", kind: syntax.Number, doc: "The most verdicts to return; by default all that are stored."},
					{name: "reset", kind: syntax.Bool, doc: "Forget the verdicts and counts after this reply."},
					projectRootArgument,
				},
			},
		},
	}
}

// verdict is the policy that one agent gets.
type verdict struct {
	Agent  scope.Agent  `json:"agent"`
	Policy scope.Policy `json:"policy"`
	Rule   *int         `json:"rule"` // from 1; null for the default, and when no rule could be applied
	Reason string       `json:"reason,omitzero"`
	Why    string       `json:"why"`
}

type decided struct {
	ProjectRoot string `json:"projectRoot"`
	verdict
}

type fetchedChain struct {
	decided
	ChainBytes int         `json:"chainBytes"` // also for omit, as what it saves
	Files      []chainFile `json:"files"`
	Problems   []string    `json:"problems"`
}

type chainFile struct {
	Path    string `json:"path"`
	Content string `json:"content,omitzero"`
}

func (f fetchedChain) split() (string, any) {
	sections := make([]string, len(f.Files))
	f.Files = slices.Clone(f.Files)
	for i, file := range f.Files {
		sections[i], f.Files[i].Content = "Instructions from "+file.Path+":\n\n"+file.Content, ""
	}
	if len(sections) == 0 {
		return "No workspace instructions apply to you.", f
	}
	return strings.Join(sections, "\n\n"), f
}

func (c *call) agent() (scope.Agent, *failure) {
	for _, member := range c.arguments.Members {
		if len(member.Value.Text) > longestFact {
			return scope.Agent{}, invalidInput(issue{member.Key.Text, member.Key.Text + " is longer than " + source.Count(longestFact, "byte") + "."})
		}
	}
	agent, err := scope.ReadAgent(c.arguments)
	if err != nil {
		return agent, invalidInput(issue{"", "No agent has these facts: " + err.Error() + "."})
	}
	return agent, nil
}

// scopeConfig returns the project's rules, or says why none can be applied.
func scopeConfig(project catalog.Project) (config *scope.Config, fault string) {
	none := &scope.Config{MaxRecords: scope.DefaultMaxRecords}
	document := project.OwnScope()
	if document == nil {
		return none, "The project has no .compass/scope.yaml"
	}
	dir, name := filepath.Dir(document.Path), filepath.Base(document.Path)
	if !project.MayServe(project.FS.Stat(dir, name), name, dir) {
		return none, ".compass/" + name + " is a link to a file that may be private"
	}
	config, err := document.ActiveScope(0)
	switch {
	case err != nil:
		return none, ".compass/" + name + " " + err.Error()
	case config.Disabled:
		return none, ".compass/" + name + " is disabled"
	}
	return config, ""
}

// decide never withholds the chain on a doubt.
func decide(config *scope.Config, fault string, agent scope.Agent) verdict {
	found := config.List.Decide(agent)
	if found.Unknown {
		fault = "The verdict hangs on " + scope.RuleName(found.Rule) + ", which holds !!js or a fault (`packls check` shows faults)"
	}
	result := verdict{Agent: agent, Policy: found.Policy, Reason: source.Redact(found.Reason), Why: "No rule matches, so the default applies."}
	switch {
	case fault != "":
		result.Policy, result.Why = scope.Keep, fault+", so the agent keeps its chain."
	case found.Rule != scope.DefaultRule:
		result.Rule, result.Why = new(found.Rule+1), "The first to match is "+scope.RuleName(found.Rule)+"."
	}
	return result
}

func (c *call) projectAndAgent() (catalog.Project, scope.Agent, *failure) {
	agent, failed := c.agent()
	if failed != nil {
		return catalog.Project{}, agent, failed
	}
	project, failed := c.project()
	return project, agent, failed
}

func decideScope(c *call) (any, *failure) {
	project, agent, failed := c.projectAndAgent()
	if failed != nil {
		return nil, failed
	}
	config, fault := scopeConfig(project)
	return decided{project.Root, decide(config, fault, agent)}, nil
}

func fetchChain(c *call, book *verdictBook) (any, *failure) {
	project, agent, failed := c.projectAndAgent()
	if failed != nil {
		return nil, failed
	}
	dir := project.FS.Resolve(cmp.Or(agent.Cwd, project.Root))
	// One answer for all, so that nothing is learnt about folders outside the project.
	if agent.Cwd != "" && !filepath.IsAbs(agent.Cwd) || dir.Kind != source.Dir || !source.Within(dir.Real, project.Root) {
		return nil, invalidInput(issue{"cwd", "cwd must be a folder at or under the project root, but is " + source.Quote(agent.Cwd) + "."})
	}
	config, fault := scopeConfig(project)
	chain, problems := c.guardedChain(project, dir.Real)
	fit := chain.Fit(scope.ChainBudget)
	reply := fetchedChain{decided: decided{project.Root, decide(config, fault, agent)}, ChainBytes: fit.Bytes}
	book.record(c, project.Root, config.MaxRecords, record{reply.verdict, c.text("sessionId"), fit.Bytes, chain.Measure(fit).Chars})
	if reply.Policy == scope.Omit {
		return reply, nil
	}
	for i, file := range chain {
		kept, over := chain.Kept(fit, i), ", since the chain is over "+source.Count(scope.ChainBudget, "byte")+"."
		if i < fit.Dropped {
			problems = append(problems, file.Shown+" is left out"+over)
			continue
		}
		if content := file.Text.Content; source.EncodingProblem(content) != nil || source.LooksWide(content) {
			problems = append(problems, file.Shown+" is not saved as UTF-8, so some of its text is garbled.")
		}
		if reply.Files = append(reply.Files, chainFile{file.Shown, strings.TrimPrefix(kept, source.BOM)}); len(kept) < len(file.Text.Content) {
			problems = append(problems, file.Shown+" is cut after "+source.Count(len(kept), "byte")+over)
		}
	}
	reply.Problems = problems
	return reply, nil
}

func (c *call) guardedChain(project catalog.Project, cwd string) (chain scope.Chain, problems []string) {
	chain = scope.ReadGuardedChain(project.FS, project.Root, cwd, func(path string, target source.Target) (text *source.Text) {
		// A link to a neighbour, such as CLAUDE.md to AGENTS.md, is fine even in a dot folder.
		home := ""
		if filepath.Dir(target.Real) == filepath.Dir(path) {
			home = filepath.Dir(path)
		}
		fault := "it is a link to a file that may be private"
		if project.MayServe(target, filepath.Base(path), home) {
			text, fault = readChainFile(project.FS, target)
		}
		if fault != "" {
			problems = append(problems, source.Relative(project.Root, path)+" is left out, since "+fault+".")
		}
		return text
	})
	if c.GlobalInstructions {
		chain = chain.WithGlobal(project.FS)
	}
	return chain, problems
}

// readChainFile returns the text of a chain file, or says why one that exists cannot be served.
func readChainFile(fs source.FS, target source.Target) (*source.Text, string) {
	switch text, err := fs.Read(target, scope.MaxChainFile); {
	case err == nil, target.Kind == source.Missing, target.Kind == source.Dir:
		return text, ""
	case errors.Is(err, source.ErrTooLarge):
		return nil, "it has more than " + source.Count(scope.MaxChainFile, "byte")
	default:
		return nil, "it cannot be read (" + err.Error() + ")"
	}
}
