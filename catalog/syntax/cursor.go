package syntax

import (
	"strings"

	"github.com/packls/packls/catalog/source"
)

// Item is the step of a [Cursor] path that enters a list.
const Item = "\x00"

// Cursor says where an offset lies in JSON or YAML, however broken that is.
type Cursor struct {
	Offset int
	Path   []string    // to the value at the cursor, or to the mapping whose key is there
	Token  source.Span // the key or scalar at the cursor, with its quotes; empty between tokens
	Word   string      // that token without its quotes

	InKey    bool // a key may stand here; after "- " a plain item may too
	HasColon bool // the key is followed by its colon
	InFlow   bool // between brackets or braces
	// CommaAt is the end of the element before the cursor if no comma follows that, else 0.
	CommaAt int

	mapping *frame
}

// Siblings returns the other keys of the mapping in whose key the cursor is.
func (c Cursor) Siblings() []string {
	if c.mapping == nil {
		return nil
	}
	return c.mapping.keys
}

// frame is a collection that is still open.
type frame struct {
	list    bool
	indent  int // -1 in flow layout
	key     string
	keys    []string
	wanting bool // a key has been read, and its value has not
	filled  int  // the end of the current element, once it is complete
}

type cursorScanner struct {
	text   string
	at     int
	offset int
	json   bool
	stack  []*frame
	cursor *Cursor
}

// CursorAt scans the JSON or YAML within span. It returns false in a comment, or inside a text of several lines.
func CursorAt(text string, span source.Span, offset int, isJSON bool) (Cursor, bool) {
	s := &cursorScanner{text: text[:span.End], at: max(span.Start, source.Start(text)), offset: offset, json: isJSON}
	if offset < s.at || offset > span.End {
		return Cursor{}, false
	}
	if isJSON {
		s.flow()
	}
	for !isJSON {
		s.blockLine()
		if end := source.LineEnd(s.text, s.at); end == len(s.text) {
			break
		}
		s.at = source.NextLine(s.text, s.at)
	}
	if s.cursor == nil {
		return Cursor{}, false
	}
	return *s.cursor, true
}

func (s *cursorScanner) top() *frame {
	if len(s.stack) == 0 {
		return &frame{indent: -1, wanting: true}
	}
	return s.stack[len(s.stack)-1]
}

// mark records the cursor if it touches token. For a key, the top frame is its mapping.
func (s *cursorScanner) mark(token source.Span, inKey, hasColon bool) bool {
	if s.cursor != nil || !token.Touches(s.offset) {
		return false
	}
	top := s.top()
	s.cursor = &Cursor{Offset: s.offset, Token: token, Word: unquote(token.In(s.text)), InKey: inKey, HasColon: hasColon, InFlow: len(s.stack) > 0 && top.indent < 0}
	if s.cursor.InFlow {
		s.cursor.CommaAt = top.filled
	}
	for _, frame := range s.stack {
		switch {
		case frame.list:
			s.cursor.Path = append(s.cursor.Path, Item)
		case frame == top && inKey:
			s.cursor.mapping = frame
		default:
			s.cursor.Path = append(s.cursor.Path, frame.key)
		}
	}
	return true
}

func unquote(token string) string {
	if token != "" && (token[0] == '"' || token[0] == '\'') {
		return strings.TrimSuffix(token[1:], token[:1])
	}
	return token
}

func (s *cursorScanner) skipBlanks() {
	for s.at < len(s.text) && (s.text[s.at] == ' ' || s.text[s.at] == '\t') {
		s.at++
	}
}

func (s *cursorScanner) atLineEnd() bool {
	return s.at == len(s.text) || strings.IndexByte("#\r\n", s.text[s.at]) >= 0
}

// followedByBlank reports whether the character at offset ends a word.
func (s *cursorScanner) followedByBlank(offset int) bool {
	return offset+1 >= len(s.text) || isBlankByte(s.text[offset+1])
}

// skipToCursor skips blanks, but stops at a cursor among them if nothing follows on the line.
func (s *cursorScanner) skipToCursor() {
	start := s.at
	if s.skipBlanks(); s.atLineEnd() && start <= s.offset && s.offset <= s.at {
		s.at = s.offset
	}
}

func (s *cursorScanner) blockLine() {
	lineStart := s.at
	if s.skipToCursor(); s.atLineEnd() && s.at != s.offset || strings.HasPrefix(s.text[lineStart:], "---") {
		return
	}
	isDash := func() bool { return s.at < len(s.text) && s.text[s.at] == '-' && s.followedByBlank(s.at) }
	column := s.at - lineStart
	for len(s.stack) > 0 && (s.top().indent > column || s.top().indent == column && s.top().list && !isDash()) {
		s.stack = s.stack[:len(s.stack)-1]
	}
	if s.top().filled > 0 && column > s.top().indent {
		return // a text goes on
	}
	open := func(list bool) {
		if column = s.at - lineStart; s.top().indent != column || s.top().list != list {
			s.stack = append(s.stack, &frame{list: list, indent: column})
		}
		s.top().filled = 0
	}
	for isDash() && len(s.stack) < maxDepth {
		open(true)
		s.at++
		if s.skipToCursor(); s.offset == s.at && s.text[s.at-1] == '-' {
			return
		}
	}
	if s.at < len(s.text) && (s.text[s.at] == '[' || s.text[s.at] == '{') {
		s.flow()
		return
	}
	start := s.at
	key := s.scalar(true)
	hasColon := s.at < len(s.text) && s.text[s.at] == ':'
	if !hasColon && !key.Touches(s.offset) {
		return
	}
	after := s.at
	s.at = start
	open(false)
	s.at, s.top().key = after, unquote(key.In(s.text))
	if !s.mark(key, true, hasColon) {
		s.top().keys = append(s.top().keys, s.top().key)
	}
	if hasColon {
		s.at++
		s.blockValue()
	}
}

func (s *cursorScanner) blockValue() {
	s.skipToCursor()
	if s.at < len(s.text) && s.text[s.at] == '&' { // an anchor
		for s.at < len(s.text) && !isBlankByte(s.text[s.at]) {
			s.at++
		}
		s.skipToCursor()
	}
	if s.at < len(s.text) && (s.text[s.at] == '[' || s.text[s.at] == '{') {
		s.flow()
	} else if value := s.scalar(false); !s.mark(value, false, false) && value.End > value.Start {
		s.top().filled = value.End
	}
}

// scalar reads a quoted or plain token within one line, and the blanks after it.
func (s *cursorScanner) scalar(mayBeKey bool) source.Span {
	start, inFlow := s.at, s.json || len(s.stack) > 0 && s.top().indent < 0
	if s.at < len(s.text) && (s.text[s.at] == '"' || s.text[s.at] == '\'') {
		quote := s.text[s.at]
		for s.at++; s.at < len(s.text) && s.text[s.at] != '\n' && s.text[s.at] != '\r'; s.at++ {
			if s.text[s.at] == quote {
				s.at++
				defer s.skipBlanks()
				return source.Span{Start: start, End: s.at}
			}
			if quote == '"' && strings.HasPrefix(s.text[s.at:], `\"`) || strings.HasPrefix(s.text[s.at:], `\\`) {
				s.at++
			}
		}
		if start < s.offset && s.offset < s.at {
			s.at = s.offset // still being typed
		}
		return source.Span{Start: start, End: s.at}
	}
	end := start
	for ; s.at < len(s.text); s.at++ {
		c := s.text[s.at]
		if c == '\n' || c == '\r' || c == '#' && (s.at == start || isBlankByte(s.text[s.at-1])) || inFlow && strings.IndexByte(`,[]{}"`, c) >= 0 ||
			c == ':' && mayBeKey && (s.json || s.followedByBlank(s.at)) {
			break
		}
		if !isBlankByte(c) || s.at < s.offset && !mayBeKey {
			end = s.at + 1
		}
	}
	return source.Span{Start: start, End: end}
}

// flow reads one value in brackets or braces; for JSON, the whole text.
func (s *cursorScanner) flow() {
	base := len(s.stack)
	for first := true; first || s.json || len(s.stack) > base; first = false {
		start := s.at
		for s.at < len(s.text) && isBlankByte(s.text[s.at]) {
			s.at++
		}
		top := s.top()
		inKey := len(s.stack) > base && !top.list && !top.wanting
		atToken := s.at < len(s.text) && strings.IndexByte(",:[]{}#/", s.text[s.at]) < 0
		// Right after a value there is nothing to add.
		if start <= s.offset && (s.offset < s.at || s.offset == s.at && !atToken) && (top.filled == 0 || s.offset > start) && (!first || s.json) {
			s.mark(source.At(s.offset), inKey, false)
		}
		if s.at == len(s.text) || len(s.stack) > maxDepth {
			break
		}
		switch c := s.text[s.at]; {
		case c == '{' || c == '[':
			s.stack = append(s.stack, &frame{list: c == '[', indent: -1})
		case c == '}' || c == ']':
			s.stack = s.stack[:max(len(s.stack)-1, base)]
			s.top().wanting, s.top().filled = false, s.at+1
		case c == ',':
			top.wanting, top.filled = false, 0
		case c == ':':
			top.wanting, top.filled = true, 0
		case c == '#' || s.json && strings.HasPrefix(s.text[s.at:], "//"):
			s.at = source.LineEnd(s.text, s.at) - 1
		default:
			s.flowScalar(inKey)
			continue
		}
		s.at++
	}
	s.stack = s.stack[:base]
}

func (s *cursorScanner) flowScalar(inKey bool) {
	top, token := s.top(), s.scalar(true)
	hasColon := s.at < len(s.text) && s.text[s.at] == ':'
	inKey = inKey || hasColon && !top.list && len(s.stack) > 0
	marked := s.mark(token, inKey, hasColon)
	if top.wanting, top.filled = false, token.End; inKey {
		if top.key = unquote(token.In(s.text)); !marked {
			top.keys = append(top.keys, top.key)
		}
	}
	s.at = max(token.End, token.Start+1)
}
