package scope

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/packls/packls/catalog/source"
)

// Describe puts the condition as a clause, such as: label matches "test-*".
// Like every description here it is plain text on one line, with control
// characters escaped and long values cut short. Markdown needs escaping of its own.
func (c Condition) Describe() string {
	switch {
	case c.Key == DelegationDepth:
		return "depth is " + c.describeBounds()
	case c.Key == IsSeeded:
		return fmt.Sprintf("%s is %t", c.Key, c.Seeded)
	case c.Key == CwdPrefix:
		return "cwd starts with " + quote(c.Text)
	case c.Text != "" && strings.Trim(c.Text, "*") == "":
		return string(c.Key) + " is present"
	case strings.ContainsAny(c.Text, "*?"):
		return string(c.Key) + " matches " + quote(c.Text)
	}
	return string(c.Key) + " is " + quote(c.Text)
}

var opWords = map[Op]string{Gte: "at least ", Gt: "above ", Lte: "at most ", Lt: "below "}

func (c Condition) describeBounds() string {
	if len(c.Bounds) == 0 {
		return "any number"
	}
	words := make([]string, len(c.Bounds))
	for i, b := range c.Bounds {
		words[i] = opWords[b.Op] + strconv.FormatFloat(b.Value, 'g', -1, 64)
	}
	return joinWords(words)
}

// whyNot says how the agent fails the condition.
func (c Condition) whyNot(a Agent) string {
	fact, value := c.Key, a.text(c.Key)
	if fact == CwdPrefix {
		fact = Cwd
	}
	switch {
	case c.Key == DelegationDepth:
		return fmt.Sprintf("depth is %d, not %s", a.Depth, c.describeBounds())
	case c.Key == IsSeeded:
		return fmt.Sprintf("%s is %t, not %t", fact, a.Seeded, c.Seeded)
	case value == "" && a.Origin == "" && (fact == Origin || fact == Label):
		return "a top-level agent has no " + string(fact)
	case value == "":
		return "the agent has no " + string(fact)
	case c.Key == CwdPrefix:
		return fmt.Sprintf("cwd %s does not start with %s", quote(value), quote(c.Text))
	}
	return fmt.Sprintf("%s %s does not match %s", fact, quote(value), quote(c.Text))
}

// Describe puts the agent as a noun phrase, such as: a subagent at depth 1 with
// label "lint". It leaves out absent facts, and a subagent's [SomeParent].
func (a Agent) Describe() string {
	phrase := "top-level agent"
	if a.Origin != "" {
		phrase = fmt.Sprintf("subagent at depth %d", a.Depth)
		if a.ParentSession == SomeParent {
			a.ParentSession = ""
		}
	}
	if a.Seeded {
		phrase = "seeded " + phrase
	}
	var facts []string
	for _, key := range []Key{Label, Cwd, AgentPreset, ParentSession} {
		if value := a.text(key); value != "" {
			facts = append(facts, string(key)+" "+quote(value))
		}
	}
	if len(facts) > 0 {
		phrase += " with " + joinWords(facts)
	}
	return "a " + phrase
}

// RuleName names the rule at index as users count, or the [DefaultRule].
func RuleName(index int) string {
	if index == DefaultRule {
		return "the default"
	}
	return "rule " + strconv.Itoa(index+1)
}

// RuleNames names the first few of one or more rules, and counts the rest.
func RuleNames(indexes []int) string {
	const most = 5
	if len(indexes) == 1 {
		return RuleName(indexes[0])
	}
	var words []string
	for _, index := range indexes[:min(len(indexes), most)] {
		words = append(words, strconv.Itoa(index+1))
	}
	if len(indexes) > most {
		words = append(words, source.Number(len(indexes)-most)+" more")
	}
	return "rules " + joinWords(words)
}

// Flags returns the flags that give this agent to packls scope explain, in full
// and quoted for a shell.
func (a Agent) Flags() string {
	var words []string
	for _, flag := range [][2]string{
		{"--origin", a.Origin}, {"--depth", strconv.FormatInt(a.Depth, 10)}, {"--label", a.Label},
		{"--cwd", a.Cwd}, {"--preset", a.Preset}, {"--parent-session", a.ParentSession},
	} {
		if flag[1] != "" {
			words = append(words, flag[0], shellWord(source.Redact(flag[1])))
		}
	}
	if a.Seeded {
		words = append(words, "--seeded")
	}
	return strings.Join(words, " ")
}

func shellWord(value string) string {
	switch {
	case !strings.ContainsFunc(value, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./:-", r)
	}):
		return value
	case !strings.ContainsFunc(value, unprintable):
		return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	// Only $'...' carries a control character without showing it to the terminal.
	escaped := strconv.Quote(value)
	return "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`) + "'"
}

func unprintable(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }

// quote shows a user's value. It doubles backslashes only beside real escapes,
// so that Windows paths read as they were written.
func quote(value string) string {
	const longest = 120
	value = source.Redact(value)
	if short := fmt.Sprintf("%.*s", longest, value); len(short) < len(value) {
		value = short + "…"
	}
	if strings.ContainsFunc(value, unprintable) || strings.Contains(value, `"`) {
		return strconv.Quote(value)
	}
	return `"` + value + `"`
}

func joinWords(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
