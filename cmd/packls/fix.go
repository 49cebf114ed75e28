package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// fix applies the safe fixes, or prints them as a diff. A file that cannot be written does not stop the others.
func (c *check) fix(diffOnly bool) (failures error) {
	type change struct {
		ref           catalog.Ref
		before, after string
		fixes         int
	}
	fixes, written := 0, map[string]bool{}
	for _, change := range source.Map(c.refs, func(ref catalog.Ref) change {
		document := c.snapshot.Open(ref)
		after, fixes := c.runner.FixAll(c.snapshot, document)
		return change{ref, document.Content(), after, fixes}
	}) {
		real := c.snapshot.FS.RealPath(change.ref.Path)
		if change.before == change.after || written[real] {
			continue
		}
		var err error
		if diffOnly {
			err = printDiff(source.Relative(c.cwd, change.ref.Path), change.before, change.after)
		} else if current, readErr := os.ReadFile(real); readErr != nil || string(current) != change.before {
			err = fmt.Errorf("%s changed while it was being fixed, so it is not written", change.ref.Path)
		} else {
			err = source.WriteFile(c.snapshot.Home(change.ref), change.ref.Path, change.after)
		}
		if failures = errors.Join(failures, err); err == nil {
			fixes, written[real] = fixes+change.fixes, true
		}
	}
	if !diffOnly {
		note("Mended %s in %s.", source.Count(fixes, "finding"), source.Count(len(written), "file"))
	}
	return failures
}

func printDiff(path, before, after string) error {
	diff := udiff.Unified("a/"+path, "b/"+path, source.Redact(before), source.Redact(after))
	if diff != udiff.Unified("a/"+path, "b/"+path, before, after) {
		note("A secret in %s is masked, so its diff will not apply; use --fix.", path)
	}
	// Piped, the diff stays exact so that it applies.
	if isTerminal(os.Stdout) {
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(diff), "\n")
		for i, line := range lines {
			lines[i] = source.Printable(line)
		}
		diff = strings.Join(lines, "\n")
	}
	_, err := os.Stdout.WriteString(diff)
	return err
}
