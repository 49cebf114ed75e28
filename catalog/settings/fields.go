package settings

import (
	"github.com/bmatcuk/doublestar/v4"

	"github.com/packls/packls/catalog/fields"
)

// Fields describes .packls.yaml, given the codes of the rules.
func Fields(codes []fields.Choice) *fields.Field {
	rules := &fields.Field{
		Name: "rules", Type: fields.Dictionary, Nullable: true, Example: "{ broken-link: off }",
		Doc: "The severity of each rule, by its code.",
		Key: &fields.Field{Type: fields.Text, Choices: codes, Doc: "`packls rules` lists the codes"},
		Item: &fields.Field{Type: fields.Text, Example: "off", Choices: []fields.Choice{
			{Value: "error", Doc: "Fails `packls check`."},
			{Value: "warning", Doc: "Fails `packls check --fail-on warning`."},
			{Value: "info", Doc: "Is shown, and never fails a check."},
			{Value: "hint", Doc: "Is shown faintly, and never fails a check."},
			{Value: string(Off), Doc: "Is not shown."},
		}},
	}
	globs := func(name, example, doc string) *fields.Field {
		return &fields.Field{Name: name, Type: fields.List, Nullable: true, Example: example, Doc: doc,
			Item: &fields.Field{Type: fields.Text, Format: &fields.Format{
				Rule: "a glob relative to the settings file", Valid: func(glob string) bool { return glob != "" && doublestar.ValidatePattern(glob) },
			}}}
	}
	budget := func(name, example, doc string) *fields.Field {
		return &fields.Field{Name: name, Type: fields.Integer, NotNegative: true, Example: example, Doc: doc}
	}
	paths := globs("paths", `["legacy/**"]`, "The files and folders to which these severities apply.")
	paths.Required = true
	return &fields.Field{
		Name: FileName, Type: fields.Object, Nullable: true, ReadBy: "packls, in the editor and in `packls check`",
		Doc: "Optional settings at the root of a project, or above it in the same repository. A faulty setting falls back to its default.",
		Fields: []*fields.Field{
			rules,
			{Name: "overrides", Type: fields.List, Nullable: true, Example: "\n  - paths: [\"legacy/**\"]\n    rules: { broken-link: off }",
				Doc:  "Severities for some paths. A later entry wins over an earlier one, and over `rules`.",
				Item: &fields.Field{Type: fields.Object, Fields: []*fields.Field{paths, rules}}},
			globs("ignore", `["vendor/**"]`, "Files and folders that get no findings. Their packs are still served."),
			globs("scopeFiles", `["deploy/agents.yaml"]`, "Further files that hold scope rules, beside those found by their names."),
			{Name: "tools", Type: fields.List, Nullable: true, Item: &fields.Field{Type: fields.Text, NotBlank: true}, Example: "[deploy_preview]",
				Doc: "Names of your own tools. They are completed, and a near miss of one is reported."},
			{Name: "budgets", Type: fields.Object, Nullable: true, Example: "{ pack: 3000 }",
				Doc: "Token budgets, with a token taken as four bytes. Passing a budget that is set here is a warning; passing a default is an info.",
				Fields: []*fields.Field{
					budget("listing", "4000", "Tokens for the metadata of all packs together. The default is 20,000."),
					budget("pack", "3000", "Tokens for one instructions.md. The default is 10,000."),
					budget("skill", "2000", "Tokens for the body of one skill. The default is 5,000."),
				}},
			expectField,
		},
	}
}
