package convert

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/syntax"
)

// slug turns any text into a valid name, or "" if it has no Latin letter or digit. One that would start with a digit gets the noun first.
func slug(text, noun string) string {
	text = strings.NewReplacer("c#", "csharp", "f#", "fsharp", "++", "pp", "ß", "ss", "'", "").Replace(strings.ToLower(text))
	text = strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	if name != "" && name[0] < 'a' {
		name = noun + "-" + name
	}
	return withSuffix(name, "")
}

// withSuffix shortens a name as far as it must to end in suffix.
func withSuffix(name, suffix string) string {
	return strings.TrimRight(name[:min(len(name), limitOf("name")-len(suffix))], "-") + suffix
}

// freeName returns the first of the names that is not taken, or else the first with a number.
func freeName(names []string, taken func(string) bool) string {
	for _, name := range names {
		if name != "" && !taken(name) {
			return name
		}
	}
	for number := 2; ; number++ {
		if name := withSuffix(names[0], fmt.Sprint("-", number)); !taken(name) {
			return name
		}
	}
}

// nativeName returns the name by which a host tells an agent from its others.
func nativeName(host *hosts.Host, h *header, file string) string {
	if name := h.root.Get("name"); name.Is(syntax.String) && !namedByFile(host) {
		return name.Text
	}
	return strings.TrimSuffix(file, filepath.Base(file)) + hosts.Stem(file)
}

func namedByFile(host *hosts.Host) bool { return host == hosts.Copilot || host == hosts.OpenCode }
