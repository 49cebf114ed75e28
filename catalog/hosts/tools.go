package hosts

import (
	"slices"
	"strings"
)

// ability is one thing that an agent can do, with its tool in each host that has a list of them.
type ability struct {
	claude, copilot, gemini, opencode string

	aliases string // older and finer names, with spaces between them
	changes bool   // it can alter files
}

var abilities = []ability{
	{"Read", "read", "read_file", "read", "NotebookRead read_many_files readFile view search codebase", false}, // Copilot's search has also read files
	{"Write", "edit", "write_file", "edit", "createFile editFiles", true},
	{"Edit", "edit", "replace", "edit", "MultiEdit NotebookEdit editFiles", true},
	{"Bash", "execute", "run_shell_command", "bash", "shell powershell runCommands runInTerminal terminalCommand", true},
	{"Grep", "search", "grep_search", "grep", "codebase textSearch search_file_content", false},
	{"Glob", "search", "glob", "glob", "codebase fileSearch", false},
	{"Glob", "search", "list_directory", "list", "LS listDirectory", false},
	{"WebFetch", "web", "web_fetch", "webfetch", "fetch", false},
	{"WebSearch", "web", "google_web_search", "websearch", "", false},
	{"Agent", "agent", "", "task", "Task runSubagent custom-agent", true},
	{"TodoWrite", "todo", "write_todos", "todowrite", "todos", false},
	{"Skill", "", "activate_skill", "skill", "", false},
	{"AskUserQuestion", "", "ask_user", "question", "askQuestions", false},
	{"LSP", "", "", "lsp", "", false},
}

func (a ability) in(host *Host) string {
	return map[*Host]string{Claude: a.claude, Copilot: a.copilot, Gemini: a.gemini, OpenCode: a.opencode}[host]
}

// copilotSets hold built-in tools, as in edit/editFiles. Any other name before a slash is an MCP server.
var copilotSets = []string{"read", "edit", "search", "execute", "web", "agent", "vscode", "runCommands", "runTasks", "runNotebooks", "browser"}

// abilitiesOf returns what a tool of any host can do. Case counts first, as Copilot's "edit" does more than Claude's "Edit".
func abilitiesOf(tool string) (found []ability) {
	tool, _, _ = strings.Cut(tool, "(")
	if set, member, ok := strings.Cut(tool, "/"); ok && slices.Contains(copilotSets, set) {
		tool = member
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, a := range abilities {
			names := append(strings.Fields(a.aliases), a.claude, a.copilot, a.gemini, a.opencode)
			if slices.ContainsFunc(names, func(name string) bool { return name != "" && same(name, tool) }) {
				found = append(found, a)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// Translate returns the host's names for a tool of any host, or nothing if it has no such tool.
func (h *Host) Translate(tool string) (names []string) {
	bare, _, _ := strings.Cut(tool, "(")
	if h == Claude && slices.Contains(h.Tools, bare) || h != OpenCode && slices.Contains(h.Tools, tool) {
		return []string{tool}
	}
	for _, a := range abilitiesOf(tool) {
		if name := a.in(h); name != "" {
			names = append(names, name)
		}
	}
	server, member, isMCP := splitMCPTool(tool)
	switch {
	case names != nil || !isMCP:
		return names
	case h == Claude:
		return []string{strings.TrimSuffix("mcp__"+server+"__"+member, "__*")}
	case h == Copilot:
		return []string{server + "/" + member}
	case h == Gemini && strings.Trim(strings.ToLower(server+member), "abcdefghijklmnopqrstuvwxyz0123456789_-*") == "":
		return []string{"mcp_" + server + "_" + member}
	}
	return nil
}

func splitMCPTool(tool string) (server, member string, ok bool) {
	if rest, found := strings.CutPrefix(tool, "mcp__"); found {
		server, member, _ = strings.Cut(rest, "__")
	} else if rest, found := strings.CutPrefix(tool, "mcp_"); found {
		server, member, _ = strings.Cut(rest, "_")
	} else if server, member, found = strings.Cut(tool, "/"); !found || slices.Contains(copilotSets, server) {
		return "", "", false
	}
	if member == "" {
		member = "*"
	}
	return server, member, server != "" && !strings.ContainsAny(server+member, " ,\n") && server != "*"
}

// SwitchableTools returns those of the host's tools that have a counterpart in others.
func (h *Host) SwitchableTools() (tools []string) {
	for _, a := range abilities {
		if name := a.in(h); name != "" && !slices.Contains(tools, name) {
			tools = append(tools, name)
		}
	}
	return tools
}

// OnlyReads reports whether a tool of any host is known to change nothing.
func OnlyReads(tool string) bool {
	found := abilitiesOf(tool)
	return found != nil && !slices.ContainsFunc(found, func(a ability) bool { return a.changes })
}
