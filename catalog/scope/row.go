package scope

import (
	"slices"

	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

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

// FieldsAt returns a field for the whole file that is right for the key path to
// offset. In a harness file it is nil outside the plugin's rows.
func (f *File) FieldsAt(offset int) *fields.Field {
	for _, row := range f.rows {
		if row.span.Touches(offset) {
			return row.fields()
		}
	}
	return f.Fields
}

// WalkFields visits each value that a field describes, parents first.
func (f *File) WalkFields(root *syntax.Node, visit func(*fields.Match)) {
	fields.Walk(f.Fields, root, visit)
	for _, row := range f.rows {
		fields.Walk(rowField, row.node, visit)
	}
}
