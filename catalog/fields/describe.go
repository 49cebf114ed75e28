package fields

import (
	"fmt"
	"strings"

	"github.com/packls/packls/catalog/source"
)

// Values returns the values of the field's choices.
func (f *Field) Values() []string {
	values := make([]string, len(f.Choices))
	for i, choice := range f.Choices {
		values[i] = choice.Value
	}
	return values
}

func (f *Field) keys() []string {
	keys := make([]string, len(f.Fields))
	for i, child := range f.Fields {
		keys[i] = child.Name
	}
	return keys
}

func (f *Field) choiceList() string {
	values := f.Values()
	if len(values) == 1 {
		return values[0]
	}
	return strings.Join(values[:len(values)-1], ", ") + " or " + values[len(values)-1]
}

// typeName names the type as a message would.
func (f *Field) typeName() string {
	name := [...]string{"any value", "text", "true or false", "a whole number", "a number", "a list", "a mapping", "a mapping"}[f.Type]
	if f.Or != nil {
		return name + " or " + f.Or.typeName()
	}
	return name
}

// Limit says which values the field takes, in a phrase.
func (f *Field) Limit() string {
	parts := []string{f.typeName()}
	switch {
	case f.Format != nil:
		parts = []string{f.Format.Rule}
	case f.Choices != nil && f.AnyText:
		parts = append(parts, "such as "+f.choiceList())
	case f.Choices != nil:
		parts = []string{f.choiceList()}
	case f.MaxLength > 0:
		parts[0] += " of at most " + source.Count(f.MaxLength, "character")
	case f.MaxItems > 0:
		parts[0] += " of at most " + source.Count(f.MaxItems, "item")
	}
	for _, part := range []struct {
		applies bool
		text    string
	}{{f.NotBlank, "not blank"}, {f.NotEmpty, "not empty"}, {f.NotNegative, "0 or more"}, {f.Unique, "no repeats"}} {
		if part.applies {
			parts = append(parts, part.text)
		}
	}
	if f.Item != nil && (f.Item.Type == Text || f.Item.Type == Integer) {
		return strings.Join(parts, ", ") + "; each " + f.Item.Limit()
	}
	return strings.Join(parts, ", ")
}

// Line returns the key with its example, as it is written in a file.
func (f *Field) Line(isJSON bool) string {
	switch {
	case isJSON:
		return fmt.Sprintf("%q: %s", f.Name, f.Example)
	case strings.HasPrefix(f.Example, "\n"):
		return f.Name + ":" + f.Example
	}
	return f.Name + ": " + f.Example
}
