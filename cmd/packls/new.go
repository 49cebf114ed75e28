package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog/convert"
)

func newCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "new NAME",
		Short: "Start a pack, or a skill of one",
		Long:  "Start the pack NAME in the nearest catalog, or with --skill a skill of that pack. Nothing that exists is replaced.",
		Example: `  packls new reviewer
  packls new reviewer --skill write-tests`,
		Args: func(_ *cobra.Command, names []string) error {
			if len(names) != 1 {
				return errors.New("name one pack, as in `packls new reviewer`")
			}
			return nil
		},
	}
	skill := command.Flags().String("skill", "", "the `name` of a skill to start in the pack")
	command.RunE = func(_ *cobra.Command, names []string) error {
		if command.Flags().Changed("skill") && *skill == "" {
			return errors.New("--skill needs a name")
		}
		job, err := newPlanJob(false)
		if err != nil {
			return err
		}
		project, hadCatalog := job.nearestCatalog()
		plan, err := convert.New(project, names[0], *skill)
		if err != nil {
			return err
		}
		if err := job.runWhole(plan); err != nil {
			return err
		}
		if !hadCatalog {
			note("%s", initAdvice)
		}
		return nil
	}
	return command
}
