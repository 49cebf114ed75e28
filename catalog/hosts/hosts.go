// Package hosts describes the coding tools that run agents: their agent files and their tools.
package hosts

import (
	"slices"

	"github.com/packls/packls/catalog/fields"
)

// Host is a coding tool.
type Host struct {
	ID     string // as in `packls export --to`
	Title  string
	Tools  []string      // the built-in ones
	Fields *fields.Field // of the frontmatter of its agent files
}

// All lists the hosts.
var All = []*Host{
	{ID: "claude", Title: "Claude Code", Tools: []string{
		"Read", "Write", "Edit", "Bash", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "Task", "Skill", "LSP", "AskUserQuestion",
		"NotebookEdit", "TodoWrite", "ToolSearch", "EnterPlanMode", "ExitPlanMode", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList",
		"TaskOutput", "TaskStop", "ListMcpResourcesTool", "ReadMcpResourceTool"}},
	{ID: "copilot", Title: "GitHub Copilot", Tools: []string{"execute", "read", "edit", "search", "agent", "web", "todo", "todos", "shell"}},
	{ID: "gemini", Title: "Gemini CLI", Tools: []string{
		"read_file", "read_many_files", "write_file", "replace", "glob", "grep_search", "list_directory", "run_shell_command", "web_fetch",
		"google_web_search", "write_todos", "save_memory", "activate_skill", "ask_user", "get_internal_docs", "enter_plan_mode",
		"exit_plan_mode", "update_topic"}},
}

// KnownTools returns the tool names that a file may use: those of its host, or of every host if it has none.
func KnownTools(host *Host) []string {
	if host != nil {
		return slices.Clip(host.Tools)
	}
	var tools []string
	for _, host := range All {
		tools = append(tools, host.Tools...)
	}
	return tools
}
