package mcp

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/packls/packls/catalog/scope"
	"github.com/packls/packls/catalog/source"
)

const (
	mostRecords = 10_000  // whatever maxRecords says
	mostLogged  = 100_000 // past this the agents that were logged are forgotten
)

// record is a verdict that was applied.
type record struct {
	verdict
	SessionID  string `json:"sessionId,omitzero"`
	ChainBytes int    `json:"chainBytes"`
	ChainChars int    `json:"chainChars"`
}

// verdictList is a project's latest verdicts, with totals over all since the last reset.
type verdictList struct {
	ProjectRoot string   `json:"projectRoot"`
	Verdicts    []record `json:"verdicts"`
	Counts      struct {
		Keep   int `json:"keep"`
		Omit   int `json:"omit"`
		Report int `json:"report"`
	} `json:"counts"`
	SavedBytes   int `json:"savedBytes"`   // by omit
	SavableBytes int `json:"savableBytes"` // if report were omit
}

// verdictBook is all that the server remembers between calls.
type verdictBook struct {
	mu        sync.Mutex
	byProject map[string]verdictList
	logged    map[[sha256.Size]byte]bool
}

func (b *verdictBook) record(c *call, root string, limit int, next record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byProject == nil {
		b.byProject = map[string]verdictList{}
	}
	list := b.byProject[root]
	list.Verdicts = latest(append(list.Verdicts, next), min(limit, mostRecords))
	switch next.Policy {
	case scope.Keep:
		list.Counts.Keep++
	case scope.Omit:
		list.Counts.Omit, list.SavedBytes = list.Counts.Omit+1, list.SavedBytes+next.ChainBytes
	case scope.Report:
		list.Counts.Report, list.SavableBytes = list.Counts.Report+1, list.SavableBytes+next.ChainBytes
	}
	b.byProject[root] = list

	// An agent is logged again only if an edit of the rules has changed its policy.
	identity := sha256.Sum256(fmt.Appendf(nil, "%q %q %#v %s", root, next.SessionID, next.Agent, next.Policy))
	if b.logged[identity] {
		return
	}
	if b.logged == nil || len(b.logged) >= mostLogged {
		b.logged = map[[sha256.Size]byte]bool{}
	}
	b.logged[identity] = true
	c.Log.Info("decided a scope", "projectRoot", root, "agent", next.Agent.Describe(), "sessionId", source.Redact(next.SessionID),
		"policy", next.Policy, "why", next.Why, "reason", next.Reason, "chainBytes", next.ChainBytes, "chainChars", next.ChainChars)
}

func latest(records []record, count int) []record { return records[max(len(records)-count, 0):] }

func (b *verdictBook) list(c *call) (any, *failure) {
	project, failed := c.project()
	if failed != nil {
		return nil, failed
	}
	config, _ := scopeConfig(project)
	limit := config.MaxRecords
	if asked := c.arguments.Get("limit"); asked != nil {
		limit = int(min(asked.Float(), float64(limit)))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	list := b.byProject[project.Root]
	list.ProjectRoot, list.Verdicts = project.Root, slices.Clone(latest(list.Verdicts, limit))
	if c.arguments.Get("reset").True() {
		delete(b.byProject, project.Root)
	}
	return list, nil
}
