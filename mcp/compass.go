package mcp

import (
	"reflect"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/syntax"
)

func compassTools() toolSet {
	text := func(name, doc string) argument { return argument{name, syntax.String, true, doc} }
	pack := text("agentName", "The pack's name.")
	asset := func(noun catalog.Noun, description string) *tool {
		name := text(string(noun)+"Name", "The file's name in the pack's "+noun.Folder()+" folder.")
		return &tool{
			name: "fetch_" + string(noun) + "_path", description: description, output: reflect.TypeFor[assetPath](),
			arguments: []argument{pack, name, projectRootArgument},
			run:       func(c *call) (any, *failure) { return fetchAsset(c, noun, c.text(name.name)) },
		}
	}
	return toolSet{
		instructions: "This project keeps task instructions in packs. If you were assigned a pack, fetch it with fetch_agent_instructions; " +
			"otherwise call list_agents and choose by whenToUse. When you delegate, pass on only the pack's name: the agent that does the work fetches it. " +
			"Fetch a pack's skills, resources and scripts only when its instructions call for them.",
		tools: []*tool{
			{
				name: "list_agents", arguments: []argument{projectRootArgument}, output: reflect.TypeFor[listing](), run: listAgents,
				description: "List the instruction packs by their metadata, without their instructions. Use it to choose a pack for yourself or for a subagent.",
			},
			{
				name: "fetch_agent_instructions", arguments: []argument{text("name", pack.doc), projectRootArgument}, output: reflect.TypeFor[fetchedPack](), run: fetchPack,
				description: "Get one pack's instructions and the list of its skills. Call it only if you do the work yourself.",
			},
			{
				name: "fetch_skill_instructions", arguments: []argument{pack, text("skillName", "The skill's name."), projectRootArgument},
				output: reflect.TypeFor[fetchedSkill](), run: fetchSkill,
				description: "Get one skill of a pack, when its description fits the step at hand.",
			},
			asset(catalog.ResourceNoun, "Get the absolute path of a pack's resource file, to read it yourself."),
			asset(catalog.ScriptNoun, "Get the absolute path of a pack's script. The server does not run it."),
		},
	}
}
