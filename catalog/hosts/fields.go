package hosts

import "github.com/packls/packls/catalog/fields"

// Where the facts on a host's optional keys come from.
const (
	fromMakers = false
	secondHand = true
)

// frontmatter describes an agent file. Hosts add keys often, so an unknown one is at most a warning.
func frontmatter(title, files string, assumed bool, keys ...*fields.Field) *fields.Field {
	for _, key := range keys {
		if !key.Required {
			key.Assumed, key.Nullable = assumed, true
		}
	}
	return &fields.Field{
		Name: title + " agent", Type: fields.Object, Fields: keys,
		ExtraKeys: true, AssumedKeys: true, IgnoredKey: "it does not take effect",
		Doc:    "The frontmatter of " + files + ". Other keys pass.",
		ReadBy: title + ", when it loads its agents",
	}
}

func description(assumed bool) *fields.Field {
	return &fields.Field{
		Name: "description", Type: fields.Text, Role: fields.Selection, Required: true, Assumed: assumed, NotBlank: true,
		Example: "Reviews Go changes. Use after each edit.", Doc: "What the agent does and when to use it. The host chooses an agent by this text.",
	}
}

func text(name, example, doc string, suggestions ...string) *fields.Field {
	field := &fields.Field{Name: name, Type: fields.Text, Example: example, Doc: doc}
	if suggestions != nil {
		field.Choices, field.AnyText = fields.Choices(suggestions...), true
	}
	return field
}

func oneOf(name, doc string, values ...string) *fields.Field {
	return &fields.Field{Name: name, Type: fields.Text, Example: values[0], Doc: doc, Choices: fields.Choices(values...)}
}

func flag(name, doc string) *fields.Field {
	return &fields.Field{Name: name, Type: fields.Bool, Example: "true", Doc: doc}
}

func number(name string, kind fields.Type, example, doc string) *fields.Field {
	return &fields.Field{Name: name, Type: kind, NotNegative: true, Example: example, Doc: doc}
}

func anything(name, example, doc string) *fields.Field {
	return &fields.Field{Name: name, Example: example, Doc: doc}
}

// orList lets a text also be a list of such texts.
func orList(field *fields.Field) *fields.Field {
	field.Or = &fields.Field{Name: field.Name, Type: fields.List, Item: &fields.Field{Type: fields.Text, Role: field.Role}}
	return field
}

func toolList(name, example, doc string) *fields.Field {
	return orList(&fields.Field{Name: name, Type: fields.Text, Role: fields.ToolName, Example: example, Doc: doc})
}
