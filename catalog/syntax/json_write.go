package syntax

import (
	"encoding/json"
	"io"
	"strings"
)

// WriteJSON writes an indented value, with <, > and & as they are.
func WriteJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// FormatJSON returns what [WriteJSON] writes, for a value that always encodes.
func FormatJSON(value any) string {
	var out strings.Builder
	_ = WriteJSON(&out, value) // a builder never fails
	return out.String()
}

// QuoteJSON returns text as a JSON string.
func QuoteJSON(text string) string { return strings.TrimSuffix(FormatJSON(text), "\n") }
