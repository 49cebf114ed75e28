package mcp

import (
	"slices"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
)

// origin says where something was fetched from.
type origin struct {
	ProjectRoot string `json:"projectRoot"`
	CompassPath string `json:"compassPath"`
	AgentPath   string `json:"agentPath"`
}

type packDetails struct {
	origin
	catalog.Metadata
	Skills        []skillSummary `json:"skills"`
	SkillProblems []problem      `json:"skillProblems"`
}

type skillSummary struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

type fetchedPack struct {
	packDetails
	Instructions string `json:"instructions"`
}

func (p fetchedPack) split() (string, any) { return p.Instructions, p.packDetails }

type skillDetails struct {
	origin
	AgentName string `json:"agentName"`
	skillSummary
	SkillPath string `json:"skillPath"`
}

type fetchedSkill struct {
	skillDetails
	Instructions string `json:"instructions"`
}

func (s fetchedSkill) split() (string, any) { return s.Instructions, s.skillDetails }

type assetPath struct {
	origin
	AgentName string `json:"agentName"`
	Name      string `json:"name"`
	Path      string `json:"path"`
}

func checkName(noun catalog.Noun, name string) *failure {
	if fields.ValidName(name) {
		return nil
	}
	failed := fail("invalid_name", "The %s name %s must be %s.", noun, source.Quote(name), fields.NameRule)
	if repaired := catalog.RepairName(name); repaired != "" {
		failed.Suggestions = []string{repaired}
	}
	return failed
}

// refusal words a fault of a pack, skill, resource or script. A malformed one's message ends in its token, as clients expect.
func refusal(noun catalog.Noun, name string, fault catalog.Fault) *failure {
	switch fault {
	case catalog.CaseCollision:
		return fail(string(fault), "Several entries differ from the %s name %q only in case, so none is served.", noun, name)
	case catalog.PathEscape:
		return fail(string(fault), "The %s %q is behind a link that leaves its folder, so it is not served.", noun, name)
	}
	code := "malformed_pack"
	if noun == catalog.SkillNoun {
		code = "malformed_skill"
	}
	failed := fail(code, "The %s %q is malformed: %s.", noun, name, fault)
	failed.Reason = string(fault)
	return failed
}

func unknown(code string, noun catalog.Noun, name string, pool []string) *failure {
	failed := fail(code, "There is no %s %q.", noun, name).about(name, "")
	failed.Suggestions = suggest(name, pool)
	return failed
}

func catalogMissing(project catalog.Project) *failure {
	return fail("catalog_missing", "The project has no %s folder.", catalog.DirName).about("", source.Join(project.Root, catalog.DirName))
}

// pack runs the checks that all fetches share. badPart is the fault of a second name, which ranks just after that of the pack's.
func (c *call) pack(name string, badPart *failure) (project catalog.Project, pack *catalog.Pack, failed *failure) {
	if failed = checkName(catalog.PackNoun, name); failed == nil {
		failed = badPart
	}
	if failed == nil {
		project, failed = c.readableProject()
	}
	if failed != nil {
		return project, nil, failed
	}
	slot, found := project.Find(name)
	switch {
	case !project.Index().Found:
		return project, nil, catalogMissing(project)
	case !found:
		return project, nil, unknown("unknown_agent", catalog.PackNoun, name, project.PackNames())
	case slot.Fault == catalog.CaseCollision:
		return project, nil, refusal(catalog.PackNoun, name, slot.Fault).about(name, slot.Parent)
	}
	if pack = project.Pack(slot); pack.Fault != "" {
		return project, nil, refusal(catalog.PackNoun, name, pack.Fault).about(name, slot.Dir())
	}
	return project, pack, nil
}

func originOf(project catalog.Project, pack *catalog.Pack) origin {
	return origin{project.Root, pack.Slot.Parent, pack.Real}
}

func fetchPack(c *call) (any, *failure) {
	name := c.text("name")
	project, pack, failed := c.pack(name, nil)
	if failed != nil {
		return nil, failed
	}
	instructions, fault := project.Instructions(pack.Slot)
	if fault != "" {
		return nil, refusal(catalog.PackNoun, name, fault).about(name, pack.Slot.Dir())
	}
	details := packDetails{origin: originOf(project, pack), Metadata: pack.Metadata}
	slots, fault := project.SkillSlots(pack.Real)
	if fault != "" {
		details.SkillProblems = []problem{{Name: catalog.SkillsDir, Path: source.Join(pack.Real, catalog.SkillsDir), Reason: reason(fault, "malformed_skill")}}
	}
	for _, slot := range catalog.ByName(slots) {
		if skill := project.Skill(slot); skill.Fault == "" {
			details.Skills = append(details.Skills, skillSummary{slot.Name, skill.Description})
		} else {
			details.SkillProblems = append(details.SkillProblems, problem{Name: slot.Name, Path: slot.Dir(), Reason: reason(skill.Fault, "malformed_skill")})
		}
	}
	c.logProblems(details.SkillProblems)
	c.Log.Info("fetched a pack", "projectRoot", project.Root, "name", name)
	return fetchedPack{details, instructions}, nil
}

func fetchSkill(c *call) (any, *failure) {
	name := c.text("skillName")
	project, pack, failed := c.pack(c.text("agentName"), checkName(catalog.SkillNoun, name))
	if failed != nil {
		return nil, failed
	}
	slots, fault := project.SkillSlots(pack.Real)
	slot, found := catalog.FindSkill(slots, name)
	switch {
	case fault != "":
		return nil, refusal(catalog.SkillNoun, name, fault)
	case !found:
		return nil, unknown("unknown_skill", catalog.SkillNoun, name, catalog.ValidNames(slots))
	case slot.Fault == catalog.CaseCollision:
		return nil, refusal(catalog.SkillNoun, name, slot.Fault).about(name, "")
	}
	skill := project.Skill(slot)
	switch {
	case skill.Fault == catalog.Unreadable && skill.Real == "":
		return nil, refusal(catalog.SkillNoun, name, skill.Fault)
	case skill.Fault != "":
		return nil, refusal(catalog.SkillNoun, name, skill.Fault).about(name, slot.Dir())
	}
	c.Log.Info("fetched a skill", "projectRoot", project.Root, "agentName", pack.Slot.Name, "name", name)
	return fetchedSkill{skillDetails{originOf(project, pack), pack.Slot.Name, skillSummary{name, skill.Description}, skill.Real}, skill.Instructions()}, nil
}

func fetchAsset(c *call, noun catalog.Noun, name string) (any, *failure) {
	var badName *failure
	if !catalog.ValidAssetName(name) {
		badName = fail("invalid_name", "The %s name %s must be %s.", noun, source.Quote(name), catalog.AssetNameRule)
	}
	project, pack, failed := c.pack(c.text("agentName"), badName)
	if failed != nil {
		return nil, failed
	}
	switch path, fault := project.Asset(pack.Real, noun.Folder(), name); fault {
	case "":
		c.Log.Info("fetched a path", "projectRoot", project.Root, "agentName", pack.Slot.Name, "name", name)
		return assetPath{originOf(project, pack), pack.Slot.Name, name, path}, nil
	case catalog.Unknown:
		pool := project.AssetNames(pack.Real, noun.Folder())
		if slices.Contains(pool, name) {
			pool = nil // it is a directory
		}
		return nil, unknown("unknown_"+string(noun), noun, name, pool)
	case catalog.CaseCollision:
		return nil, refusal(noun, name, fault).about(name, "")
	default:
		return nil, refusal(noun, name, fault)
	}
}
