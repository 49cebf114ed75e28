package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

func scopeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "scope",
		Short: "Explain an agent's scope verdict, or compare two scope files",
		Args:  cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("%s is no scope command: use explain or diff", source.Quote(args[0]))
			}
			return command.Help()
		},
	}
	command.AddCommand(scopeExplainCommand(), scopeDiffCommand())
	return command
}

func rowFlag(command *cobra.Command) *int {
	return command.Flags().Int("row", 0, "which of the plugin's rows decides, from 1, in a harness file that has several")
}

// scopeArgument is a scope file that a command line names.
type scopeArgument struct {
	document *catalog.Document
	*scope.Config
}

// openScope reads a scope file, or standard input for "-".
func openScope(cwd, name string, row int) (*scopeArgument, error) {
	fs, path := source.Disk(nil), absolute(cwd, name)
	if name == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, source.MaxFileSize+1))
		if err != nil {
			return nil, fmt.Errorf("cannot read standard input: %w", err)
		}
		name, fs = "stdin", fs.Fork(path, source.NewText(string(text)))
	}
	switch fs.Resolve(path).Kind {
	case source.Missing:
		return nil, fmt.Errorf("%s does not exist", name)
	case source.Dir:
		return nil, fmt.Errorf("%s is a folder; name a scope file, such as .compass/scope.yaml", name)
	case source.Special, source.Broken:
		return nil, fmt.Errorf("%s is not a regular file; give - to read a pipe on standard input", name)
	}
	document := catalog.NewSnapshot(fs, catalog.Options{}).Project(cwd).OpenScope(path)
	config, err := document.ActiveScope(row)
	switch {
	case errors.Is(err, scope.ErrSeveralRows):
		return nil, fmt.Errorf("%s %w; choose one with --row", name, err)
	case err != nil:
		return nil, fmt.Errorf("%s %w", name, err)
	case document.Value().Is(syntax.String):
		return nil, fmt.Errorf("%s holds text, not scope rules", name)
	}
	if len(document.Problems) > 0 {
		first := document.Problems[0]
		note("%s:%d: %s", name, document.Line(first.Span.Start), first.Statement())
	}
	return &scopeArgument{document, config}, nil
}

// scopeRule is a rule, or the default, as the JSON output names it.
type scopeRule struct {
	Rule *int `json:"rule"` // from 1; null for the default
	Line int  `json:"line,omitempty"`
}

func (a *scopeArgument) rule(index int) (rule scopeRule) {
	if index != scope.DefaultRule {
		rule.Rule = new(index + 1)
	}
	if node := a.RuleNode(index); node != nil {
		rule.Line = a.document.Line(node.Span.Start)
	}
	return rule
}

func (r scopeRule) String() string {
	name := scope.RuleName(scope.DefaultRule)
	if r.Rule != nil {
		name = scope.RuleName(*r.Rule - 1)
	}
	if r.Line == 0 {
		return name
	}
	return fmt.Sprintf("%s (line %d)", name, r.Line)
}

// printLines writes results that may hold text from users' files.
func printLines(lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Println(source.Printable(source.Redact(line))); err != nil {
			return err
		}
	}
	return nil
}
