package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog/convert"
)

func importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import PATH...",
		Short: "Make packs in ./.compass of hosts' own agent files",
		Long: `Make packs in ./.compass of the agent files of Claude Code (plugins too), Copilot, Codex, Cursor, OpenCode and
Gemini CLI in the given folders or files. What a pack has no field for is kept in its origin.json.
The sources stay as they are, and another run brings over only what changed in them.

Exit status: 1 if some files could not be imported, 2 if none could.`,
		Example: `  packls import . --dry-run
  packls import .claude/agents ../team-plugins`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name the folders or files to import, as in `packls import .`")
			}
			return nil
		},
	}
	dryRun := dryRunFlag(command)
	force := command.Flags().Bool("force", false, "also replace what you edited in packs that were imported before, and import edited exports")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		job, err := newPlanJob(*dryRun)
		if err != nil {
			return err
		}
		var paths []string
		for _, argument := range arguments {
			paths = append(paths, absolute(job.here.Root, argument))
		}
		hadCatalog := job.here.HasCatalog()
		plan, err := convert.Import(job.here, paths, convert.Options{Force: *force, Progress: job.progress.show})
		if err != nil {
			return err
		}
		if err := job.run(plan, false); err != nil {
			return err
		}
		imported, failed := plan.Count(convert.Create, convert.Update, convert.Unchanged), plan.Count(convert.Fail)
		if imported+failed == 0 {
			return fmt.Errorf("nothing to import: no agent file in %s", strings.Join(arguments, ", "))
		}
		job.summarise(plan, "pack")
		if imported > 0 && !hadCatalog && !*dryRun {
			note("%s", initAdvice)
		}
		switch {
		case imported == 0:
			return exitFailure
		case failed > 0:
			return exitFindings
		}
		return nil
	}
	return command
}
