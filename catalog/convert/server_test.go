package convert

import (
	"strings"
	"testing"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

func TestAddServerOnlyInserts(t *testing.T) {
	const inline = `"packls": { "command": "packls", "args": ["mcp"] }`
	for _, test := range []struct {
		host          *hosts.Host
		before, after string
	}{
		{hosts.Claude, "", "{\n  \"mcpServers\": {\n    \"packls\": {\n      \"command\": \"packls\",\n      \"args\": [\"mcp\"]\n    }\n  }\n}\n"},
		{hosts.Cursor, `{"mcpServers": {"a": {}}}`, `{"mcpServers": {"a": {}, ` + inline + `}}`},
		{hosts.Gemini, "// top\n{\n\t\"z\": 1 // why\n\t// last\n}", "// top\n{\n\t\"z\": 1, // why\n\t// last\n\t\"mcpServers\": {\n\t\t\"packls\": {\n\t\t\t\"command\": \"packls\",\n\t\t\t\"args\": [\"mcp\"]\n\t\t}\n\t}\n}"},
		{hosts.Copilot, "{\n    \"servers\": {\n        \"a\": {}, /* , */\n    },\n}\n",
			"{\n    \"servers\": {\n        \"a\": {}, /* , */\n        \"packls\": {\n            \"type\": \"stdio\",\n            \"command\": \"packls\",\n            \"args\": [\"mcp\"]\n        },\n    },\n}\n"},
		{hosts.OpenCode, "{\n  \"mcp\": {}\n}\n", "{\n  \"mcp\": {\n    \"packls\": {\n      \"type\": \"local\",\n      \"command\": [\"packls\", \"mcp\"]\n    }\n  }\n}\n"},
		{hosts.Claude, `{"mcpServers": {"compass": {"command": "/opt/packls", "args": ["mcp", "--follow-links"]}}}`, ""},
		{hosts.Cursor, strings.Repeat("// a\n", 600) + `{"mcpServers": {"a": ["http://b/*", "\",}",],}}`,
			strings.Repeat("// a\n", 600) + `{"mcpServers": {"a": ["http://b/*", "\",}",], ` + inline + `,}}`},
		{hosts.Codex, "# mine\n[mcp_servers.a]\ncommand = 'a'", "# mine\n[mcp_servers.a]\ncommand = 'a'\n\n[mcp_servers.packls]\ncommand = \"packls\"\nargs = [\"mcp\"]\n"},
		{hosts.Codex, "mcp_servers = { a = { command = 'a' } }\n", "mcp_servers = { packls = { command = \"packls\", args = [\"mcp\"] }, a = { command = 'a' } }\n"},
		{hosts.Codex, "[mcp_servers.\"packls\"]\ncommand = 'mine'\n", ""},
	} {
		if test.after == "" {
			test.after = test.before
		}
		check := func(before, want string) {
			got, err := addServer(test.host, before)
			if again, _ := addServer(test.host, got); err != nil || got != want || again != got {
				t.Errorf("%s, %q (%v):\n  got %q\n want %q\nagain %q", test.host.ID, before, err, got, want, again)
			}
		}
		if check(test.before, test.after); strings.Contains(test.before, "\n") {
			onWindows := func(text string) string { return source.BOM + strings.ReplaceAll(text, "\n", "\r\n") }
			check(onWindows(test.before), onWindows(test.after))
		}
	}
}

func TestAddServerRefusesWhatItCannotRead(t *testing.T) {
	for _, text := range []string{`{"mcpServers": {`, `[]`, `{"mcpServers": []}`, `{'a': 1}`, `{} /* open`, "{ # no\n}", `{,}`, `{"a": 1,,}`, `{"a":,}`} {
		if got, err := addServer(hosts.Claude, text); err == nil {
			t.Errorf("%q becomes %q", text, got)
		}
	}
	for _, text := range []string{"a = ", "mcp_servers = 1"} {
		if got, err := addServer(hosts.Codex, text); err == nil {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}
