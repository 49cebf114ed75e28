package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/mcp"
)

// strictFlag refuses what the Compass server refuses: a repeat, an empty value, and another flag in place of a value.
type strictFlag struct {
	name, value, kind string
	allowed           []string // of each part between commas, if not nil
	given             bool
}

func (f *strictFlag) String() string { return f.value }
func (f *strictFlag) Type() string   { return f.kind }

func (f *strictFlag) Set(value string) error {
	parts := []string{value}
	if f.kind == "sets" {
		parts = strings.Split(value, ",")
	}
	switch {
	case f.given && !slices.Contains(os.Args, cobra.ShellCompRequestCmd): // completion parses twice
		return errors.New("it is given twice")
	case value == "" || strings.HasPrefix(value, "--") && !slices.Contains(os.Args, "--"+f.name+"="+value):
		return errors.New("it needs a value")
	case f.allowed != nil && slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(f.allowed, part) }):
		return fmt.Errorf("use %s", strings.Join(f.allowed, ", "))
	}
	f.value, f.given = value, true
	return nil
}

func mcpCommand() *cobra.Command {
	const usage = "Usage: packls mcp [--project-root PATH] [--log-level LEVEL] [--tools SETS] [--follow-links] [--global-instructions]"
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the catalog over MCP on standard input and output",
		Long: `Serve the catalog over MCP on standard input and output. An agent's host starts this.
It is a drop-in for the Compass server. Logs go to standard error, one JSON object a line.`,
		Example: "  packls mcp --project-root .\n  packls mcp --tools compass,scope,authoring",
		Version: version,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 0 || command.ArgsLenAtDash() >= 0 {
				return fmt.Errorf("mcp takes no arguments but flags\n%s", usage)
			}
			return nil
		},
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fmt.Errorf("%w\n%s", err, usage) })
	add := func(flag *strictFlag, usage string) *strictFlag {
		command.Flags().Var(flag, flag.name, usage)
		if flag.allowed != nil {
			_ = command.RegisterFlagCompletionFunc(flag.name, cobra.FixedCompletions(flag.allowed, cobra.ShellCompDirectiveNoFileComp))
		}
		return flag
	}
	root := add(&strictFlag{name: "project-root", kind: "path"}, "the project for calls that name none")
	level := add(&strictFlag{name: "log-level", kind: "level", value: "info", allowed: []string{"debug", "info", "warn", "error"}}, "debug, info, warn or error")
	tools := add(&strictFlag{name: "tools", kind: "sets", value: mcp.ToolSets[0], allowed: mcp.ToolSets}, "any of "+strings.Join(mcp.ToolSets, ","))
	options := mcp.Options{Version: version}
	command.Flags().BoolVar(&options.FollowLinks, "follow-links", false, "serve linked files wherever they lie; only for projects that you trust")
	command.Flags().BoolVar(&options.GlobalInstructions, "global-instructions", false, "with the scope tools, also serve your global AGENTS.md")

	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Log, options.Tools = jsonLog(level.value), strings.Split(tools.value, ",")
		if root.given {
			if options.ProjectRoot = realDirectory(root.value); options.ProjectRoot == "" {
				options.Log.Error("the project root is not an accessible directory", "projectRoot", root.value)
				return exitStatus(1) // as the Compass server does
			}
		}
		if err := mcp.Serve(command.Context(), os.Stdin, os.Stdout, options); err != nil {
			options.Log.Error("the connection failed", "cause", err)
			return exitStatus(1)
		}
		return nil
	}
	return command
}

func jsonLog(level string) *slog.Logger {
	var threshold slog.Level
	_ = threshold.UnmarshalText([]byte(level)) // the flag allows only valid levels
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: threshold, ReplaceAttr: func(_ []string, attribute slog.Attr) slog.Attr {
		if attribute.Key == slog.LevelKey {
			return slog.String(slog.LevelKey, strings.ToLower(attribute.Value.String()))
		}
		return attribute
	}}))
}

// realDirectory returns "" for a path that leads to no directory.
func realDirectory(path string) string {
	path, err := filepath.Abs(path)
	if target := source.Disk(nil).Resolve(path); err == nil && target.Kind == source.Dir {
		return target.Real
	}
	return ""
}
