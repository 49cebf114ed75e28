package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog/convert"
	"github.com/packls/packls/catalog/hosts"
)

func exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export --to HOST",
		Short: "Write the packs as a host's own agent files",
		Long: `Write the packs of the nearest catalog as a host's own agent files and skills, and say what the host cannot express.
Only files that export wrote and nobody edited are replaced or removed; .compass/exports.json lists them.

Exit status: 1 if a file or pack was left out, or with --check if anything has drifted.`,
		Example: `  packls export --to copilot
  packls export --to claude --check`,
		Args: cobra.NoArgs,
	}
	to := choiceFlag(command, "to", "", "the host to write files for", hosts.IDs()...)
	dryRun := dryRunFlag(command)
	check := command.Flags().Bool("check", false, "write nothing, and fail if the files differ from the packs")
	force := command.Flags().Bool("force", false, "also replace files that were written or edited by hand")
	command.RunE = func(*cobra.Command, []string) error {
		if *to == "" {
			return errors.New("name a host with --to: " + strings.Join(hosts.IDs(), ", "))
		}
		job, err := newPlanJob(*dryRun || *check)
		if err != nil {
			return err
		}
		project, ok := job.nearestCatalog()
		if !ok {
			return errors.New("nothing to export: there is no .compass here or above\n`packls init` starts a catalog")
		}
		plan, err := convert.Export(project, hosts.ByID(*to), convert.Options{Force: *force, Progress: job.progress.show})
		if err != nil {
			return err
		}
		if len(plan.Steps) == 0 {
			return errors.New("nothing to export: the catalog has no pack\n`packls new NAME` starts one")
		}
		if err := job.run(plan, false); err != nil {
			return err
		}
		job.summarise(plan, "file")
		drifted := *check && plan.Count(convert.Create, convert.Update, convert.Remove) > 0
		if drifted {
			note("The files have drifted from the packs; run `packls export --to %s`.", *to)
		}
		if drifted || plan.Count(convert.Fail) > 0 {
			return exitFindings
		}
		return nil
	}
	return command
}
