package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/packls/packls/catalog/source"
)

type ignorePattern struct {
	dir      string
	glob     string
	anchored bool // matches the path from dir, not just the name
	dirsOnly bool
	negated  bool
}

type ignorePatterns []ignorePattern

// ignorePatternsIn returns what git ignores in dir, reading no directory above top.
func ignorePatternsIn(fs source.FS, top, dir string) ignorePatterns {
	type key struct{ top, dir string }
	return source.Memo(fs, key{top, dir}, func(fs source.FS) (patterns ignorePatterns) {
		entries, _ := fs.List(dir)
		if source.Has(entries, ".git") {
			patterns = readIgnoreFile(fs, dir, fs.Resolve(filepath.Join(dir, ".git", "info", "exclude")))
		} else if dir != top {
			patterns = slices.Clip(ignorePatternsIn(fs, top, filepath.Dir(dir)))
		}
		if source.Has(entries, ".gitignore") {
			patterns = append(patterns, readIgnoreFile(fs, dir, fs.Stat(dir, ".gitignore"))...)
		}
		return patterns
	})
}

func readIgnoreFile(fs source.FS, dir string, target source.Target) (patterns ignorePatterns) {
	text, err := fs.Read(target, source.MaxFileSize)
	if err != nil {
		return nil
	}
	for line := range strings.Lines(strings.TrimPrefix(text.Content, source.BOM)) {
		if line = strings.TrimRight(line, "\r\n"); !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		pattern := ignorePattern{dir: dir}
		line, pattern.negated = strings.CutPrefix(line, "!")
		line, pattern.dirsOnly = strings.CutSuffix(line, "/")
		pattern.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // in git it does not match the folder itself
		}
		pattern.glob = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(pattern.glob) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// skip reports whether the walk passes over an entry.
func (patterns ignorePatterns) skip(path string, isDir bool) bool {
	name := filepath.Base(path)
	if name == ".git" || name == "node_modules" {
		return true
	}
	for _, pattern := range slices.Backward(patterns) {
		subject := name
		if pattern.anchored {
			subject = filepath.ToSlash(path[len(source.Join(pattern.dir, "")):])
		}
		if (isDir || !pattern.dirsOnly) && doublestar.MatchUnvalidated(pattern.glob, subject) {
			return !pattern.negated
		}
	}
	return false
}

// reachable reports whether a walk from top gets to dir.
func reachable(fs source.FS, top, dir string) bool {
	for ; dir != top; dir = filepath.Dir(dir) {
		if ignorePatternsIn(fs, top, filepath.Dir(dir)).skip(dir, true) {
			return false
		}
	}
	return true
}

// ignoreTop returns from where on ignore files count for a walk of folder. One
// that the user named is walked even if git ignores it.
func ignoreTop(fs source.FS, folder string) string {
	if top := nearest(fs, folder, ".git"); top != "" && reachable(fs, top, folder) {
		return top
	}
	return folder
}
