package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/packls/packls/catalog/source"
)

const (
	singleQuotes = "'‘’‚"
	doubleQuotes = `"“”„`
)

func (p *jsonParser) atQuote() bool {
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	return r == '"' || strings.ContainsRune(singleQuotes+doubleQuotes, r)
}

func (p *jsonParser) quoted() *Node {
	start := p.at
	if p.peek() == '"' {
		end := start + 1
		for end < len(p.text) && p.text[end] != '"' && p.text[end] != '\n' && p.text[end] != '\r' {
			if p.text[end] == '\\' && end+1 < len(p.text) && p.text[end+1] != '\n' && p.text[end+1] != '\r' {
				end++
			}
			end++
		}
		if end < len(p.text) && p.text[end] == '"' {
			p.at = end + 1
			return &Node{Kind: String, Style: Quoted, Span: source.Span{Start: start, End: p.at}, Text: p.decode(start+1, end)}
		}
	}
	return p.wronglyQuoted()
}

// wronglyQuoted reads a string in single or curly quotes, or one that its line does not close.
func (p *jsonParser) wronglyQuoted() *Node {
	start := p.at
	opener, size := utf8.DecodeRuneInString(p.text[start:])
	closers, name := doubleQuotes, "curly"
	if strings.ContainsRune(singleQuotes, opener) {
		closers = singleQuotes
	}
	if opener == '\'' {
		name = "single"
	}
	edits := []source.Edit{{Span: source.Span{Start: start, End: start + size}, Text: `"`}}
	nested := 0 // curly quotes that are open within the text
	for p.at += size; !p.atEnd() && p.peek() != '\n' && p.peek() != '\r' && len(edits) < maxProblems; {
		r, width := utf8.DecodeRuneInString(p.text[p.at:])
		here := source.Span{Start: p.at, End: p.at + width}
		p.at = here.End
		switch {
		case r == '\\' && p.peek() == '\'':
			edits = append(edits, source.Edit{Span: here})
			p.at++
		case r == '\\' && (p.peek() == '\\' || p.peek() == '"'):
			p.at++
		case r == opener && r != '"' && r != '\'' && strings.HasSuffix(p.text[:here.Start], " "):
			nested++
		case nested > 0 && r > utf8.RuneSelf && strings.ContainsRune(closers, r):
			nested--
		case strings.ContainsRune(closers, r) && p.atStringEnd():
			span := source.Span{Start: start, End: p.at}
			edits = append(edits, source.Edit{Span: here, Text: `"`})
			p.slip(span, "JSON needs straight double quotes, not "+name+" ones", "Replace them",
				[]source.Fix{{Title: "Use straight double quotes", Safe: true, Edits: edits}})
			return &Node{Kind: String, Style: Quoted, Span: span, Text: p.text[start+size : here.Start]}
		case r == '"':
			edits = append(edits, source.Edit{Span: here, Text: `\"`})
		}
	}
	span := source.Span{Start: start, End: p.at}
	p.fail(span, "This text is not closed on its line", `End it with a double quote, and write a line break as \n`)
	return &Node{Kind: String, Style: Quoted, Span: span, Text: p.text[start+size : p.at]}
}

// atStringEnd tells a closing quote from an apostrophe by what follows it.
func (p *jsonParser) atStringEnd() bool {
	rest := strings.TrimLeft(p.text[p.at:], " \t")
	if rest == "" || strings.ContainsRune(":]}/\r\n", rune(rest[0])) {
		return true
	}
	if rest[0] != ',' {
		return false
	}
	// In 'for users', admins' the comma belongs to the text.
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest[1:], " \t"))
	word, _, isKey := strings.Cut(rest[1:min(len(rest), 40)], ":")
	return next == utf8.RuneError || strings.ContainsRune(singleQuotes+doubleQuotes+"[]{}/\r\n", next) ||
		isKey && !strings.Contains(strings.TrimSpace(word), " ")
}

func (p *jsonParser) decode(start, end int) string {
	raw := p.text[start:end]
	if !strings.ContainsFunc(raw, func(r rune) bool { return r < ' ' || r == '\\' }) {
		return raw
	}
	var out strings.Builder
	for at := start; at < end; {
		c := p.text[at]
		if c != '\\' {
			if c < ' ' && !p.lost {
				here, escape := source.Span{Start: at, End: at + 1}, strings.Trim(QuoteJSON(string(c)), `"`)
				p.slip(here, fmt.Sprintf("JSON text cannot hold the control character U+%04X", c), "Write it as "+escape,
					source.Replace("Write it as "+escape, true, here, escape))
			}
			out.WriteByte(c)
			at++
		} else if i := strings.IndexByte(`"\/bfnrt`, p.text[at+1]); i >= 0 {
			out.WriteByte("\"\\/\b\f\n\r\t"[i])
			at += 2
		} else if r, size := unicodeEscape(p.text[at:end]); size > 0 {
			out.WriteRune(r)
			at += size
		} else {
			_, size := utf8.DecodeRuneInString(p.text[at+1:])
			if here := (source.Span{Start: at, End: at + 1 + size}); !p.lost {
				p.slip(here, source.Quote(here.In(p.text))+" is not a JSON escape", `Write a backslash as \\`,
					source.Replace("Double the backslash", false, source.At(at), `\`))
			}
			out.WriteByte(c)
			at++
		}
	}
	return out.String()
}

// unicodeEscape reads \uXXXX, or a surrogate pair of them. A lone surrogate gives U+FFFD.
func unicodeEscape(text string) (r rune, size int) {
	unit := func(text string) (rune, bool) {
		if len(text) < 6 || text[:2] != `\u` {
			return 0, false
		}
		value, err := strconv.ParseUint(text[2:6], 16, 16)
		return rune(value), err == nil
	}
	first, ok := unit(text)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(first) {
		return first, 6
	}
	second, _ := unit(text[6:])
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		return pair, 12
	}
	return utf8.RuneError, 6
}
