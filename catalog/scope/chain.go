package scope

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog/source"
)

// ChainNames are the files of a directory that join the chain, in order.
var ChainNames = []string{"AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"}

// MaxChainFile is the size in bytes above which dsh passes over a file.
const MaxChainFile = 1 << 20

// ChainFile is one file of the chain.
type ChainFile struct {
	Path   string // a link keeps its own name here
	Shown  string // the path as the agent sees it
	Target source.Target
	Text   *source.Text
}

// Chain holds the files that a host puts into an agent's context, from the broadest to the nearest.
type Chain []ChainFile

// ReadChain reads the chain files from the real directory root down to cwd.
func ReadChain(fs source.FS, root, cwd string) Chain {
	return ReadGuardedChain(fs, root, cwd, func(_ string, target source.Target) *source.Text {
		text, _ := fs.Read(target, MaxChainFile)
		return text
	})
}

// ReadGuardedChain is [ReadChain] with a reader of its own, which returns nil for a file that is left out.
func ReadGuardedChain(fs source.FS, root, cwd string, read func(path string, target source.Target) *source.Text) Chain {
	var chain Chain
	if cwd != root && source.Within(cwd, root) {
		chain = ReadGuardedChain(fs, root, filepath.Dir(cwd), read)
	}
	inherited := len(chain)
	for _, name := range ChainNames {
		path, target := source.Join(cwd, name), fs.Stat(cwd, name)
		text := read(path, target)
		if text == nil || slices.ContainsFunc(chain[inherited:], func(earlier ChainFile) bool {
			return strings.TrimFunc(earlier.Text.Content, source.IsSpace) == strings.TrimFunc(text.Content, source.IsSpace)
		}) {
			continue
		}
		chain = append(chain, ChainFile{path, source.Relative(root, path), target, text})
	}
	return chain
}

// globalFile returns the path of the user's own chain file, and the path as agents see it.
func globalFile() (path, shown string) {
	user, _ := os.UserHomeDir() // without one the path is relative, and no file is found
	standard, home := filepath.Join(user, ".dsh"), strings.TrimSpace(os.Getenv("DSH_HOME"))
	if home == "~" || strings.HasPrefix(home, "~/") {
		home = filepath.Join(user, home[1:])
	}
	if absolute, err := filepath.Abs(home); home != "" && err == nil && absolute != standard {
		return filepath.Join(absolute, "AGENTS.md"), "$DSH_HOME/AGENTS.md"
	}
	return filepath.Join(standard, "AGENTS.md"), "~/.dsh/AGENTS.md"
}

// WithGlobal returns the chain with the user's own file in front, if that can be read.
func (c Chain) WithGlobal(fs source.FS) Chain {
	path, shown := globalFile()
	if !filepath.IsAbs(path) {
		return c
	}
	target := fs.Resolve(path)
	text, err := fs.Read(target, MaxChainFile)
	if err != nil {
		return c
	}
	path = fs.EntryPath(path)
	rest := slices.DeleteFunc(slices.Clone(c), func(file ChainFile) bool { return file.Path == path })
	return append(Chain{{path, shown, target, text}}, rest...)
}
