package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// suggestSkeleton offers all that an empty file must have.
func (f *file) suggestSkeleton(offset int) []suggestion {
	text := f.Content()
	line := source.LineAt(text, offset)
	typed := strings.TrimSpace(line.In(text))
	isStart := strings.Trim(typed, "-{}") == "" || wordAround(text, offset, "") == line
	if f.Fields == nil || !isStart || !source.IsBlank(text[:line.Start]+text[line.End:]) || !f.isJSON() && f.Markdown == nil {
		return nil
	}
	var members []string
	for _, field := range f.Fields.Fields {
		if field.Required {
			members = append(members, f.member(field, len(members)+1, true))
		}
	}
	skeleton := suggestion{label: "skeleton", kind: protocol.CompletionItemKindSnippet, detail: filepath.Base(f.Path), doc: f.Fields.Doc, span: line, snippet: true, filter: typed}
	skeleton.text = "---\n" + strings.Join(members, "\n") + "\n---\n\n$0"
	if f.isJSON() {
		skeleton.text = "{\n  " + strings.Join(members, ",\n  ") + "\n}"
	}
	return []suggestion{skeleton}
}

// member returns a snippet of a key and the start of its value.
func (f *file) member(field *fields.Field, stop int, inFlow bool) string {
	value := fmt.Sprintf("$%d", stop)
	if field.Role == fields.OwnName {
		value = fmt.Sprintf("${%d:%s}", stop, escapeSnippet(f.ownName()))
	}
	if f.isJSON() {
		if field.Type == fields.List {
			return fmt.Sprintf(`"%s": ["%s"]`, field.Name, value)
		}
		return fmt.Sprintf(`"%s": "%s"`, field.Name, value)
	}
	switch nested := field.Type == fields.Object || field.Type == fields.Dictionary; {
	case field.Type == fields.List && field.Item.Type == fields.Object && !inFlow:
		return field.Name + ":\n  - " + f.listItem(field.Item, "    ")
	case field.Type == fields.List:
		value = "[" + value + "]"
	case nested:
		value = "{ " + value + " }"
	case field.Type == fields.Bool:
		value = fmt.Sprintf("${%d|true,false|}", stop)
	case field.Choices != nil && !field.AnyText:
		value = fmt.Sprintf("${%d|%s|}", stop, strings.Join(field.Values(), ","))
	}
	return field.Name + ": " + value
}

// leadingFields returns an object's fields as far as the last required one.
func leadingFields(object *fields.Field) []*fields.Field {
	leading := object.Fields
	for len(leading) > 1 && !leading[len(leading)-1].Required {
		leading = leading[:len(leading)-1]
	}
	return leading
}

// listItem returns a snippet of what follows a dash.
func (f *file) listItem(item *fields.Field, indent string) string {
	var members []string
	for i, field := range leadingFields(item) {
		members = append(members, f.member(field, i+1, true))
	}
	return strings.Join(members, "\n"+indent)
}

// leadsOn reports a field whose snippet leaves the cursor where there is something to suggest.
func leadsOn(field *fields.Field) bool {
	switch field.Type {
	case fields.List:
		if len(field.Item.Fields) > 0 {
			return leadsOn(field.Item.Fields[0])
		}
		return leadsOn(field.Item)
	case fields.Object:
		return len(field.Fields) > 0
	case fields.Dictionary:
		return field.Key != nil && field.Key.Choices != nil
	}
	return field.Role == fields.ToolName || field.Role == fields.CatalogPath || field.Choices != nil && field.AnyText
}

func (f *file) ownName() string { return filepath.Base(filepath.Dir(f.Path)) }

func (f *file) suggestData(offset int) []suggestion {
	cursor, ok := f.cursorAt(offset)
	if !ok {
		return nil
	}
	// After a closing quote the token is finished.
	if raw := cursor.Token.In(f.Content()); offset == cursor.Token.End && len(raw) == len(cursor.Word)+2 {
		return nil
	}
	trail := f.fieldsAlong(cursor)
	if trail == nil {
		return nil
	}
	field := trail[len(trail)-1]
	if cursor.InKey && (field.Form(fields.Object) != nil || field.Form(fields.Dictionary) != nil) {
		return f.suggestKeys(cursor, trail)
	} else if cursor.InKey && !cursor.InFlow && !cursor.HasColon && field.Type == fields.List && len(field.Item.Fields) > 0 {
		return f.suggestAtDash(cursor, append(trail, field.Item))
	} else if cursor.InKey && (len(cursor.Path) == 0 || cursor.Path[len(cursor.Path)-1] != syntax.Item) {
		return nil
	}
	return f.suggestValues(cursor, field)
}

// suggestAtDash serves a new line in the column of a list's dashes, which is where editors put
// the cursor. It offers the keys that the item above lacks, indented to fit, and a further item.
func (f *file) suggestAtDash(cursor syntax.Cursor, trail []*fields.Field) (suggestions []suggestion) {
	text, item := f.Content(), trail[len(trail)-1]
	for _, pad := range []string{"  ", "   ", "    "} {
		padded := text[:cursor.Token.Start] + pad + text[cursor.Token.Start:]
		inItem, ok := syntax.CursorAt(padded, source.Span{Start: f.DataSpan.Start, End: len(padded)}, cursor.Offset+len(pad), false)
		if ok && len(inItem.Path) == len(cursor.Path)+1 && len(inItem.Siblings()) > 0 {
			inItem.Token = cursor.Token
			for _, next := range f.suggestKeys(inItem, trail) {
				next.text = pad + strings.ReplaceAll(next.text, "\n", "\n"+pad)
				suggestions = append(suggestions, next)
			}
			break
		}
	}
	var names []string
	for _, field := range leadingFields(item) {
		names = append(names, field.Name)
	}
	label := strings.Join(names, ", ")
	return append(suggestions, suggestion{
		label: "- " + label, kind: protocol.CompletionItemKindSnippet, detail: "a new item", doc: fieldDoc(trail, false), span: cursor.Token,
		text: "- " + f.listItem(item, "  "), snippet: true, filter: names[0], leadsOn: leadsOn(item.Fields[0]),
	})
}

// separator returns the comma that is needed if another element follows the cursor.
func (f *file) separator(cursor syntax.Cursor) string {
	if rest := strings.TrimLeft(f.Content()[cursor.Token.End:], " \t\r\n"); cursor.InFlow && rest != "" && !strings.ContainsAny(rest[:1], ",]}#") && (f.isJSON() || rest[0] != '-') {
		return ","
	}
	return ""
}

func (f *file) suggestKeys(cursor syntax.Cursor, trail []*fields.Field) (suggestions []suggestion) {
	parent := trail[len(trail)-1]
	var keys []*fields.Field
	if object := parent.Form(fields.Object); object != nil {
		keys = slices.Clone(object.Fields)
	} else if dictionary := parent.Form(fields.Dictionary); dictionary.Key != nil {
		for _, choice := range dictionary.Key.Choices {
			key := *dictionary.Item
			key.Name, key.Doc = choice.Value, choice.Doc
			keys = append(keys, &key)
		}
	}
	keys = slices.DeleteFunc(keys, func(key *fields.Field) bool { return slices.Contains(cursor.Siblings(), key.Name) })
	slices.SortStableFunc(keys, func(a, b *fields.Field) int { return rankRequired(a) - rankRequired(b) })
	quote := f.openingQuote(cursor)
	for _, key := range keys {
		next := suggestion{
			label: key.Name, kind: protocol.CompletionItemKindProperty, doc: fieldDoc(append(slices.Clip(trail), key), f.isJSON()),
			span: cursor.Token, filter: quote + key.Name + quote, commaAt: cursor.CommaAt,
		}
		if key.Required {
			next.detail = "required"
		}
		switch {
		case !cursor.HasColon:
			next.text, next.snippet, next.leadsOn = f.member(key, 1, cursor.InFlow)+f.separator(cursor), true, leadsOn(key)
			if cursor.InFlow {
				next.text = strings.TrimSuffix(next.text, "$1") // so that Tab goes on in the snippet that wrote the braces
			}
			if column := cursor.Token.Start - source.LineStart(f.Content(), cursor.Token.Start); !cursor.InFlow {
				// After "- " the key stands deeper than the line's own indentation.
				next.text = strings.ReplaceAll(next.text, "\n", "\n"+strings.Repeat(" ", max(column-len(source.Indent(f.Content(), cursor.Token.Start)), 0)))
			}
		case f.isJSON():
			next.text = syntax.QuoteJSON(key.Name)
		}
		suggestions = append(suggestions, next)
	}
	return suggestions
}

func rankRequired(field *fields.Field) int {
	if field.Required {
		return 0
	}
	return 1
}

func (f *file) openingQuote(cursor syntax.Cursor) string {
	if raw := cursor.Token.In(f.Content()); len(raw) > len(cursor.Word) {
		return raw[:1]
	}
	return ""
}

func (f *file) suggestValues(cursor syntax.Cursor, field *fields.Field) (suggestions []suggestion) {
	text, quote := f.Content(), f.openingQuote(cursor)
	add := func(value, doc string, kind protocol.CompletionItemKind, isText bool) {
		next := suggestion{label: value, kind: kind, doc: doc, span: cursor.Token, text: value, filter: quote + value + quote, commaAt: cursor.CommaAt}
		if f.isJSON() || isText && quote != "" {
			next.text = syntax.QuoteJSON(value)
		} else if isText && strings.ContainsAny(value, "*:#[]{},") {
			next.text = syntax.QuoteYAML(value)
		}
		if !f.isJSON() && strings.HasSuffix(text[:cursor.Token.Start], ":") {
			// As a snippet, since Neovim cuts plain text at its first blank.
			next.text, next.snippet = " "+escapeSnippet(next.text), true
		}
		next.text += f.separator(cursor)
		suggestions = append(suggestions, next)
	}
	for form := field; form != nil; form = form.Or {
		for _, choice := range form.Choices {
			add(choice.Value, choice.Doc, protocol.CompletionItemKindEnumMember, true)
		}
		if form.Type == fields.Bool {
			add("true", "", protocol.CompletionItemKindKeyword, false)
			add("false", "", protocol.CompletionItemKindKeyword, false)
		}
	}
	typed := text[min(cursor.Token.Start+len(quote), cursor.Offset):cursor.Offset]
	switch field.Role {
	case fields.OwnName:
		add(f.ownName(), "", protocol.CompletionItemKindValue, true)
	case fields.ToolName:
		for _, tool := range f.unlistedTools(cursor) {
			add(tool, "", protocol.CompletionItemKindFunction, true)
			if strings.ContainsAny(cursor.Word, ", ") { // one text that lists several
				last := &suggestions[len(suggestions)-1]
				last.span, last.text, last.filter = wordAround(text, cursor.Offset, "_"), tool, ""
			}
		}
	case fields.CatalogPath:
		return f.suggestCatalogs(typed, cursor)
	}
	return suggestions
}

func (f *file) unlistedTools(cursor syntax.Cursor) []string {
	var listed []string
	f.WalkFields(func(match *fields.Match) {
		if match.Field.Role == fields.ToolName && match.Value.Text != cursor.Word {
			listed = append(listed, match.Value.Text)
		}
	})
	listed = append(listed, fields.SplitTools(cursor.Word)...)
	var tools []string
	for _, tool := range slices.Concat(f.project.Settings().Tools, hosts.KnownTools(f.Host)) {
		if !slices.Contains(tools, tool) && (tool == cursor.Word || !slices.Contains(listed, tool)) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// suggestCatalogs completes the last folder of a path. Before any is typed, it offers the workspace's other catalogs.
func (f *file) suggestCatalogs(typed string, cursor syntax.Cursor) (suggestions []suggestion) {
	home, parent := filepath.Dir(f.Path), typed[:strings.LastIndexByte(typed, '/')+1]
	if parent == "" {
		paths := []string{"../"}
		for _, project := range f.view.projects() {
			if catalogs := project.Index().Catalogs; len(catalogs) > 0 && catalogs[0].Path != home {
				paths = append(paths, source.Relative(home, catalogs[0].Path))
			}
		}
		for _, path := range paths {
			suggestions = append(suggestions, suggestion{
				label: path, kind: protocol.CompletionItemKindFolder, span: cursor.Token, commaAt: cursor.CommaAt, snippet: true,
				text: strings.TrimSuffix(escapeSnippet(syntax.QuoteJSON(path)), `"`) + `$0"` + f.separator(cursor), filter: f.openingQuote(cursor) + path,
			})
		}
		return suggestions
	}
	dir := f.catalogOf(parent)
	if dir == "" {
		return nil
	}
	entries, _ := f.project.FS.List(dir)
	for _, name := range source.Names(entries) {
		if target := f.project.FS.Stat(dir, name); target.Kind == source.Dir && target.Real != home && (name[0] != '.' || name == catalog.DirName) {
			span := source.Span{Start: cursor.Offset - len(typed) + len(parent), End: cursor.Offset}
			suggestions = append(suggestions, suggestion{label: name, kind: protocol.CompletionItemKindFolder, span: span, text: strings.Trim(syntax.QuoteJSON(name), `"`)})
		}
	}
	return suggestions
}
