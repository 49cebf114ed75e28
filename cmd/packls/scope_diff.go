package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/packls/packls/analysis/reach"
	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

func scopeDiffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show example agents whose policy differs between two scope files",
		Long: `Show one example agent for each pair of an old and a new rule that give it different policies.
Either file can be - for standard input.

Exit status: 0 every agent keeps its policy, 1 some do not, 2 neither could be proved.`,
		Example: "  git show main:.compass/scope.yaml | packls scope diff - .compass/scope.yaml",
	}
	limit := command.Flags().Uint16("limit", 50, "the most examples to show")
	row, format := rowFlag(command), choiceFlag(command, "format", "text", "output format", "text", "json")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 2 || args[0] == "-" && args[1] == "-" {
			return errors.New("name two scope files, the old and the new; one of them can be -")
		}
		cwd, err := workingDir()
		if err != nil {
			return err
		}
		before, err := openScope(cwd, args[0], *row)
		if err != nil {
			return err
		}
		after, err := openScope(cwd, args[1], *row)
		if err != nil {
			return err
		}
		result := compareScopes(before, after, int(*limit))
		if *format == "json" {
			err = syntax.WriteJSON(os.Stdout, result)
		} else {
			err = printLines(result.lines())
		}
		switch {
		case err != nil:
			return err
		case len(result.Changes) > 0 || result.More:
			return exitFindings
		case result.Unknown || result.TooComplex:
			return exitFailure
		}
		return nil
	}
	return command
}

type scopeDifference struct {
	Changes    []scopeChange `json:"changes"`
	More       bool          `json:"more"`
	Unknown    bool          `json:"unknown"`
	TooComplex bool          `json:"tooComplex"`
}

type scopeChange struct {
	Agent  scope.Agent `json:"agent"`
	Old    scopeSide   `json:"old"`
	New    scopeSide   `json:"new"`
	Unsure bool        `json:"unsure,omitempty"`
}

type scopeSide struct {
	Policy scope.Policy `json:"policy"`
	scopeRule
}

func compareScopes(before, after *scopeArgument, limit int) scopeDifference {
	var found reach.Difference
	if !before.SaysTheSame(after.Config) {
		found = reach.Diff(before.List, after.List, limit)
	}
	result := scopeDifference{[]scopeChange{}, found.More, found.Unknown, found.TooComplex}
	for _, change := range found.Changes {
		result.Changes = append(result.Changes, scopeChange{
			change.Agent, scopeSide{change.OldPolicy, before.rule(change.OldRule)}, scopeSide{change.NewPolicy, after.rule(change.NewRule)}, change.Unsure,
		})
	}
	return result
}

func (d scopeDifference) lines() (lines []string) {
	for _, change := range d.Changes {
		lines = append(lines,
			fmt.Sprintf("%s -> %s: %s", change.Old.Policy, change.New.Policy, change.Agent.Describe()),
			fmt.Sprintf("  was decided by %s, now by %s", change.Old.scopeRule, change.New.scopeRule))
		if change.Unsure {
			lines = append(lines, "  unless a rule with !!js or a fault takes it first")
		}
		lines = append(lines, "  to explain it: "+change.Agent.Flags(), "")
	}
	switch {
	case d.More:
		lines = append(lines, "There are more changes than the "+source.Number(len(d.Changes))+" shown; --limit shows them.")
	case len(d.Changes) > 0:
		lines = append(lines, source.Count(len(d.Changes), "change")+" of policy.")
	case d.Unknown || d.TooComplex:
		lines = append(lines, "No change was found, but that is no proof.")
	default:
		lines = append(lines, "Every agent keeps its policy.")
	}
	if d.Unknown {
		lines = append(lines, "Some agents reach a rule with !!js or a fault, and cannot be compared.")
	}
	if d.TooComplex {
		lines = append(lines, "The work budget ran out, so changes may be missing.")
	}
	return lines
}
