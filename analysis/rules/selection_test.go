package rules

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

func agentText(topic string) string {
	return "---\nname: agent\ndescription: Handles " + topic + ".\ntools: Read, Grep\n---\n" + strings.Repeat("## Step\n\nRead the change, then report on `it`.\n\n", 150)
}

// liveAgents opens a folder of agents as an editor would, and returns the path of the first.
func liveAgents(tb testing.TB, runner *analysis.Runner, count int) (catalog.Snapshot, string) {
	root := source.Disk(nil).RealPath(tb.TempDir())
	for i := range count {
		if err := source.WriteFile(root, filepath.Join(root, ".claude", "agents", fmt.Sprint("a", i, ".md")), agentText(fmt.Sprint("topic", i))); err != nil {
			tb.Fatal(err)
		}
	}
	return catalog.NewSnapshot(source.Live(func(string) {}), runner.Options(), root), filepath.Join(root, ".claude", "agents", "a0.md")
}

func TestAnEditReachesTheAgentItClashesWith(t *testing.T) {
	runner := analysis.NewRunner(All())
	snapshot, first := liveAgents(t, runner, 3)
	for _, step := range []struct {
		topic    string
		findings int
	}{{"topic0", 0}, {"topic2", 2}, {"other work", 0}} {
		snapshot.FS = snapshot.FS.Overlaid(first, source.NewText(agentText(step.topic)))
		if findings := runner.CheckAll(snapshot, snapshot.Files()); len(findings) != step.findings {
			t.Errorf("with %q: %s", step.topic, describe("", findings))
		}
	}
}

func BenchmarkEditAmong1000Agents(b *testing.B) {
	for _, scope := range []string{"edited file", "all files"} {
		b.Run(scope, func(b *testing.B) {
			runner := analysis.NewRunner(All())
			snapshot, first := liveAgents(b, runner, 1000)
			refs := snapshot.Files()
			runner.CheckAll(snapshot, refs)
			if scope == "edited file" {
				refs = refs[:1]
			}
			for i := 0; b.Loop(); i++ {
				snapshot.FS = snapshot.FS.Overlaid(first, source.NewText(agentText(fmt.Sprint("edit", i))))
				runner.CheckAll(snapshot, refs)
			}
		})
	}
}
