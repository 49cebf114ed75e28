package cost

import (
	"slices"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// Entry is one thing that is loaded.
type Entry struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// Pack is what a pack costs in each phase.
type Pack struct {
	Listing int     // its entry in list_agents
	Fetch   int     // its instructions, with the names and descriptions of its skills
	Skills  []Entry // the body of each skill that loads
}

// listingTokens returns the tokens of a pack's entry in the listing.
func listingTokens(pack *catalog.Pack) int { return Tokens(pack.Metadata.ListingEntry()) }

// OfPack counts as much of a pack as can be read.
func OfPack(project catalog.Project, slot catalog.Slot) Pack {
	pack := project.Pack(slot)
	counted := Pack{Listing: listingTokens(pack)}
	if instructions := project.PackFile(slot, catalog.KindInstructions); instructions != nil {
		counted.Fetch = OfBody(project, instructions.Ref)
	}
	skills, _ := project.SkillSlots(pack.Real)
	for _, skillSlot := range skills {
		if skill, document := project.Skill(skillSlot), project.SkillDocument(slot, skillSlot.Name); skill.Fault == "" && document != nil {
			counted.Fetch += Tokens(skillSlot.Name + ": " + skill.Description)
			counted.Skills = append(counted.Skills, Entry{skillSlot.Name, OfBody(project, document.Ref)})
		}
	}
	return counted
}

// OfBody returns the tokens of a Markdown file after its frontmatter.
func OfBody(project catalog.Project, ref catalog.Ref) int {
	type key catalog.Ref
	return catalog.Derive(project, key(ref), func(project catalog.Project) int { return Tokens(project.Open(ref).Body()) })
}

// Phase is one step of loading, with its entries from the largest down.
type Phase struct {
	Name    string  `json:"name"`
	Tokens  int     `json:"tokens"`
	Entries []Entry `json:"entries"`
}

func phase(name string, entries []Entry) Phase {
	result := Phase{Name: name, Entries: append([]Entry{}, entries...)}
	slices.SortStableFunc(result.Entries, func(a, b Entry) int { return b.Tokens - a.Tokens })
	for _, entry := range entries {
		result.Tokens += entry.Tokens
	}
	return result
}

// Project is the cost of a whole project.
type Project struct {
	Phases []Phase `json:"phases"` // chain, listing, fetch and skill
	// Everything is the chain with all packs and skills put straight into the context.
	Everything int `json:"everything"`
	// Typical is the chain, the listing and the median pack.
	Typical int `json:"typical"`
	// Skipped names the packs that cannot be fetched, and so are not counted.
	Skipped []string `json:"skipped"`
}

// OfProject counts the chain of an agent in the project's root, and every pack that can be fetched.
func OfProject(project catalog.Project) Project {
	result := Project{Skipped: []string{}}
	var chain, listing, fetch, skills []Entry
	for _, file := range project.Chain() {
		chain = append(chain, Entry{file.Shown, Tokens(strings.TrimPrefix(file.Text.Content, source.BOM))})
	}
	slots := slices.DeleteFunc(slices.Clone(project.VisibleSlots()), func(slot catalog.Slot) bool {
		_, fault := project.Instructions(slot)
		if fault != "" {
			result.Skipped = append(result.Skipped, slot.Name)
		}
		return fault != ""
	})
	for i, pack := range source.Map(slots, func(slot catalog.Slot) Pack { return OfPack(project, slot) }) {
		name := slots[i].Name
		listing, fetch = append(listing, Entry{name, pack.Listing}), append(fetch, Entry{name, pack.Fetch})
		for _, skill := range pack.Skills {
			skills = append(skills, Entry{name + "/" + skill.Name, skill.Tokens})
		}
	}
	result.Phases = []Phase{phase("chain", chain), phase("listing", listing), phase("fetch", fetch), phase("skill", skills)}
	result.Everything = result.Phases[0].Tokens + result.Phases[2].Tokens + result.Phases[3].Tokens
	result.Typical = result.Phases[0].Tokens + result.Phases[1].Tokens
	if len(fetch) > 0 {
		result.Typical += result.Phases[2].Entries[len(fetch)/2].Tokens
	}
	return result
}
