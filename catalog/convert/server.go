package convert

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// serverName is both the key of our MCP entry and its command.
const serverName = "packls"

func configFile(project catalog.Project, host *hosts.Host) string {
	exists := func(name string) bool {
		return project.FS.Resolve(filepath.Join(project.Root, name)).Kind != source.Missing
	}
	return host.MCP.Files[max(slices.IndexFunc(host.MCP.Files, exists), 0)]
}

// addServer returns a host's configuration with our entry. It only inserts text, and leaves an entry that is there.
func addServer(host *hosts.Host, text string) (string, error) {
	if host == hosts.Codex {
		return addTOMLServer(host.MCP.Key, text)
	}
	document, err := parseJSONC(text)
	if err != nil {
		return "", err
	}
	if document.root.Kind == syntax.Invalid {
		return addServer(host, endLine(text)+source.WithNewlines("{}\n", text))
	}
	object, member := document.root, jsonEntry(host.MCP)
	servers := object.Get(host.MCP.Key)
	if grouped := servers.Get("servers"); host == hosts.OpenCode && grouped.Is(syntax.Map) && grouped.Get("type") == nil {
		servers = grouped // as OpenCode 2 has them
	}
	switch {
	case object.Kind != syntax.Map:
		return "", fmt.Errorf("it holds %s, not a JSON object", object.Kind)
	case servers == nil:
		member = slices.Concat([]string{syntax.QuoteJSON(host.MCP.Key) + ": {"}, indented(member), []string{"}"})
	case servers.Kind != syntax.Map:
		return "", fmt.Errorf("%q holds %s, not an object of servers", host.MCP.Key, servers.Kind)
	case hasServer(servers):
		return text, nil
	default:
		object = servers
	}
	return source.Apply(text, document.appendMember(object, member)), nil
}

// jsonEntry returns the lines of our member, with a tab for each level.
func jsonEntry(config hosts.MCPConfig) []string {
	lines := []string{`"command": "` + serverName + `",`, `"args": ["mcp"]`}
	if config.Type == "local" {
		lines = []string{`"command": ["` + serverName + `", "mcp"]`}
	}
	if config.Type != "" {
		lines = slices.Insert(lines, 0, `"type": "`+config.Type+`",`)
	}
	return slices.Concat([]string{`"` + serverName + `": {`}, indented(lines), []string{"}"})
}

func indented(lines []string) (deeper []string) {
	for _, line := range lines {
		deeper = append(deeper, "\t"+line)
	}
	return deeper
}

// hasServer reports an entry under our name, or one that runs us under another.
func hasServer(servers *syntax.Node) bool {
	return slices.ContainsFunc(servers.Members, func(server syntax.Member) bool {
		command := server.Value.Get("command")
		words := slices.Concat([]string{command.Str()}, command.Strings(), server.Value.Get("args").Strings())
		return server.Key.Text == serverName || slices.Contains(words, "mcp") && slices.ContainsFunc(words, func(word string) bool {
			return strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe") == serverName
		})
	})
}

func addTOMLServer(key, text string) (string, error) {
	root, err := parseTOML(text)
	if err != nil {
		return "", err
	}
	command, args := `command = "`+serverName+`"`, `args = ["mcp"]`
	after := endLine(text)
	if !source.IsBlank(text) {
		after += source.Newline(text)
	}
	after += source.WithNewlines("["+key+"."+serverName+"]\n"+command+"\n"+args+"\n", text)
	if servers := root.Get(key); servers != nil {
		if servers.Kind != syntax.Map {
			return "", fmt.Errorf("%q holds %s, not a table of servers", key, servers.Kind)
		}
		if hasServer(servers) {
			return text, nil
		}
		if servers.Span.End > 0 { // an inline table, which no later line can extend
			entry := " " + serverName + " = { " + command + ", " + args + " }" + ","[:min(len(servers.Members), 1)]
			after = source.Apply(text, []source.Edit{{Span: source.At(servers.Span.Start + 1), Text: entry}})
		}
	}
	_, err = parseTOML(after)
	return after, err
}
