package convert

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// parseTOML returns a document as a tree. Only the plain `key = value` lines above the first table have spans.
func parseTOML(text string) (*syntax.Node, error) {
	start := source.Start(text)
	input, values := []byte(text[start:]), map[string]any{}
	if err := toml.Unmarshal(input, &values); err != nil {
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decoding.Position()
			return nil, fmt.Errorf("line %d is not valid TOML (%s)", line, message)
		}
		return nil, fmt.Errorf("it is not valid TOML (%s)", message)
	}
	root := tomlNode(values)
	var parser unstable.Parser
	for parser.Reset(input); parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue; {
		line := parser.Expression()
		keys := line.Key()
		if keys.Next(); !keys.IsLast() {
			continue
		}
		if member, ok := root.Member(string(keys.Node().Data)); ok {
			at, key := start+int(line.Raw.Offset), keys.Node().Raw
			member.Key.Span = source.Span{Start: at, End: start + int(key.Offset+key.Length)}
			member.Value.Span = source.Span{Start: len(text) - len(strings.TrimLeft(text[member.Key.Span.End:], " \t=")), End: at + int(line.Raw.Length)}
		}
	}
	return root, nil
}

func tomlNode(value any) *syntax.Node {
	switch value := value.(type) {
	case string:
		return &syntax.Node{Kind: syntax.String, Text: value}
	case bool:
		return &syntax.Node{Kind: syntax.Bool, Text: fmt.Sprint(value)}
	case []any:
		list := &syntax.Node{Kind: syntax.List}
		for _, item := range value {
			list.Items = append(list.Items, tomlNode(item))
		}
		return list
	case map[string]any:
		table := &syntax.Node{Kind: syntax.Map}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table.Members = append(table.Members, syntax.Member{Key: tomlNode(key), Value: tomlNode(value[key])})
		}
		return table
	}
	return &syntax.Node{Kind: syntax.Number, Text: fmt.Sprint(value)}
}

// quoteTOML returns text as a TOML string, over several lines if it has them.
func quoteTOML(text string) string {
	multiline := strings.Contains(text, "\n")
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == '\\', r == '"' && (!multiline || i+1 == len(text) || text[i+1] == '"'):
			out.WriteString(`\` + string(r))
		case r == '\r':
			out.WriteString(`\r`) // readers may drop a bare one before LF
		case r < ' ' && r != '\n' && r != '\t', r == 0x7F:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	if multiline {
		return `"""` + "\n" + out.String() + `"""`
	}
	return `"` + out.String() + `"`
}
