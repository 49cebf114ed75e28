package convert

import (
	"testing"
	"unicode/utf8"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

// FuzzAddServer holds that init only inserts text, and that a second run changes nothing.
func FuzzAddServer(f *testing.F) {
	for host := range hosts.All {
		f.Add(uint8(host), "// c\r\n{\"mcpServers\": {\"a\": {}, /* b */}, \"servers\": {\n}}")
		f.Add(uint8(host), "model = \"x\" # c\n[mcp_servers.a]\ncommand = 'a'")
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		host := hosts.All[int(which)%len(hosts.All)]
		if !utf8.ValidString(text) {
			return
		}
		merged, err := addServer(host, text)
		if err != nil {
			return
		}
		kept := 0
		for i := range len(merged) {
			if kept < len(text) && merged[i] == text[kept] {
				kept++
			}
		}
		if again, err := addServer(host, merged); err != nil || again != merged || kept < len(text) && !source.IsBlank(text) {
			t.Fatalf("%q becomes %q and then %q (%v)", text, merged, again, err)
		}
	})
}

// FuzzHeader holds that however sloppy a header is, a description that is set reads back.
func FuzzHeader(f *testing.F) {
	for host := range hosts.All {
		f.Add(uint8(host), "---\nname: a\ndescription: Use when: b #1\ntools: [c\nmodel: |\nd\n---\nBody.\n")
		f.Add(uint8(host), "name = \"a\"\ndescription = 'b'\ndeveloper_instructions = \"\"\"\nBody.\"\"\"\n")
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		host := hosts.All[int(which)%len(hosts.All)]
		if !utf8.ValidString(text) {
			return
		}
		head, _, err := split(host, text)
		if err != nil {
			return
		}
		header, err := parseHeader(host, head)
		if err != nil {
			return
		}
		header.canonical()
		if header.setText("description", "New: text") == nil && header.description() != "New: text" {
			t.Fatalf("the description of %q reads back as %q", text, header.description())
		}
	})
}
