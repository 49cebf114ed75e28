package mcp

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

type listing struct {
	ProjectRoot string             `json:"projectRoot"`
	CompassPath string             `json:"compassPath"`
	Found       bool               `json:"found"`
	Agents      []catalog.Metadata `json:"agents"`
	Problems    []problem          `json:"problems"`
}

type problem struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Reason string   `json:"reason"`
	Chain  []string `json:"chain,omitzero"`
}

// reason words a fault for a list of problems.
func reason(fault catalog.Fault, malformed string) string {
	if fault == catalog.CaseCollision || fault == catalog.InvalidName || fault == catalog.PathEscape {
		return string(fault)
	}
	return malformed + ":" + string(fault)
}

// readableProject fails if the project has a .compass that cannot be listed.
func (c *call) readableProject() (catalog.Project, *failure) {
	project, failed := c.project()
	if failed == nil && project.Index().Err != nil {
		failed = fail("catalog_unreadable", "The catalog cannot be read: %v.", project.Index().Err).about("", source.Join(project.Root, catalog.DirName))
	}
	return project, failed
}

func listAgents(c *call) (any, *failure) {
	project, failed := c.readableProject()
	if failed != nil {
		return nil, failed
	}
	list := &listing{ProjectRoot: project.Root, CompassPath: source.Join(project.Root, catalog.DirName), Found: project.Index().Found}
	for _, reference := range project.Index().Problems {
		list.Problems = append(list.Problems, problem(reference))
	}
	packs := project.Packs()
	list.Agents = make([]catalog.Metadata, 0, len(packs))
	for _, pack := range packs {
		if pack.Fault == "" {
			list.Agents = append(list.Agents, pack.Metadata)
		} else {
			list.Problems = append(list.Problems, problem{Name: pack.Slot.Name, Path: pack.Slot.Dir(), Reason: reason(pack.Fault, "malformed_pack")})
		}
	}
	slices.SortFunc(list.Agents, func(a, b catalog.Metadata) int { return strings.Compare(a.Name, b.Name) })
	c.logProblems(list.Problems)
	c.Log.Info("listed packs", "projectRoot", project.Root, "packs", len(list.Agents), "problems", len(list.Problems))
	return list, nil
}

// maxProblemsLogged keeps a host that does not read the log from filling the pipe in one call.
const maxProblemsLogged = 20

func (c *call) logProblems(problems []problem) {
	for _, problem := range problems[:min(len(problems), maxProblemsLogged)] {
		c.Log.Warn("passed over a faulty entry", "name", problem.Name, "path", problem.Path, "reason", problem.Reason)
	}
}

func (l *listing) appendJSON(out []byte) []byte {
	rest := *l
	rest.Agents = nil
	shell, _ := encodeJSON(rest) // plain strings always encode
	// Inside a JSON string the quotes would be escaped, so this is the key itself.
	before, after, _ := strings.Cut(string(shell), `"agents":[`)
	size := len(shell)
	for _, agent := range l.Agents {
		size += len(agent.Description) + len(agent.WhenToUse) + len(agent.ModelHint) + 160
	}
	out = append(slices.Grow(out, size), before+`"agents":[`...)
	for i, agent := range l.Agents {
		out = agent.AppendJSON(append(out, ","[:min(i, 1)]...))
	}
	return append(out, after...)
}
