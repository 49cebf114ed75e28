// Package convert starts catalogs, and moves agents between hosts' own files
// and packs. Each job is planned without writing, so it can be shown first.
package convert

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// Action is what a step does.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Remove    Action = "remove"
	Unchanged Action = "unchanged"
	Skip      Action = "skip" // nothing is wrong, but the user may have expected more
	Fail      Action = "fail"
)

// Step is the work on one file or pack.
type Step struct {
	Action Action
	Path   string   // absolute
	Detail string   // where it comes from, or why it is skipped or fails
	Notes  []string // what did not fit

	edits     []edit
	newFolder bool   // Path is a folder that appears with all its edits or not at all
	done      func() // called once the step has succeeded
}

// file is what is copied or written.
type file struct {
	content    string
	executable bool
}

type edit struct {
	file
	path   string // from the step's Path; empty for that itself
	remove bool
}

// Progress is told of a job's phase and how far that has come.
type Progress func(phase string, done, total int)

// Options steer an import or export.
type Options struct {
	Force    bool // replace what the user wrote
	Progress Progress
}

func (p Progress) tell(phase string, done, total int) {
	if p != nil {
		p(phase, done, total)
	}
}

// Plan is a list of steps, of which one may fail without harm to the others.
type Plan struct {
	Steps []*Step

	home   string // nothing is written outside this real folder
	finish func() error
}

func newPlan(project catalog.Project) *Plan { return &Plan{home: project.RepositoryRoot()} }

func (p *Plan) add(action Action, path, detail string, edits ...edit) *Step {
	step := &Step{Action: action, Path: path, Detail: detail, edits: edits}
	p.Steps = append(p.Steps, step)
	return step
}

// refuseEscapes fails the steps that a link would lead out of the project, so that a dry run shows them too.
func (p *Plan) refuseEscapes(files source.FS) *Plan {
	for _, step := range p.Steps {
		if (step.Action == Create || step.Action == Update) && !source.Within(files.RealPath(step.Path), p.home) {
			*step = Step{Action: Fail, Path: step.Path, Detail: "it leads outside the project, so it is not written"}
		}
	}
	return p
}

// Count returns the number of steps with one of the actions.
func (p *Plan) Count(actions ...Action) (count int) {
	for _, step := range p.Steps {
		for _, action := range actions {
			if step.Action == action {
				count++
			}
		}
	}
	return count
}

// Apply carries out the steps, and marks those that fail. Once ctx ends it stops between two steps.
func (p *Plan) Apply(ctx context.Context, progress Progress) (err error) {
	for i, step := range p.Steps {
		if ctx.Err() != nil {
			p.Steps, err = p.Steps[:i], errors.New("interrupted; what was written is whole, and another run does the rest")
			break
		}
		progress.tell("Writing", i, len(p.Steps))
		if failure := p.apply(step); failure != nil {
			step.Action, step.Detail, step.Notes = Fail, failure.Error(), nil
		} else if step.done != nil {
			step.done()
		}
	}
	if p.finish != nil {
		err = errors.Join(err, p.finish())
	}
	return err
}

func (p *Plan) apply(step *Step) error {
	if step.newFolder {
		return p.createFolder(step)
	}
	for _, edit := range step.edits {
		if err := p.applyEdit(filepath.Join(step.Path, edit.path), edit); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) applyEdit(path string, edit edit) error {
	if edit.remove {
		dir, err := p.realParent(path)
		if err != nil {
			return err
		}
		if err := os.Remove(source.Join(dir, filepath.Base(path))); err != nil {
			return fmt.Errorf("cannot remove %s: %w", path, source.Cause(err))
		}
		for dir != p.home && filepath.Base(dir) != "agents" && os.Remove(dir) == nil { // only empty folders go
			dir = filepath.Dir(dir)
		}
		return nil
	}
	if err := source.WriteFile(p.home, path, edit.content); err != nil || !edit.executable {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()|info.Mode()&0o444>>2)
}

func (p *Plan) realParent(path string) (string, error) {
	dir := source.Disk(nil).RealPath(filepath.Dir(path))
	if !source.Within(dir, p.home) {
		return "", fmt.Errorf("%s leads outside %s, so it is not written", path, p.home)
	}
	return dir, nil
}

// createFolder fills a dot folder, which no reader of catalogs looks at, and then renames it.
func (p *Plan) createFolder(step *Step) error {
	parent, err := p.realParent(step.Path)
	if err != nil {
		return err
	}
	name := filepath.Base(step.Path)
	staging := source.Join(parent, ".packls-new-"+name)
	err = os.RemoveAll(staging) // of a run that was killed
	for _, edit := range step.edits {
		if err == nil {
			err = createFile(filepath.Join(staging, edit.path), edit.file)
		}
	}
	if err == nil {
		err = os.Rename(staging, source.Join(parent, name))
	}
	if err != nil {
		_ = os.RemoveAll(staging)
		return fmt.Errorf("cannot write it: %w", source.Cause(err))
	}
	return nil
}

func createFile(path string, file file) error {
	mode := fs.FileMode(0o666)
	if file.executable {
		mode = 0o777
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(file.content), mode)
}
