package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/convert"
	"github.com/packls/packls/catalog/source"
)

const initAdvice = "Run `packls init` to tell agents of the catalog."

func dryRunFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("dry-run", false, "show the plan, and write nothing")
}

// planJob carries out and reports the plan of a command that writes files.
type planJob struct {
	here     catalog.Project // at the working directory
	dryRun   bool
	progress *progressLine
}

func newPlanJob(dryRun bool) (*planJob, error) {
	cwd, err := workingDir()
	job := &planJob{catalog.NewSnapshot(source.Disk(nil), catalog.Options{}).Project(cwd), dryRun, &progressLine{}}
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		job.progress.terminal = os.Stderr
	}
	return job, err
}

// nearestCatalog returns the project whose catalog is here or above, within the repository, or else that of the working directory.
func (j *planJob) nearestCatalog() (catalog.Project, bool) {
	for project := j.here; ; project = project.Project(filepath.Dir(project.Root)) {
		if project.HasCatalog() {
			return project, true
		}
		if project.Root == filepath.Dir(project.Root) || project.FS.Stat(project.Root, ".git").Kind != source.Missing {
			return j.here, false
		}
	}
}

// run applies a plan and prints its steps. Those that change nothing show only if all are asked for.
func (j *planJob) run(plan *convert.Plan, all bool) (err error) {
	if !j.dryRun {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		err = plan.Apply(ctx, j.progress.show)
		stop()
	}
	j.progress.clear()
	var out, failures strings.Builder
	for _, step := range plan.Steps {
		path := source.Printable(source.Relative(j.here.Root, step.Path))
		switch {
		case step.Action == convert.Fail:
			fmt.Fprintf(&failures, "packls: %s: %s\n", path, source.Printable(step.Detail))
		case step.Action != convert.Unchanged || all:
			fmt.Fprintf(&out, "%-6s %s", step.Action, path)
			if step.Detail != "" {
				fmt.Fprintf(&out, " (%s)", source.Printable(step.Detail))
			}
			for _, text := range step.Notes {
				out.WriteString("\n       - " + source.Printable(text))
			}
			out.WriteString("\n")
		}
	}
	fmt.Print(out.String())
	fmt.Fprint(os.Stderr, failures.String())
	return err
}

// runWhole is [planJob.run] for a plan that has not done its job unless every step succeeds.
func (j *planJob) runWhole(plan *convert.Plan) error {
	err := j.run(plan, true)
	if err == nil && plan.Count(convert.Fail) > 0 {
		return exitFailure
	}
	return err
}

// summarise counts the steps of a plan, each of which concerns one noun.
func (j *planJob) summarise(plan *convert.Plan, noun string) {
	var parts []string
	for _, kind := range []struct {
		action        convert.Action
		done, planned string
	}{
		{convert.Create, "created", "to create"}, {convert.Update, "updated", "to update"}, {convert.Remove, "removed", "to remove"},
		{convert.Unchanged, "unchanged", "unchanged"}, {convert.Skip, "skipped", "skipped"}, {convert.Fail, "failed", "failed"},
	} {
		count, verb := plan.Count(kind.action), kind.done
		if j.dryRun {
			verb = kind.planned
		}
		switch {
		case count == 0:
		case parts == nil && kind.action != convert.Skip && kind.action != convert.Fail:
			parts = append(parts, source.Count(count, noun)+" "+verb)
		default:
			parts = append(parts, source.Number(count)+" "+verb)
		}
	}
	if j.dryRun {
		parts[len(parts)-1] += "; nothing was written"
	}
	fmt.Println(strings.Join(parts, ", ") + ".")
}

// progressLine is one line of a terminal that is written over.
type progressLine struct {
	terminal io.Writer // nil if there is none
	shown    bool
}

func (p *progressLine) show(phase string, done, total int) {
	const step = 25 // also keeps short runs quiet
	if p.terminal != nil && done > 0 && done%step == 0 {
		_, _ = fmt.Fprintf(p.terminal, "\r%s %s of %s\x1b[K", phase, source.Number(done), source.Number(total))
		p.shown = true
	}
}

func (p *progressLine) clear() {
	if p.shown {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K")
	}
}
