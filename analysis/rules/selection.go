package rules

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/packls/packls/analysis"
	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/fields"
	"github.com/packls/packls/catalog/source"
)

var selectionClash = &analysis.Rule{
	Code: "selection-clash", Severity: source.Warning, Summary: "No word of two packs' `whenToUse`, or of two agents' descriptions, tells them apart.",
	Doc: "An orchestrator can only guess between them. Case, punctuation, word order, endings and words such as \"the\" do not count, " +
		"but one word of substance (AWS against Azure) or a direction (JSON to YAML) does. " +
		"Outside packs, the agents of one folder are compared, and so are the skills of one folder.",
	Bad:  slices.Concat(files(metadataPath, soundMetadata), packAt(".compass/auditor", "reviewer", "auditor", "When a pull request changes Go code.", "For pull requests changing Go code")),
	Good: slices.Concat(files(metadataPath, soundMetadata), packAt(".compass/auditor", "reviewer", "auditor", "Go code", "access rights")),
	Check: func(pass *analysis.Pass, document *catalog.Document) {
		if document.Kind != catalog.KindAgent && document.Kind != catalog.KindSkill {
			return
		}
		folder := catalog.NativeFolder(document.Ref)
		// A skill that is a project of its own lies beside strangers, such as other checkouts.
		if !source.Within(folder, document.Root) && filepath.Base(folder) != catalog.SkillsDir {
			return
		}
		if problem, ok := folderClashes(pass.Project, folder, document.Kind)[document.Path]; ok {
			pass.Report(problem)
		}
	},
	CheckCatalog: func(pass *analysis.Pass) {
		for _, group := range clashes(listing(pass.Project)) {
			for _, member := range group {
				pass.ReportAt(member.at, clash(member, group, "whenToUse"))
			}
		}
	},
}

// candidate is something that an orchestrator chooses among others.
type candidate struct {
	name    string
	at      source.Location // the text that it is chosen by
	meaning string          // empty if it is not offered
	bytes   int             // of its entry in a listing
	own     bool            // it is in the project's own catalog
}

// listing returns the packs of a project as candidates. An edit recomputes only that of its pack.
func listing(project catalog.Project) []*candidate {
	type listingKey struct{}
	type packKey struct {
		slot catalog.Slot
		home string
	}
	return catalog.Derive(project, listingKey{}, func(project catalog.Project) []*candidate {
		home := project.FS.Stat(project.Root, catalog.DirName).Real
		return source.Map(project.VisibleSlots(), func(slot catalog.Slot) *candidate {
			return catalog.Derive(project, packKey{slot, home}, func(project catalog.Project) *candidate {
				pack := project.Pack(slot)
				if pack.Fault != "" {
					return &candidate{}
				}
				return &candidate{slot.Name, pack.FieldLocation("whenToUse"), meaning(pack.Metadata.WhenToUse), len(pack.Metadata.ListingEntry()), slot.Parent == home}
			})
		})
	})
}

// folderClashes compares the agents or skills of a folder once for all of them, and returns the problems by path.
func folderClashes(project catalog.Project, folder string, kind catalog.Kind) map[string]source.Problem {
	type folderKey struct {
		folder string
		kind   catalog.Kind
	}
	type fileKey catalog.Ref
	return catalog.Derive(project.Project(""), folderKey{folder, kind}, func(all catalog.Project) map[string]source.Problem {
		candidates := source.Map(all.NativeFiles(folder, kind), func(ref catalog.Ref) *candidate {
			return catalog.Derive(all.Project(ref.Root), fileKey(ref), func(project catalog.Project) *candidate { return nativeCandidate(project, ref, folder) })
		})
		problems := map[string]source.Problem{}
		for _, group := range clashes(candidates) {
			for _, member := range group {
				problems[member.at.Path] = clash(member, group, "description")
			}
		}
		return problems
	})
}

func nativeCandidate(project catalog.Project, ref catalog.Ref, folder string) *candidate {
	header := project.NativeHeader(ref)
	header.Ref = ref
	description := header.Value().Get("description")
	manual := slices.ContainsFunc([]string{"disable-model-invocation", "disable", "disabled"}, func(key string) bool { return header.Value().Get(key).True() })
	isLink := project.FS.Stat(filepath.Dir(ref.Path), filepath.Base(ref.Path)).Link // a second name, not a rival
	if header.Broken || description.Str() == "" || manual || isLink || project.Settings().Ignores(ref.Path) {
		return &candidate{}
	}
	name, _, _ := strings.Cut(source.Relative(folder, ref.Path), "/")
	return &candidate{name: name, at: header.At(fields.Head(header.Content(), description, nil)), meaning: meaning(description.Text)}
}

// clashes returns the groups of candidates that mean the same.
func clashes(candidates []*candidate) (groups [][]*candidate) {
	first := make(map[string]*candidate, len(candidates))
	groupOf := map[*candidate]int{}
	for _, next := range candidates {
		earlier, seen := first[next.meaning]
		switch _, grouped := groupOf[earlier]; {
		case next.meaning == "":
		case !seen:
			first[next.meaning] = next
		case !grouped:
			groupOf[earlier], groups = len(groups), append(groups, []*candidate{earlier, next})
		default:
			groups[groupOf[earlier]] = append(groups[groupOf[earlier]], next)
		}
	}
	return groups
}

func clash(member *candidate, group []*candidate, key string) source.Problem {
	const mostRelated = 5
	problem := source.Problem{Span: member.at.Span, Effect: "an orchestrator can only guess between them", Remedy: "Say what sets this one apart"}
	for _, other := range group[:min(len(group), mostRelated+1)] {
		if other == member || len(problem.Related) == mostRelated {
			continue
		}
		if problem.Related == nil {
			problem.Message = "No word tells this " + key + " from that of " + source.Quote(other.name)
		}
		problem.Related = append(problem.Related, source.Related{Location: other.at, Message: "The " + key + " of " + source.Quote(other.name)})
	}
	if len(group) > 2 {
		problem.Message += " and " + source.Count(len(group)-2, "other")
	}
	return problem
}

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "it", "is", "are", "be", "of", "for", "in", "on", "and", "or", "when", "whenever", "if", "you", "your", "use", "any":
		return true
	}
	return false
}

// isDirection reports a word that gives the order of its neighbours a meaning.
func isDirection(word string) bool {
	switch word {
	case "to", "from", "into", "before", "after", "than", "not", "without", "except", "over", "then":
		return true
	}
	return false
}

// meaning reduces a text to the words that can tell it from another.
func meaning(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '+' && r != '#' && (unicode.IsPunct(r) || unicode.IsSpace(r) || r < unicode.MaxASCII && unicode.IsSymbol(r))
	})
	var kept []string
	direction := ""
	for i, word := range words {
		switch {
		case isFiller(word) && (word != "a" || i < len(words)-1): // as in "variant A"
		case isDirection(word) && (word != "to" || len(kept) > 0):
			direction += word + " "
		case word != "to":
			kept, direction = append(kept, direction+stem(word)), ""
		}
	}
	if kept = append(kept, direction); len(kept) == 1 {
		return strings.Join(words, " ")
	}
	slices.Sort(kept)
	return strings.Join(slices.Compact(kept), "|")
}

func stem(word string) string {
	for _, ending := range []string{"ing", "s", "e"} {
		if len(word) >= len(ending)+5 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}
