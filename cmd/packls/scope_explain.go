package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

func scopeExplainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain FILE",
		Short: "Show the policy that one agent gets, why, and what omit would save",
		Long: `Show the policy that one agent gets, the rule that decides it, and why each earlier rule did not match.
With --cwd, also the chain of instruction files for that folder and its size.

Without flags the agent is top-level. An origin, a depth or a label makes it a subagent.`,
		Example: `  packls scope explain .compass/scope.yaml --origin subagent --cwd .
  packls scope explain cordis.patch.yml --label 'review the parser' --depth 2 --format json`,
	}
	var facts scope.Agent
	flags := command.Flags()
	flags.StringVar(&facts.Origin, "origin", "", `"subagent" for a delegated agent`)
	flags.Int64Var(&facts.Depth, "depth", 0, "the delegation depth: 0 at the top level, and 1 for a subagent unless given")
	flags.StringVar(&facts.Label, "label", "", "the words with which the parent described the task")
	flags.StringVar(&facts.Cwd, "cwd", "", "the agent's working directory")
	flags.StringVar(&facts.Preset, "preset", "", "the id of the agent's preset")
	flags.StringVar(&facts.ParentSession, "parent-session", "", "the id of the session that started the agent")
	flags.BoolVar(&facts.Seeded, "seeded", false, "the agent inherits its parent's history")
	row, format := rowFlag(command), choiceFlag(command, "format", "text", "output format", "text", "json")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one scope file, as in: packls scope explain .compass/scope.yaml --origin subagent")
		}
		cwd, err := workingDir()
		if err != nil {
			return err
		}
		if facts.Cwd != "" && !scope.IsAbsolute(facts.Cwd) {
			facts.Cwd = absolute(cwd, facts.Cwd)
		}
		agent, err := facts.Complete(flags.Changed("depth"))
		if err != nil {
			return err
		}
		file, err := openScope(cwd, args[0], *row)
		if err != nil {
			return err
		}
		if *format == "json" {
			return syntax.WriteJSON(os.Stdout, explain(file, agent))
		}
		return printLines(explain(file, agent).lines())
	}
	return command
}

// unknownPolicy stands for the policy of an agent that meets a faulty or !!js rule.
const unknownPolicy scope.Policy = "unknown"

type explanation struct {
	Agent  scope.Agent  `json:"agent"`
	Policy scope.Policy `json:"policy"`
	scopeRule
	Reason   string          `json:"reason,omitempty"`
	Disabled bool            `json:"disabled,omitempty"`
	Misses   []explainedMiss `json:"misses"`
	Chain    *explainedChain `json:"chain"` // null without a cwd that is a folder here
}

type explainedMiss struct {
	scopeRule
	Why string `json:"why"`
}

type explainedChain struct {
	scope.ChainSize
	Bootstrap string `json:"bootstrap,omitempty"` // the file that holds it
}

func explain(file *scopeArgument, agent scope.Agent) explanation {
	verdict := file.List.Decide(agent)
	result := explanation{
		Agent: agent, Policy: verdict.Policy, scopeRule: file.rule(verdict.Rule), Reason: source.Redact(verdict.Reason),
		Disabled: file.Disabled, Misses: []explainedMiss{}, Chain: explainChain(agent.Cwd),
	}
	if verdict.Unknown {
		result.Policy = unknownPolicy
	}
	for i, miss := range verdict.Misses {
		result.Misses = append(result.Misses, explainedMiss{file.rule(i), miss.Why})
	}
	return result
}

func explainChain(cwd string) *explainedChain {
	snapshot := catalog.NewSnapshot(source.Disk(nil), catalog.Options{})
	dir := snapshot.FS.Resolve(cwd)
	if !filepath.IsAbs(cwd) || dir.Kind != source.Dir {
		return nil
	}
	chain := snapshot.Project(dir.Real).Chain().WithGlobal(snapshot.FS)
	fit := chain.Fit(scope.ChainBudget)
	return &explainedChain{chain.Measure(fit), catalog.ChainBootstrap(chain, fit)}
}

func (e explanation) lines() []string {
	lines := []string{"Agent:  " + e.Agent.Describe()}
	switch {
	case e.Disabled:
		lines = append(lines, "Policy: keep, since the plugin's row is disabled")
	case e.Policy == unknownPolicy:
		lines = append(lines, "Policy: unknown, since "+e.String()+" could decide, and it holds !!js or a fault")
	default:
		lines = append(lines, "Policy: "+string(e.Policy)+", from "+e.String())
	}
	if e.Reason != "" {
		lines = append(lines, "Reason: "+strings.Join(strings.Fields(e.Reason), " "))
	}
	if len(e.Misses) > 0 {
		lines = append(lines, "", "Rules that did not match:")
	}
	for _, miss := range e.Misses {
		lines = append(lines, "  "+miss.String()+": "+miss.Why)
	}
	return append(append(lines, ""), e.chainLines()...)
}

func (e explanation) chainLines() []string {
	switch {
	case e.Agent.Cwd == "":
		return []string{"Give --cwd to see the chain and its size."}
	case e.Chain == nil:
		return []string{"The cwd is not a folder on this machine, so its chain is not shown."}
	case len(e.Chain.Files) == 0:
		return []string{"The chain is empty, so omit saves nothing."}
	}
	lines := []string{"Chain:"}
	for _, file := range e.Chain.Files {
		line := fmt.Sprintf("  %13s  %s", source.Count(file.Bytes, "byte"), file.Path)
		if file.Dropped {
			line += " (dropped: over the budget of " + source.Count(scope.ChainBudget, "byte") + ")"
		} else if file.KeptBytes < file.Bytes {
			line += " (cut to " + source.Count(file.KeptBytes, "byte") + ")"
		}
		lines = append(lines, line)
	}
	size := source.Count(e.Chain.Bytes, "byte") + " (" + source.Count(e.Chain.Chars, "character") + ") with the frame around the files."
	saving, loss := "omit would save this agent ", "It would also take away the bootstrap in %s, so this agent would not look for packs."
	if e.Policy == scope.Omit {
		saving, loss = "omit saves this agent ", "It also takes away the bootstrap in %s, so this agent will not look for packs."
	}
	if lines = append(lines, saving+size); e.Chain.Bootstrap != "" {
		lines = append(lines, fmt.Sprintf(loss, e.Chain.Bootstrap))
	}
	return lines
}
