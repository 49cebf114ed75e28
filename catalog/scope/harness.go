package scope

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

const (
	pluginID       = "instruction-scope"
	pluginPackage  = "@argszero/cordis-plugin-" + pluginID
	notMountedCode = "scope-not-mounted"
)

// IsHarnessName reports whether a file of this name configures the harness.
func IsHarnessName(name string) bool {
	return name == "cordis.yml" || strings.HasSuffix(name, ".cordis.yml") || isPatchName(name)
}

func isPatchName(name string) bool { return strings.HasSuffix(name, ".patch.yml") }

// NamesPlugin reports whether text has the plugin's id or package outside its
// comments. It needs no parser, so it also answers for a broken or UTF-16 file.
func NamesPlugin(text string) bool {
	text = strings.ReplaceAll(text, "\x00", "")
	if !strings.Contains(text, pluginID) {
		return false
	}
	for line := range strings.FieldsFuncSeq(text[source.Start(text):], func(r rune) bool { return r == '\n' || r == '\r' }) {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"',:[]{}`, r) }) {
			if word[0] == '#' {
				break
			}
			if word == pluginID || isPluginPackage(word) {
				return true
			}
		}
	}
	return false
}

func isPluginPackage(name string) bool {
	rest, ok := strings.CutPrefix(name, pluginPackage)
	return ok && (rest == "" || rest[0] == '/' || rest[0] == '@')
}

func isRow(node *syntax.Node) bool {
	return node.Get("id") != nil || node.Get("name") != nil || node.Get("insert") != nil
}

// entry is a plugin or group as the rows so far have left it.
type entry struct {
	name     string
	parent   *entry
	ours     bool
	dropped  bool // a later row took its place, or replaced the config of its group
	disabled *syntax.Node
	config   *Config
	inside   []*entry // the plugin's entries that its config holds, at any depth
}

// disabledBy returns the "disabled" of the entry or a group around it that passes test.
func (e *entry) disabledBy(test func(*syntax.Node) bool) *syntax.Node {
	for ; e != nil; e = e.parent {
		if e.disabled != nil && test(e.disabled) {
			return e.disabled
		}
	}
	return nil
}

// isTruthy follows JavaScript.
func isTruthy(node *syntax.Node) bool {
	return node.True() || node.Str() != "" || node.Float() > 0 || node.Float() < 0 || node.Kind == syntax.List || node.Kind == syntax.Map
}

// place says where a list of rows stands.
type place struct {
	path    []string          // the keys down to the list; "" is an item of a list
	ids     map[string]*entry // an include or a preset has ids of its own
	parent  *entry
	entries bool // the rows mount; otherwise they may be patches
	patches bool // the rows are surely patches
}

func (p place) below(parent *entry, entries bool, keys ...string) place {
	return place{path: slices.Concat(p.path, []string{""}, keys), ids: p.ids, parent: parent, entries: entries}
}

func (f *File) readHarness(root *syntax.Node, isPatch bool) {
	f.readRows(root, place{ids: map[string]*entry{}, patches: isPatch})
	f.checkDisabled()
}

func (f *File) readRows(list *syntax.Node, at place) {
	for _, node := range list.Elements() {
		if inserted := node.Get("insert"); inserted != nil {
			f.readRows(inserted, at.below(at.ids[node.Get("id").Str()], true, "insert"))
		} else if node.Is(syntax.Map) {
			f.readRow(node, at)
		}
	}
}

func (f *File) readRow(node *syntax.Node, at place) {
	id, name := node.Get("id").Str(), node.Get("name").Str()
	target := at.ids[id]
	switch {
	case at.entries || target == nil:
		earlier := target
		target = f.newEntry(node, at)
		// Of two entries with one id in a list, at most the last one loads.
		if earlier != nil && earlier.ours && target.ours && earlier.parent == target.parent {
			f.replaceConfig(earlier, cmp.Or(keyOf(node, "config"), keyOf(node, "id")))
			earlier.dropped = true
		}
	case name != "" && target.name != "" && name != target.name:
		if target.ours {
			f.Problems = append(f.Problems, source.Problem{
				Code: notMountedCode, Span: node.Get("name").Span,
				Message: "The name " + source.Quote(name) + " is not that under which " + source.Quote(id) + " is mounted",
				Effect:  "the harness skips this override", Remedy: `Remove "name", or correct it`,
			})
		}
		return
	}
	if disabled := node.Get("disabled"); disabled != nil {
		target.disabled = disabled
	}
	if target.ours {
		f.rows = append(f.rows, row{node, f.extent(node), at.path})
		f.checkRowKeys(node)
	}
	config, ok := node.Member("config")
	if !ok {
		return
	}
	f.replaceConfig(target, config.Key)
	own := func(entries bool, key string) place {
		inner := at.below(target, entries, "config", key)
		inner.ids = map[string]*entry{}
		return inner
	}
	// An override need not have a name, so then the shape of its config has to tell.
	switch {
	case target.ours:
		target.config = f.readConfig(config.Value, config.Key)
	case config.Value.Is(syntax.List) && (target.name == "" || target.name == "cordis:group" || node.Get("group").True()):
		f.readRows(config.Value, at.below(target, true, "config"))
	case slices.Contains([]string{"", "cordis:include", "@deepseek-ai/cordis-plugin-include", "@deepseek-ai/dsh-agent-preset"}, target.name):
		initial, patches := own(true, "initial"), own(false, "patches")
		patches.ids = initial.ids
		f.readRows(config.Value.Get("initial"), initial)
		f.readRows(config.Value.Get("patches"), patches)
		f.readRows(config.Value.Get("plugins"), own(true, "plugins"))
	}
}

func (f *File) newEntry(node *syntax.Node, at place) *entry {
	id, name := node.Get("id").Str(), node.Get("name").Str()
	// A fork or a local copy of the plugin has another package name.
	e := &entry{name: name, parent: at.parent, ours: isPluginPackage(name) || id == pluginID && (name == "" || strings.Contains(name, pluginID))}
	if id != "" {
		at.ids[id] = e
	}
	if !e.ours {
		return e
	}
	f.plugins = append(f.plugins, e)
	for group := e.parent; group != nil; group = group.parent {
		group.inside = append(group.inside, e)
	}
	switch {
	case at.patches && id != pluginID:
		f.Strays = append(f.Strays, Stray{id, node})
	case !at.patches && id != "":
		f.Mounts = append(f.Mounts, id)
	}
	return e
}

// checkRowKeys reports the extra keys that are surely slips. The harness tolerates all.
func (f *File) checkRowKeys(node *syntax.Node) {
	for _, member := range node.Members {
		problem := source.Problem{
			Code: "unknown-field", Severity: source.Warning, Span: member.Key.Span,
			Message: "The key " + source.Quote(member.Key.Text) + " is unknown here", Effect: "it has no effect",
		}
		switch meant := source.Nearest(member.Key.Text, []string{"config", "disabled"}); {
		case configField.Child(member.Key.Text) != nil:
			problem.Remedy = `Move it under "config"`
		case meant != "" && node.Get(meant) == nil:
			problem.Remedy = "Rename it to " + source.Quote(meant)
			problem.Fixes = source.Replace("Rename to "+source.Quote(meant), false, member.Key.Inner(f.text), meant)
		default:
			continue
		}
		f.Problems = append(f.Problems, problem)
	}
}

// replaceConfig reports the rules that are lost when a row gives target a new config.
func (f *File) replaceConfig(target *entry, by *syntax.Node) {
	for _, e := range append(slices.Clone(target.inside), target) {
		if e.config != nil && !e.dropped && len(e.config.List.Rules) > 0 {
			f.Problems = append(f.Problems, source.Problem{
				Code: notMountedCode, Span: e.config.key.Span, Message: `A later row replaces this "config" whole`,
				Effect: "these rules are lost", Remedy: "Keep the rules in one row; the harness never merges two",
				Related: []source.Related{{Location: source.Location{Span: by.Span}, Message: "This one replaces it"}},
			})
		}
		e.dropped = e.dropped || e != target
	}
	target.inside = nil
}

func (f *File) checkDisabled() {
	meansFalse := func(node *syntax.Node) bool {
		return slices.Contains([]string{"no", "n", "off", "false", "0", "none", "null", "never"}, strings.ToLower(node.Str()))
	}
	for _, e := range f.plugins {
		if node := e.disabledBy(meansFalse); node != nil && !e.dropped {
			f.Problems = append(f.Problems, source.Problem{
				Code: notMountedCode, Span: node.Span, Message: "The harness reads " + source.Quote(node.Text) + " as text, which counts as true",
				Effect: "the plugin is disabled", Remedy: "Write false", Fixes: source.Replace("Change to false", false, node.Span, "false"),
			})
		}
	}
}

// row is where a harness file speaks of the plugin.
type row struct {
	node *syntax.Node
	span source.Span
	path []string
}

// extent takes in the blank and indented lines after a row, where its next key is typed.
func (f *File) extent(node *syntax.Node) source.Span {
	if node.Style != syntax.Plain {
		return node.Span
	}
	span, column := node.Span, node.Span.Start-source.LineStart(f.text, node.Span.Start)
	span.End = source.LineEnd(f.text, span.End)
	for span.End < len(f.text) {
		next := source.LineAt(f.text, source.NextLine(f.text, span.End))
		if !source.IsBlank(next.In(f.text)) && len(source.Indent(f.text, next.Start)) < column {
			break
		}
		span.End = next.End
	}
	return span
}

// fields wraps the row's field in those on the way down to it.
func (r row) fields() *fields.Field {
	field := &fields.Field{Type: fields.List, Item: rowField}
	for _, key := range slices.Backward(r.path) {
		if key == "" {
			field = &fields.Field{Type: fields.List, Item: field}
		} else {
			field.Name = key
			field = &fields.Field{Type: fields.Object, ExtraKeys: true, Fields: []*fields.Field{field}}
		}
	}
	return field
}
