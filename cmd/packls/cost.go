package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/analysis/cost"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

func costCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cost [PATH]",
		Short: "Estimate the tokens of each loading phase",
		Long: `Estimate the tokens that the project at PATH (default: this folder) puts into an agent's context.
Counts use OpenAI's o200k vocabulary, so for other models they are estimates.`,
		Example: "  packls cost\n  packls cost --format json apps/web",
		Args:    cobra.MaximumNArgs(1),
	}
	format := choiceFlag(command, "format", "text", "output format", "text", "json")
	command.RunE = func(_ *cobra.Command, args []string) error {
		cwd, err := workingDir()
		if err != nil {
			return err
		}
		path := append(args, ".")[0]
		snapshot := catalog.NewSnapshot(source.Disk(nil), catalog.Options{})
		target := snapshot.FS.Resolve(absolute(cwd, path))
		if target.Real == "" {
			return fmt.Errorf("%s does not exist", path)
		} else if target.Kind != source.Dir {
			target.Real = filepath.Dir(target.Real)
		}
		project := snapshot.ProjectAt(target.Real)
		if len(project.Index().Catalogs) == 0 {
			return fmt.Errorf("no readable %s at or above %s\n`packls init` starts a catalog", catalog.DirName, path)
		}
		if *format == "json" {
			return syntax.WriteJSON(os.Stdout, cost.OfProject(project))
		}
		_, err = fmt.Print(costText(cost.OfProject(project)))
		return err
	}
	return command
}

func costText(costs cost.Project) string {
	const largest = 5
	loadedBy := map[string]string{
		"chain": "every agent, unless a scope rule omits it", "listing": "each agent that chooses a pack",
		"fetch": "one pack by the agent that does the work", "skill": "one skill at a time, on demand",
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%-8s %9s  %s\n", "Phase", "Tokens", "Loaded by")
	for _, phase := range costs.Phases {
		fmt.Fprintf(&out, "%-8s %9s  %s\n", phase.Name, source.Number(phase.Tokens), loadedBy[phase.Name])
		for _, entry := range phase.Entries[:min(len(phase.Entries), largest)] {
			fmt.Fprintf(&out, "%18s    %s\n", source.Number(entry.Tokens), source.Printable(entry.Name))
		}
		if rest := len(phase.Entries) - largest; rest > 0 {
			fmt.Fprintf(&out, "%18s    and %s smaller\n", "", source.Number(rest))
		}
	}
	fmt.Fprintf(&out, "\nLoading everything takes about %s. The chain, the listing and the median pack take %s",
		source.Count(costs.Everything, "token"), source.Number(costs.Typical))
	if saved := costs.Everything - costs.Typical; saved > 0 {
		fmt.Fprintf(&out, ", a saving of %s (%d%%).\n", source.Number(saved), saved*100/costs.Everything)
	} else {
		out.WriteString(", so there is no saving yet.\n")
	}
	if len(costs.Skipped) > 0 {
		fmt.Fprintf(&out, "Not counted: %s that cannot be fetched; `packls check` says why.\n", source.Count(len(costs.Skipped), "pack"))
	}
	return out.String()
}
