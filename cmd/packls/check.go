package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/analysis/report"
	"github.com/packls/packls/analysis/rules"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report mistakes in packs, skills, agent files and scope rules",
		Long: `Report mistakes in the given folders or files (default: this folder).
A file is checked with its whole project as context.`,
		Example: `  packls check
  packls check .compass/reviewer/agent.json
  packls check --format github --fail-on warning
  packls check --diff`,
	}
	format := choiceFlag(command, "format", "text", "output format", "text", "json", "sarif", "github")
	failOn := choiceFlag(command, "fail-on", "error", "the least severity that gives exit status 1", "error", "warning", "never")
	fix := command.Flags().Bool("fix", false, "apply the safe fixes, then report what is left")
	diff := command.Flags().Bool("diff", false, "print what --fix would change, and write nothing")
	command.RunE = func(_ *cobra.Command, paths []string) error {
		if *diff && *format != "text" {
			return errors.New("--diff prints a diff, so it cannot be combined with --format " + *format)
		}
		job, err := newCheck(paths)
		if err != nil {
			return err
		}
		var unwritten error
		if *diff || *fix {
			if unwritten = job.fix(*diff); !*diff {
				if job, err = newCheck(paths); err != nil {
					return err
				}
			}
		}
		outcome := report.Report{Base: job.cwd, Files: len(job.refs), Findings: job.runner.CheckAll(job.snapshot, job.refs)}
		switch {
		case *diff:
			note("%s", outcome.Summary())
		case *format == "json":
			err = outcome.JSON(os.Stdout)
		case *format == "sarif":
			err = outcome.SARIF(os.Stdout, version, rules.All())
		case *format == "github":
			err = outcome.GitHub(os.Stdout)
			note("%s", outcome.Summary())
		default:
			err = outcome.Text(os.Stdout, useColour())
		}
		fails := func(finding analysis.Finding) bool { return finding.Severity.Rank() <= source.Severity(*failOn).Rank() }
		if err = errors.Join(unwritten, err); err == nil && slices.ContainsFunc(outcome.Findings, fails) {
			return exitFindings
		}
		return err
	}
	return command
}

// check is the files that a command line asks about.
type check struct {
	cwd      string
	runner   *analysis.Runner
	snapshot catalog.Snapshot
	refs     []catalog.Ref
}

func newCheck(paths []string) (*check, error) {
	cwd, err := workingDir()
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	job := &check{cwd: cwd, runner: analysis.NewRunner(rules.All())}
	job.snapshot = catalog.NewSnapshot(source.Disk(nil), job.runner.Options())
	var files []string
	for _, path := range paths {
		switch target := job.snapshot.FS.Resolve(absolute(cwd, path)); target.Kind {
		case source.Missing:
			return nil, fmt.Errorf("%s does not exist", source.Printable(path))
		case source.Dir:
			job.snapshot.Folders = append(job.snapshot.Folders, target.Real)
		default:
			files = append(files, absolute(cwd, path))
		}
	}
	job.snapshot = job.snapshot.From(cwd)
	job.refs = slices.Clone(job.snapshot.Files())
	for _, file := range files {
		if ref, ok := job.snapshot.Locate(file); ok {
			job.refs = append(job.refs, ref)
		}
	}
	job.refs = catalog.SortRefs(job.refs)
	if len(job.refs) == 0 && !job.snapshot.HasCatalogInFolders() {
		return nil, fmt.Errorf("nothing to check in %s: no pack, skill, agent file or scope file\n`packls init` starts a catalog", source.Printable(strings.Join(paths, ", ")))
	}
	return job, nil
}
