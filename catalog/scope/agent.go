package scope

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// Subagent is the only origin that an agent can have.
	Subagent = "subagent"
	// SomeParent stands in for a subagent's parent session when any will do.
	SomeParent = "parent"
	// MaxDepth is the greatest delegation depth: the harness, in JavaScript,
	// counts no further.
	MaxDepth int64 = 1<<53 - 1
)

// Agent holds the facts that rules test; an empty text is an absent fact. An
// agent is top-level (no origin, depth 0, no label), as the zero Agent is, or a
// subagent (origin [Subagent], depth 1 or more, a parent session).
type Agent struct {
	Origin        string `json:"origin,omitempty"`
	Depth         int64  `json:"delegationDepth"`
	Label         string `json:"label,omitempty"`
	Cwd           string `json:"cwd,omitempty"`
	Preset        string `json:"agentPreset,omitempty"`
	ParentSession string `json:"parentSession,omitempty"`
	Seeded        bool   `json:"isSeeded,omitempty"`
}

// withImplied completes an agent that a user gave in part. An origin, a depth
// or a label makes it a subagent, whose missing origin, depth and parent
// session become [Subagent], 1 and [SomeParent]. A depth of 0 counts as missing.
func (a Agent) withImplied() Agent {
	if a.Origin != "" || a.Depth > 0 || a.Label != "" {
		a.Origin = cmp.Or(a.Origin, Subagent)
		a.Depth = cmp.Or(a.Depth, 1)
		a.ParentSession = cmp.Or(a.ParentSession, SomeParent)
	}
	return a
}

// Complete returns the agent with its implied facts, or why no such agent
// can exist. A depth that the user gave stays, even if it is 0.
func (a Agent) Complete(depthGiven bool) (Agent, error) {
	whole := a.withImplied()
	if depthGiven && a.Depth == 0 && whole.Depth > 0 {
		return whole, errors.New("depth 0 is a top-level agent, which has no origin and no label")
	}
	return whole, whole.Validate()
}

// Validate says why no agent can have these facts, or returns nil.
func (a Agent) Validate() error {
	for _, key := range []Key{Label, Cwd, AgentPreset, ParentSession} {
		if !utf8.ValidString(a.text(key)) {
			return fmt.Errorf("%s %s is not valid UTF-8", key, quote(a.text(key)))
		}
	}
	switch {
	case a.Origin != "" && a.Origin != Subagent:
		return fmt.Errorf("origin %s does not exist: use %q, or no origin for a top-level agent", quote(a.Origin), Subagent)
	case a.Depth < 0 || a.Depth > MaxDepth:
		return fmt.Errorf("depth %d is out of range: it runs from 0 to %d", a.Depth, MaxDepth)
	case a.Origin == "" && a.Depth > 0:
		return fmt.Errorf("a top-level agent has depth 0: depth %d needs origin %q", a.Depth, Subagent)
	case a.Origin == "" && a.Label != "":
		return fmt.Errorf("a top-level agent has no label: label %s needs origin %q", quote(a.Label), Subagent)
	case a.Origin != "" && a.Depth == 0:
		return errors.New("a subagent has depth 1 or more, not 0")
	case a.Origin != "" && a.ParentSession == "":
		return errors.New("a subagent has a parent session, and none is given")
	case a.Cwd != "" && !IsAbsolute(a.Cwd):
		return fmt.Errorf(`cwd %s is not absolute: start it with /, a drive such as C:\ or \\`, quote(a.Cwd))
	}
	return nil
}

// text returns the fact that a text key tests.
func (a Agent) text(key Key) string {
	switch key {
	case Origin:
		return a.Origin
	case Label:
		return a.Label
	case Cwd, CwdPrefix:
		return a.Cwd
	case ParentSession:
		return a.ParentSession
	case AgentPreset:
		return a.Preset
	}
	return ""
}

var roots = func() []string {
	all := []string{"/"}
	for _, drive := range "CDEFGHIJKLMNOPQRSTUVWXYZABcdefghijklmnopqrstuvwxyzab" {
		all = append(all, string(drive)+`:\`, string(drive)+":/")
	}
	return append(all, `\\`)
}()

// Roots yields every way in which an absolute cwd starts, commonest first: /,
// a Windows drive with either slash, and the \\ of a UNC path. They are the same
// on every system, since a scope file may be meant for another machine.
func Roots() iter.Seq[string] { return slices.Values(roots) }

// IsAbsolute reports whether path starts with one of the [Roots].
func IsAbsolute(path string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path, root) })
}
