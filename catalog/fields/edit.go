package fields

import (
	"fmt"
	"slices"

	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// insertion adds a missing key, with an empty value for the author to fill in.
func (v *validator) insertion(object *syntax.Node, field *Field) []source.Fix {
	value := map[Type]string{List: "[]", Object: "{}"}[field.Type]
	if value == "" {
		value = `""`
	}
	member, at, separator := field.Name+": "+value, object.Span.Start, ""
	if v.json {
		member = fmt.Sprintf("%q: %s", field.Name, value)
	}
	switch {
	case object.Style == syntax.Alias:
		return nil
	case len(object.Members) == 0 && object.Style == syntax.Flow:
		at = object.Span.End - 1
	case len(object.Members) == 0:
		member += "\n"
	default:
		last := object.Members[len(object.Members)-1]
		at = max(last.Value.Span.End, last.Key.Span.End)
		lineStart := source.LineStart(v.text, last.Key.Span.Start)
		switch {
		case object.Style != syntax.Flow:
			at, separator = source.LineEnd(v.text, at), fmt.Sprintf("\n%*s", last.Key.Span.Start-lineStart, "")
		case source.IsBlank(v.text[lineStart:last.Key.Span.Start]):
			separator = ",\n" + v.text[lineStart:last.Key.Span.Start]
		default:
			separator = ", "
		}
	}
	return source.Replace(fmt.Sprintf("Add %q", field.Name), false, source.At(at), source.WithNewlines(separator+member, v.text))
}

// removal deletes a member of a JSON object together with one comma.
func (v *validator) removal(object, key *syntax.Node) []source.Fix {
	if !v.json {
		return nil
	}
	// Members are in the order of their offsets.
	i, _ := slices.BinarySearchFunc(object.Members, key.Span.Start, func(member syntax.Member, start int) int { return member.Key.Span.Start - start })
	return RemoveMember("Remove "+source.Quote(key.Text), object, i)
}

// RemoveMember returns the fix that deletes member i of a JSON object.
func RemoveMember(title string, object *syntax.Node, i int) []source.Fix {
	span := source.Span{Start: object.Members[i].Key.Span.Start, End: object.Members[i].Value.Span.End}
	if i+1 < len(object.Members) {
		span.End = object.Members[i+1].Key.Span.Start
	} else if i > 0 {
		span.Start = object.Members[i-1].Value.Span.End
	}
	return source.Replace(title, false, span, "")
}
