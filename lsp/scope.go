package lsp

import (
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// fieldsAlong returns the fields from the top of the file's table to the cursor, or nil.
func (f *file) fieldsAlong(cursor syntax.Cursor) []*fields.Field {
	return f.Fields.Follow(cursor.Path)
}

// scopeHover describes the scope rule at offset. It is shown after the hover of any key there.
func (f *file) scopeHover(int) (markdown string, span source.Span) { return "", span }
