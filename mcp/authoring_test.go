package mcp

import (
	"os"
	"strings"
	"testing"
)

func TestCheckCatalog(t *testing.T) {
	h := launch(t, `
-- .compass/baker/ --
[a](gone.txt) [b](gone.txt)
-- .compass/miller/instructions.md --
Work.
-- private.scope.yaml -> .secret/credentials --
-- .secret/credentials --
PRIVATE: a: b
`, Options{Tools: []string{"compass", "authoring"}})
	check := func(arguments values) (codes []any, reply values) {
		reply, _ = h.use("check_catalog", arguments)
		findings, _ := reply["findings"].([]any)
		for _, finding := range findings {
			codes = append(codes, finding.(values)["code"])
		}
		return codes, reply
	}
	codes, reply := check(values{"limit": 2})
	h.expect([]any{codes, reply["omitted"]}, "[[missing-file,broken-link],1]")
	codes, _ = check(values{"name": "baker"})
	h.expect(codes, "[broken-link,broken-link]")

	codes, reply = check(values{"name": "cook", "drafts": values{
		".compass/cook/agent.json":                `{"name": "cook", "description": "🍞", "when_to_use": "w", "modelHint": "m"}`,
		h.root + "/.compass/cook/instructions.md": "Cook.",
	}})
	h.expect(codes, "[unknown-field]")
	h.expect(reply["findings"].([]any)[0].(values)["fixes"], `[{edits:[{range:{end:{column:50,line:1},start:{column:39,line:1}},text:whenToUse}],safe:true,title:Rename to \whenToUse\}]`)
	if _, err := os.Stat(h.root + "/.compass/cook"); err == nil {
		t.Error("a draft was written")
	}

	for want, arguments := range map[string]values{
		"invalid_input": {"drafts": values{"../x.md": ""}}, "unknown_agent": {"name": "cook"}, "invalid_name": {"name": "../x"},
	} {
		_, reply = check(arguments)
		h.expect(reply["error"], want)
	}
}

func TestExplainRule(t *testing.T) {
	h := launch(t, "", Options{Tools: []string{"authoring"}})
	reply, _ := h.use("explain_rule", values{"code": "broken-link"})
	if !strings.Contains(reply["documentation"].(string), "**Good:**") || h.schemas["list_agents"] != nil {
		t.Errorf("got %v with the tools %v", reply, h.schemas)
	}
	reply, _ = h.use("explain_rule", values{"code": "broken-lnk"})
	h.expect(reply, "{error:unknown_rule,suggestions:[broken-link]}")
}
