package mcp

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// tool is one MCP tool.
type tool struct {
	name        string
	description string
	arguments   []argument
	output      reflect.Type // of a success
	records     bool         // it changes what the server remembers
	run         func(*call) (any, *failure)
}

// argument is a tool's parameter. Its kind is String, Number (a whole one, not negative), Bool, or Map (of strings).
type argument struct {
	name     string
	kind     syntax.Kind
	required bool
	doc      string
}

var projectRootArgument = argument{name: "projectRoot", kind: syntax.String, doc: "Absolute path of the project. Optional if the server was started with one."}

func (t *tool) describe() *sdk.Tool {
	input := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for _, argument := range t.arguments {
		schema := &jsonschema.Schema{Description: argument.doc, Type: argument.typeName()}
		switch argument.kind {
		case syntax.Number:
			schema.Minimum = new(0.0)
		case syntax.Map:
			schema.AdditionalProperties = &jsonschema.Schema{Type: "string"}
		}
		input.Properties[argument.name], input.PropertyOrder = schema, append(input.PropertyOrder, argument.name)
		if argument.required {
			input.Required = append(input.Required, argument.name)
		}
	}
	output, err := jsonschema.ForType(t.output, nil)
	if err != nil {
		panic(err) // a test lists every tool
	}
	listsAreNeverNull(output)
	const dialect = "https://json-schema.org/draft/2020-12/schema"
	input.Schema, output.Schema = dialect, dialect
	return &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: input, OutputSchema: output,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: !t.records, IdempotentHint: !t.records, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
}

func listsAreNeverNull(schema *jsonschema.Schema) {
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		listsAreNeverNull(schema.Items)
	}
	for _, property := range schema.Properties {
		listsAreNeverNull(property)
	}
}

func (a argument) typeName() string {
	return map[syntax.Kind]string{syntax.String: "string", syntax.Number: "integer", syntax.Bool: "boolean", syntax.Map: "object"}[a.kind]
}

func (a argument) accepts(value *syntax.Node) bool {
	number := value.Float()
	return value.Kind == a.kind && (a.kind != syntax.Number || number >= 0 && number == math.Trunc(number) && number < 1<<53) &&
		!slices.ContainsFunc(value.Members, func(member syntax.Member) bool { return member.Value.Kind != syntax.String })
}

// call is one use of a tool, with arguments of the declared kinds.
type call struct {
	*server
	arguments *syntax.Node
}

// text returns a string argument, or "" if it is absent.
func (c *call) text(name string) string { return c.arguments.Get(name).Str() }

// project returns a fresh view of the project that the call is about.
func (c *call) project() (catalog.Project, *failure) {
	root, given := c.ProjectRoot, c.arguments.Get(projectRootArgument.name)
	if given != nil {
		root = given.Text
	}
	snapshot := catalog.NewSnapshot(source.Disk(nil), catalog.Options{FollowLinks: c.FollowLinks})
	switch {
	case given == nil && root == "":
		return catalog.Project{}, fail("invalid_project_root", "Pass projectRoot, the absolute path of the project.")
	case !filepath.IsAbs(root):
		return catalog.Project{}, fail("invalid_project_root", "projectRoot must be an absolute path, but is %s.", source.Quote(root))
	}
	target := snapshot.FS.Resolve(root)
	if target.Kind != source.Dir {
		return catalog.Project{}, fail("invalid_project_root", "The project root %s is not an accessible directory.", source.Quote(root))
	}
	c.Log.Debug("resolved the project root", "projectRoot", target.Real)
	return snapshot.Project(target.Real), nil
}

func (s *server) callTool(ctx context.Context, params *sdk.CallToolParamsRaw) (sdk.Result, error) {
	i := slices.IndexFunc(s.tools, func(t *tool) bool { return t.name == params.Name })
	if i < 0 {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "unknown tool " + source.Quote(params.Name)}
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	arguments := &syntax.Node{Kind: syntax.Map}
	if len(params.Arguments) > 0 {
		arguments = syntax.ParseJSON(string(params.Arguments)).Root
	}
	if arguments.Kind != syntax.Map {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "arguments must be an object"}
	}
	value, failed := s.run(s.tools[i], arguments)
	if failed != nil {
		s.Log.Warn("refused a call", "tool", params.Name, "error", failed.Error)
		value = failed
	}
	return newResult(value, params.Meta[sdk.MetaKeyProtocolVersion] != nil)
}

func (s *server) run(t *tool, arguments *syntax.Node) (value any, failed *failure) {
	defer func() {
		if cause := recover(); cause != nil {
			s.Log.Error("a tool failed", "tool", t.name, "cause", source.Quote(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			value, failed = nil, fail("internal_error", "packls failed unexpectedly; its log has the cause.")
		}
	}()
	if failed := t.check(arguments); failed != nil {
		return nil, failed
	}
	return t.run(&call{s, arguments})
}

func (t *tool) check(arguments *syntax.Node) *failure {
	var issues []issue
	for _, argument := range t.arguments {
		if value := arguments.Get(argument.name); value == nil && argument.required {
			issues = append(issues, issue{argument.name, argument.name + " is required."})
		} else if value != nil && !argument.accepts(value) {
			wanted := map[syntax.Kind]string{syntax.String: "a string", syntax.Number: "a whole number, 0 or more", syntax.Bool: "true or false", syntax.Map: "an object of strings"}
			issues = append(issues, issue{argument.name, argument.name + " must be " + wanted[argument.kind] + "."})
		}
	}
	for _, member := range arguments.Members {
		if !slices.ContainsFunc(t.arguments, func(known argument) bool { return known.name == member.Key.Text }) {
			issues = append(issues, issue{"", t.name + " takes no argument " + source.Quote(member.Key.Text) + "."})
			break
		}
	}
	if issues == nil {
		return nil
	}
	return invalidInput(issues...)
}
