package catalog

import (
	"fmt"

	"github.com/packls/packls/catalog/syntax"
)

// Template returns a first agent.json, instructions.md or SKILL.md for the pack or skill of this name. It checks clean.
func Template(file, name string) string {
	switch file {
	case MetadataFile:
		return fmt.Sprintf("{\n  \"name\": %s,\n  \"description\": %s,\n  \"whenToUse\": %s,\n  \"modelHint\": \"Any capable model.\"\n}\n",
			syntax.QuoteJSON(name), syntax.QuoteJSON("Handles "+name+" work."), syntax.QuoteJSON("When a task calls for "+name+"."))
	case SkillFile:
		return frontmatterTemplate(name, "Use when a task calls for "+name+".") + "\n# " + name + "\n\nWrite the steps of this skill here.\n"
	}
	return "# " + name + "\n\nWrite here what the agent that does the work needs to know.\n"
}

func frontmatterTemplate(name, description string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n", syntax.QuoteYAML(name), syntax.QuoteYAML(description))
}
