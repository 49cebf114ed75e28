package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/packls/packls/catalog/source"
)

var (
	keyedLine           = source.LazyPattern(`^([ \t]*(?:- +)*)([\w$][\w.$-]*|"[^"]*"|'[^']*'):(?:[ \t]+|$)`)
	anchor              = source.LazyPattern(`[\s\[{,]&([\w-]+)`)
	blockHeaderThenText = source.LazyPattern(`^[|>][+-]? `)
	itemLine            = source.LazyPattern(`^([ \t]*)(?:- +)+`)
)

// repair reports a load error and masks its cause. It returns false if it can mask nothing more.
func (p *yamlParser) repair(err error) bool {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		p.fail(source.LineAt(p.text, p.start), "The YAML cannot be read", "Check its syntax")
		return false
	}
	at, context := p.offset(failure.Mark.Line, failure.Mark.Column), -1
	if failure.ContextMark.Line > 0 {
		context = p.offset(failure.ContextMark.Line, failure.ContextMark.Column)
	}
	if failure.Mark.Line == 0 {
		at = p.start + max(strings.IndexFunc(p.text[p.start:], func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }), 0)
	}
	if strings.Contains(failure.Message, "depth") {
		p.fail(p.wordAt(at), fmt.Sprintf("Values nest deeper than the limit of %d levels", maxDepth), "Flatten them")
		return false
	}
	if p.joinSurrogates(failure, at) || p.repairNoBreakSpace() || p.repairValue(at) || p.repairFlowToken(failure, at, context) {
		return true
	}
	// These errors surface later than their cause.
	if context >= 0 && (at >= len(p.text) || strings.Contains(failure.ContextMsg, "simple key") || strings.Contains(failure.ContextMsg, "flow") && source.LineStart(p.text, at) > context) {
		at = context
	}
	at = max(min(at, len(strings.TrimRight(p.text, " \t\r\n"))-1), p.start)
	for at > p.start && at < len(p.text) && !utf8.RuneStart(p.text[at]) {
		at--
	}
	p.explain(failure, at)
	return p.maskLine(at)
}

func (p *yamlParser) explain(failure *yaml.LoadError, at int) {
	switch span := p.wordAt(at); {
	case strings.Contains(source.Indent(p.text, at), "\t"):
		start := source.LineStart(p.text, at)
		p.fail(source.Span{Start: start, End: start + len(source.Indent(p.text, at))}, "YAML cannot be indented with tabs", "Indent with spaces")
	case strings.Contains(failure.ContextMsg, "simple key"):
		p.fail(span, "This line is not a key with a value", `Put ": " after the key, or indent the line if it continues the one above`)
	case strings.Contains(failure.ContextMsg, "quoted scalar") && (strings.Contains(failure.Message, "escape") || strings.Contains(failure.Message, "hex")):
		p.fail(p.wordAt(max(strings.LastIndexByte(p.text[:min(at+1, len(p.text))], '\\'), p.start)), "A backslash in double quotes starts an escape, and this is none", "Use single quotes, or double the backslash")
	case strings.Contains(failure.ContextMsg, "quoted scalar"):
		p.fail(span, "This quote is never closed", "Close it")
	case strings.Contains(failure.ContextMsg, "flow"):
		p.fail(span, "A comma or a closing bracket is missing", "Add it, or quote the value if it is text")
	default:
		p.fail(span, "The YAML is not valid here ("+source.Printable(failure.Message[:min(len(failure.Message), 120)])+")", "Check the indentation, and quote text that holds punctuation")
	}
}

func (p *yamlParser) wordAt(at int) source.Span {
	end := at
	for end < len(p.text) && !isBlankByte(p.text[end]) {
		end++
	}
	return source.Span{Start: at, End: end}
}

// mask overwrites span but for its blanks, and reports whether that changed anything.
func (p *yamlParser) mask(span source.Span, with byte) bool {
	masked := []byte(p.text)
	for i := span.Start; i < span.End; i++ {
		if !isBlankByte(masked[i]) || masked[i] == '\t' {
			masked[i] = with
		}
	}
	changed := string(masked) != p.text
	p.text = string(masked)
	return changed
}

// maskLine gives up on the value of a line, then on the line, then on the lines above it.
func (p *yamlParser) maskLine(at int) bool {
	line := source.LineAt(p.text, at)
	line.Start = max(line.Start, p.start)
	if key := keyedLine().FindString(line.In(p.text)); key != "" && p.mask(source.Span{Start: line.Start + len(key), End: line.End}, ' ') {
		return true
	}
	return p.mask(line, ' ')
}

// joinSurrogates rewrites an escaped surrogate pair, which the library refuses and other readers take.
func (p *yamlParser) joinSurrogates(failure *yaml.LoadError, at int) bool {
	if !strings.Contains(failure.Message, "Unicode character escape") || at < 2 {
		return false
	}
	text, end := []byte(p.text), source.LineEnd(p.text, at)
	for at -= 2; at < end; at++ {
		if r, size := unicodeEscape(p.text[at:end]); size == 12 {
			copy(text[at:], fmt.Sprintf(`\U%08X\0`, r))
			at += size - 1
		} else if size == 6 && r == utf8.RuneError {
			copy(text[at:], `\uFFFD`)
		} else if p.text[at] == '\\' {
			at++
		}
	}
	changed := string(text) != p.text
	p.text, p.paired = string(text), true
	return changed
}

var keyThenNoBreakSpace = source.LazyPattern(`(?m)^[ -]*[\w-]+:(\x{A0})`)

// repairNoBreakSpace handles what text pasted from a web page often has after a colon.
func (p *yamlParser) repairNoBreakSpace() bool {
	match := keyThenNoBreakSpace().FindStringSubmatchIndex(p.text[p.start:])
	if match == nil {
		return false
	}
	span := source.Span{Start: p.start + match[2], End: p.start + match[3]}
	p.report(source.Problem{
		Span: span, Message: "YAML does not take U+00A0 as the space after a colon", Remedy: "Replace it with an ordinary space",
		Fixes: source.Replace("Replace with an ordinary space", true, span, " "),
	})
	return p.mask(span, ' ')
}

// repairValue handles a value in block layout that is prose without its quotes.
func (p *yamlParser) repairValue(at int) bool {
	line := source.LineAt(p.text, min(at, len(p.text)))
	// The error may sit on a continuation line, so look for the line that owns it.
	for above := 0; above < 200 && line.Start >= p.start; above++ {
		if key, value, ok := p.valueOn(line); ok && value.Touches(at) && p.quoteProse(key, value) {
			return true
		}
		if line.Start == p.start || source.Indent(p.text, line.Start) == "" && line.End > line.Start {
			break
		}
		line = lineAbove(p.text, line.Start)
	}
	return false
}

// valueOn returns the key on a line and its value, with continuation lines and without a comment.
func (p *yamlParser) valueOn(line source.Span) (key string, value source.Span, ok bool) {
	match := keyedLine().FindStringSubmatch(line.In(p.text))
	if match != nil {
		key = match[2]
	} else if match = itemLine().FindStringSubmatch(line.In(p.text)); match == nil {
		return "", value, false
	}
	value = source.Span{Start: line.Start + len(match[0]), End: line.End}
	if source.IsBlank(value.In(p.text)) || p.text[value.Start] == '#' || strings.Contains(match[1], "\t") {
		return "", value, false
	}
	for next := source.NextLine(p.text, line.End); next < len(p.text); next = source.NextLine(p.text, next) {
		end := source.LineEnd(p.text, next)
		content := strings.TrimLeft(p.text[next:end], " ")
		if source.IsBlank(content) {
			continue
		}
		if end-next-len(content) <= len(match[1]) || content[0] == '#' {
			break
		}
		value.End = end
	}
	// "#12" and "the # of lines" are part of a description. After a finished sentence or a gap, "# note" is a comment.
	lastLine := max(source.LineStart(p.text, value.End), value.Start)
	if before, _, found := strings.Cut(p.text[lastLine:value.End], " # "); found && (key != "description" || strings.TrimRight(before, ".!?。 ") != before) {
		value.End = lastLine + len(before)
	}
	value.End = value.Start + len(strings.TrimRight(value.In(p.text), " \t"))
	return key, value, value.End > value.Start
}

func (p *yamlParser) quoteProse(key string, value source.Span) bool {
	raw := value.In(p.text)
	first := raw[:source.LineEnd(raw, 0)]
	isProseKey := slices.Contains([]string{"description", "reason", "label", "argument-hint", "compatibility"}, key)
	afterBracket := first[strings.IndexAny(first, "]}")+1:]
	colon := strings.Index(strings.NewReplacer("\t", " ", "\r", " ", "\n", " ").Replace(raw)+" ", ": ")
	cause, safe := "", true
	switch {
	case raw[0] == '[' && (afterBracket != first && hasWords(afterBracket) && !strings.ContainsAny(afterBracket[:1], ",]}") || isProseKey && raw == first),
		raw[0] == '{' && isProseKey && raw == first:
		cause = `starts with "` + raw[:1] + `", which YAML reads as a collection`
	case raw[0] == '"' || raw[0] == '\'':
		if end := closingQuote(raw, 0); !hasWords(strings.Split(raw[end:], " #")[0]) || end > len(first) {
			return false
		}
		cause, safe = "goes on after its closing quote", isProseKey && raw[len(raw)-1] != raw[0]
	case raw[0] == '*':
		cause = `starts with "*", which YAML reads as an alias`
	case strings.ContainsRune("@`%,", rune(raw[0])), strings.HasPrefix(raw, "- "),
		strings.ContainsRune("|>", rune(raw[0])) && strings.Trim(strings.Split(first, " #")[0], "|>+-0123456789 \t") != "":
		// In "> Some text" the text may belong on the next line.
		cause, safe = `starts with "`+raw[:1]+`", which YAML reserves`, !blockHeaderThenText().MatchString(raw)
	case strings.ContainsRune("[{|>&", rune(raw[0])) || raw[0] == '!' && !strings.HasPrefix(raw, "!!js "), colon < 0:
		return false
	case raw[0] == '!':
		value.Start += len(raw) - len(strings.TrimLeft(raw[len("!!js"):], " "))
		cause = `holds ": ", which YAML reads as the start of a mapping`
	case colon >= len(first) && !isProseKey:
		return false // more likely a key that is indented too far
	default:
		cause = `holds ": ", which YAML reads as the start of a mapping`
		safe = isProseKey || strings.Count(raw[:colon], " ") > 1
	}
	for at := len(first); at < len(raw); at = source.NextLine(raw, at) {
		// A continuation line such as "  model: x" may be meant as a key.
		if match := keyedLine().FindStringSubmatch(raw[at:source.LineEnd(raw, at)]); match != nil && match[2] == strings.ToLower(match[2]) {
			safe = false
		}
	}
	return p.maskProse(value, cause, safe)
}

func hasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// repairFlowToken handles an unquoted glob or package name between braces or brackets.
func (p *yamlParser) repairFlowToken(failure *yaml.LoadError, at, context int) bool {
	if strings.Contains(failure.ContextMsg, "alias") {
		at = context
	}
	if at >= len(p.text) || !strings.ContainsRune("*@>", rune(p.text[at])) || !strings.ContainsAny(p.text[p.start:at], "[{") {
		return false
	}
	rest := p.text[at:source.LineEnd(p.text, at)]
	if end := strings.IndexAny(rest, ",]}"); end >= 0 {
		rest = rest[:end]
	}
	rest, _, _ = strings.Cut(rest, " #")
	cause := `starts with "` + rest[:1] + `", which YAML reserves`
	if rest[0] == '*' {
		cause = `starts with "*", which YAML reads as an alias`
	}
	return p.maskProse(source.Span{Start: at, End: at + len(strings.TrimRight(rest, " \t"))}, cause, true)
}

func (p *yamlParser) maskProse(value source.Span, cause string, safe bool) bool {
	if !p.mask(value, 'x') {
		return false
	}
	if p.prose == nil {
		p.prose = map[int]source.Span{}
	}
	p.prose[value.Start] = value
	raw := value.In(p.original)
	if raw[0] == '*' && p.hasAnchorLike(raw[1:]) {
		safe = false // the alias may be misspelt, or stand above its anchor
	}
	p.report(source.Problem{
		Span:    source.Span{Start: value.Start, End: min(value.End, source.LineEnd(p.text, value.Start))},
		Message: "The unquoted value " + source.Quote(foldLines(raw)) + " " + cause, Remedy: "Put the value in quotes",
		Fixes: QuoteFix(p.original, value, safe),
	})
	return true
}

func (p *yamlParser) hasAnchorLike(name string) bool {
	return !strings.ContainsAny(name, "*? ") && slices.ContainsFunc(anchor().FindAllStringSubmatch(p.text[p.start:], -1), func(match []string) bool {
		return strings.EqualFold(name, match[1]) || source.NearMiss(name, match[1]) || source.NearMiss(match[1], name)
	})
}

// QuoteFix returns the fix that turns the raw text at span into a quoted YAML string.
func QuoteFix(text string, span source.Span, safe bool) []source.Fix {
	raw, quote := span.In(text), `"`
	if strings.ContainsAny(raw, `"\`) || strings.HasPrefix(raw, "*") {
		quote = "'"
	}
	edits := []source.Edit{{Span: source.At(span.Start), Text: quote}}
	for i := range len(raw) {
		if quote == "'" && raw[i] == '\'' {
			edits = append(edits, source.Edit{Span: source.Span{Start: span.Start + i, End: span.Start + i + 1}, Text: "''"})
		}
	}
	edits = append(edits, source.Edit{Span: source.At(span.End), Text: quote})
	return []source.Fix{{Title: "Quote the value", Safe: safe, Edits: edits}}
}
