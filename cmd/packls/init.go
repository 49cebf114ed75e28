package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog/convert"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

func initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init",
		Short: "Start a catalog here, and tell agents and hosts of it",
		Long: `Create .compass in this folder and add the bootstrap to AGENTS.md. With --host, also add the MCP
server to that host's project configuration. All else in those files stays, and a second run changes nothing.`,
		Example: `  packls init
  packls init --host claude --host codex`,
		Args: cobra.NoArgs,
	}
	ids := command.Flags().StringSlice("host", nil, "a host to set up: "+strings.Join(hosts.IDs(), ", "))
	_ = command.RegisterFlagCompletionFunc("host", cobra.FixedCompletions(hosts.IDs(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	dryRun := dryRunFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		var chosen []*hosts.Host
		for _, id := range *ids {
			host := hosts.ByID(id)
			if host == nil {
				return fmt.Errorf("there is no host %s; use one of %s", source.Quote(id), strings.Join(hosts.IDs(), ", "))
			}
			if !slices.Contains(chosen, host) {
				chosen = append(chosen, host)
			}
		}
		job, err := newPlanJob(*dryRun)
		if err != nil {
			return err
		}
		if err := job.runWhole(convert.Init(job.here, chosen)); err != nil {
			return err
		}
		if !*dryRun && len(job.here.Slots()) == 0 {
			note("Next: `packls new NAME` starts a pack, and `packls import .` makes packs of the agents that you have.")
		}
		return nil
	}
	return command
}
