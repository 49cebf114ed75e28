package hosts

import (
	"strings"
	"testing"
)

func TestTranslate(t *testing.T) {
	for _, test := range []struct {
		host       *Host
		tool, want string
	}{
		{Claude, "search", "Read Grep Glob Glob"},
		{Claude, "edit/editFiles", "Write Edit"},
		{Claude, "github/*", "mcp__github"},
		{Claude, "read/problems", ""},
		{Claude, "Bash(git log:*)", "Bash(git log:*)"},
		{Copilot, "mcp__github", "github/*"},
		{Copilot, "run_shell_command", "execute"},
		{Gemini, "Edit", "replace"},
		{Gemini, "web/fetch", "web_fetch"},
		{Gemini, "Agent", ""},
		{Gemini, "ms-python.python/install", ""},
		{OpenCode, "Write", "edit"},
	} {
		if got := strings.Join(test.host.Translate(test.tool), " "); got != test.want {
			t.Errorf("%s for %s is %q, want %q", test.tool, test.host.ID, got, test.want)
		}
	}
}
