package convert

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

var errNotes = errors.New("it has no frontmatter, so it is taken for notes")

// agent is a host's agent file that has been read.
type agent struct {
	catalog.AgentFile
	origin   origin
	header   *header
	body     string
	name     string // valid for a pack
	identity string
	metadata catalog.Metadata
	bundle   *bundle
}

// sourceProject returns the project in which an agent file lies.
func sourceProject(snapshot catalog.Snapshot, file catalog.AgentFile) catalog.Project {
	root := file.Folder
	if file.Plugin {
		root = filepath.Dir(root)
	} else if hosts.At(root) != nil {
		root = filepath.Dir(filepath.Dir(root))
	}
	return snapshot.Project(snapshot.FS.RealPath(root))
}

func readAgent(into catalog.Project, file catalog.AgentFile) (*agent, error) {
	from := sourceProject(into.Snapshot, file)
	text, err := readToCopy(from, file.Path, from.FS.RealPath(file.Folder))
	if err = cmp.Or(err, checkEncoding(text)); err != nil {
		return nil, err
	}
	if file.IsNotes(text) {
		return nil, errNotes
	}
	a := &agent{AgentFile: file, origin: origin{Host: file.Host.ID, Path: source.Relative(into.Root, file.Path), File: file.Name(), Digest: digest(text)}}
	if a.origin.Header, a.body, err = split(file.Host, text); err != nil {
		return nil, err
	}
	if a.header, err = parseHeader(file.Host, a.origin.Header); err != nil {
		return nil, err
	}
	switch {
	case file.Host == hosts.Gemini && strings.Contains(a.origin.Header, "agent_card_") && source.IsBlank(a.body):
		return nil, errors.New("it is a remote agent, which has no instructions")
	case source.IsBlank(a.body) && source.IsBlank(a.header.description()):
		return nil, errors.New("it has neither instructions nor a description")
	}
	a.name = cmp.Or(slug(nativeName(file.Host, a.header, file.Name()), "agent"), slug(hosts.Stem(file.Path), "agent"), slug(a.header.scalar("name"), "agent"), "agent")
	a.identity = digest(a.header.canonical() + "\n" + a.body)
	a.bundle = newBundle()
	a.metadata, a.bundle.notes = deriveMetadata(a)
	if a.header.text != a.origin.Header {
		a.bundle.note("its frontmatter is not valid YAML and was read key by key")
	}
	if err := a.addInstructions(); err != nil {
		return nil, err
	}
	intoPack(into, from, from.FS.RealPath(file.Folder), a.bundle).followLinks(file.Path, catalog.InstructionsFile, a.body)
	return a, nil
}

// intoPack returns a copier for a pack that has no name yet. Links care only how deep it lies.
func intoPack(into, from catalog.Project, home string, b *bundle) copier {
	return copier{bundle: b, from: from, home: home, into: into, landing: filepath.Join(into.Root, catalog.DirName, "pack")}
}

func (a *agent) addInstructions() error {
	instructions := a.body
	switch {
	case source.IsBlank(a.body):
		instructions, a.origin.BlankBody = a.header.description()+"\n", &a.body
		a.bundle.note("it has no instructions, so its description stands in for them")
	case strings.HasPrefix(a.body, source.BOM):
		instructions = source.BOM + a.body // readers drop the first
	}
	if len(instructions) > catalog.MaxInstructions {
		return fmt.Errorf("its instructions have %s but a pack holds %s; move parts into files that it links to",
			source.Count(len(instructions), "byte"), source.Number(catalog.MaxInstructions))
	}
	if err := checkEncoding(instructions); err != nil {
		return err
	}
	a.bundle.files[catalog.InstructionsFile] = file{content: instructions}
	return nil
}

// isCopyOf reports the same agent again, perhaps under another name, as plugins repeat one.
func (a *agent) isCopyOf(other *agent) bool {
	return a.identity == other.identity && (a.name == other.name || hosts.Stem(a.Path) == hosts.Stem(other.Path))
}
