package mcp

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// failure is the error object of a refused call. It never holds instruction text.
type failure struct {
	Error       string   `json:"error"`
	Message     string   `json:"message"`
	Name        string   `json:"name,omitzero"`
	Path        string   `json:"path,omitzero"`
	Reason      string   `json:"reason,omitzero"`
	Suggestions []string `json:"suggestions,omitzero"` // an empty list is kept
	Issues      []issue  `json:"issues,omitzero"`
}

type issue struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

func fail(code, format string, args ...any) *failure {
	return &failure{Error: code, Message: fmt.Sprintf(format, args...)}
}

func (f *failure) about(name, path string) *failure {
	f.Name, f.Path = name, path
	return f
}

func invalidInput(issues ...issue) *failure {
	messages := make([]string, len(issues))
	for i, issue := range issues {
		messages[i] = issue.Message
	}
	return &failure{Error: "invalid_input", Message: strings.Join(messages, " "), Issues: issues}
}

// withText is a success whose first text item is bare Markdown. The second is the JSON of the rest.
type withText interface {
	split() (markdown string, rest any)
}

// selfEncoding is a value that is too large to leave to reflection.
type selfEncoding interface{ appendJSON(out []byte) []byte }

func encodeJSON(value any) ([]byte, error) {
	if fast, ok := value.(selfEncoding); ok {
		return fast.appendJSON(nil), nil
	}
	// A file name need not be UTF-8.
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
}

// result encodes its content once. The SDK's own type would scan it four more times.
type result struct {
	*sdk.CallToolResult
	texts      [][]byte
	structured []byte
	typed      bool // the protocol is one without a handshake, which wants a resultType
}

func newResult(value any, typed bool) (sdk.Result, error) {
	structured, err := encodeJSON(value)
	texts := [][]byte{structured}
	if fetched, ok := value.(withText); ok && err == nil {
		markdown, rest := fetched.split()
		texts = [][]byte{[]byte(markdown), nil}
		texts[1], err = encodeJSON(rest)
	}
	if err != nil {
		return nil, err
	}
	_, failed := value.(*failure)
	return &result{&sdk.CallToolResult{IsError: failed, Content: []sdk.Content{}}, texts, structured, typed}, nil
}

func (r *result) MarshalJSON() ([]byte, error) {
	var envelope map[string]jsontext.Value
	shell, err := r.CallToolResult.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(shell, &envelope)
	}
	if delete(envelope, "content"); r.typed && err == nil {
		envelope["resultType"] = jsontext.Value(`"complete"`)
	}
	out := append(make([]byte, 0, 2*len(r.structured)+len(r.structured)/4+len(shell)+128), `{"content":[`...)
	for i, text := range r.texts {
		out, _ = jsontext.AppendQuote(append(append(out, ","[:min(i, 1)]...), `{"type":"text","text":`...), text) // bad bytes are replaced
		out = append(out, '}')
	}
	out = append(append(out, `],"structuredContent":`...), r.structured...)
	for key, value := range envelope {
		out = fmt.Appendf(out, ",%q:%s", key, value)
	}
	return append(out, '}'), err
}
