// Package rules holds every check of packls, each with its documentation.
package rules

import (
	"strings"

	"github.com/packls/packls/analysis"
)

// All returns the rules, in the order of the manual.
func All() []*analysis.Rule {
	return []*analysis.Rule{
		invalidEncoding, fileTooLarge, unreadableFile, pathEscape, caseCollision, missingFile,
		jsonSyntax, yamlSyntax, missingFrontmatter,
		missingField, unknownField, invalidField, duplicateKey, truncatedValue,
		invalidName, nameMismatch, emptyInstructions,
		brokenLink, brokenAnchor, unclosedFence, hiddenCharacter, leakedSecret,
		unknownReference, unknownTool, ignoredFrontmatter,
		unresolvedCatalog, catalogCycle, hiddenPack, selectionClash, ordersInMetadata, overBudget,
		bootstrapMissing, bootstrapIncomplete, bootstrapCutOff,
		scopeNeverMatches, scopeAfterCatchAll, scopeShadowed, scopeLateException, scopeRedundant,
		scopeBadGlob, scopeNotMounted, scopeExpectation, scopeTooComplex,
		unusedIgnore, tooManyFindings, internalError,
	}
}

// The files of the pack that every example starts from.
const (
	metadataPath     = ".compass/reviewer/agent.json"
	instructionsPath = ".compass/reviewer/instructions.md"
	skillPath        = ".compass/reviewer/skills/write-tests/SKILL.md"
	configPath       = ".compass/config.json"

	soundMetadata = `{
  "name": "reviewer",
  "description": "Reviews Go changes.",
  "whenToUse": "When a pull request changes Go code.",
  "modelHint": "A strong reasoning model."
}
`
	soundInstructions = "Read the change, then report.\n"
	soundSkill        = "---\nname: write-tests\ndescription: Use when a change has no tests.\n---\nStart from the failing case.\n"
)

// files builds an example from paths and their texts.
func files(pathsAndTexts ...string) (example []analysis.ExampleFile) {
	for i := 0; i < len(pathsAndTexts); i += 2 {
		example = append(example, analysis.ExampleFile{Path: pathsAndTexts[i], Text: pathsAndTexts[i+1]})
	}
	return example
}

func metadataWith(old, replacement string) []analysis.ExampleFile {
	return files(metadataPath, strings.Replace(soundMetadata, old, replacement, 1))
}

func skillWith(old, replacement string) []analysis.ExampleFile {
	return files(skillPath, strings.Replace(soundSkill, old, replacement, 1))
}

// packAt is a second pack, with pairs of texts replaced in its metadata.
func packAt(dir string, replacements ...string) []analysis.ExampleFile {
	return files(dir+"/agent.json", strings.NewReplacer(replacements...).Replace(soundMetadata), dir+"/instructions.md", "Check the change against the team's list.\n")
}
