package catalog

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packls/packls/catalog/source"
	"github.com/packls/packls/catalog/syntax"
)

// LinkTarget is where a link to a local file leads.
type LinkTarget struct {
	Written  string // the path part, decoded; empty for a link within the file
	Fragment string // decoded
	Base     string // the folder that Written starts from
	Path     string // with links unresolved; where it would be, if it does not exist
	Exists   bool
	Meant    string // Written with a slip mended, if that exists
}

var (
	hasScheme  = source.LazyPattern(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	lineSuffix = source.LazyPattern(`:\d+(?:[:-]\d+)?$`) // as in main.go:12
	isTemplate = source.LazyPattern(`[{}<>$*|]|^~|^\[|^@|^\.\.\.$|^…$|%[A-Z_]{3,}%`)
)

// ResolveLink follows a destination from a document, or else from the root of
// its project. Letter case counts. It returns false for what names no local file.
func (p Project) ResolveLink(from Ref, destination string) (LinkTarget, bool) {
	if strings.HasPrefix(destination, "//") || hasScheme().MatchString(destination) {
		return LinkTarget{}, false
	}
	written, fragment, _ := strings.Cut(destination, "#")
	written, _, _ = strings.Cut(written, "?")
	if strings.Contains(written, ":") {
		written = lineSuffix().ReplaceAllString(written, "")
	}
	target := LinkTarget{Written: unescape(written), Fragment: unescape(fragment), Base: filepath.Dir(from.Path), Path: from.Path, Exists: true}
	if written == "" {
		return target, !isTemplate().MatchString(fragment)
	}
	bases := []string{target.Base, p.Root, p.RepositoryRoot()}
	rooted := strings.HasPrefix(written, "/")
	if rooted {
		bases = bases[1:]
	}
	target.Exists, target.Path = false, filepath.Join(bases[0], target.Written)
	for _, base := range slices.Compact(bases) {
		for _, spelling := range slices.Compact([]string{target.Written, written}) {
			actual, ok := p.trace(base, spelling)
			if ok && actual == spelling {
				target.Base, target.Path, target.Exists, target.Meant = base, filepath.Join(base, spelling), true, ""
				return target, true
			}
			if ok && target.Meant == "" {
				target.Meant = actual
			}
		}
	}
	// A path from "/" that is not in the project may be a route of a web site.
	return target, !rooted && !isTemplate().MatchString(written)
}

func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// trace follows a path through directory listings, mending slips, and returns it as the disk spells it.
func (p Project) trace(dir, written string) (string, bool) {
	parts := strings.Split(strings.ReplaceAll(written, `\`, "/"), "/")
	for i, part := range parts {
		if part == "" || part == "." || part == ".." {
			dir = filepath.Join(dir, part)
			continue
		}
		real := p.FS.Resolve(dir)
		if real.Kind != source.Dir {
			return "", false
		}
		entries, _ := p.FS.List(real.Real)
		at := slices.IndexFunc(entries, func(entry source.Entry) bool { return entry.Name == part })
		if at < 0 {
			parts[i] = nearestEntry(part, entries)
			at = slices.IndexFunc(entries, func(entry source.Entry) bool { return entry.Name == parts[i] })
		}
		if at < 0 || entries[at].Kind == source.Broken && p.FS.Stat(real.Real, parts[i]).Real == "" {
			return "", false
		}
		dir = source.Join(dir, parts[i])
	}
	return strings.Join(parts, "/"), true
}

func nearestEntry(name string, entries []source.Entry) string {
	var near []string
	for _, entry := range entries {
		if strings.EqualFold(name, entry.Name) || source.NearMiss(name, entry.Name) {
			near = append(near, entry.Name)
		}
	}
	slices.Sort(near)
	return source.Nearest(name, near)
}

// Outline is the places that a link's fragment can name in a Markdown file.
type Outline struct {
	Text *source.Text
	*syntax.Markdown
}

var noOutline = Outline{Markdown: &syntax.Markdown{}}

// OutlineOf returns the anchors of a link's target. It returns false unless that is Markdown, all of which was parsed.
func (p Project) OutlineOf(from *Document, target LinkTarget) (Outline, bool) {
	if target.Path == from.Path {
		return Outline{from.Text, from.Markdown}, len(from.Content()) <= syntax.MaxMarkdown
	}
	if extension := strings.ToLower(filepath.Ext(target.Path)); extension != ".md" && extension != ".markdown" {
		return noOutline, false
	}
	type key string
	outline := source.Memo(p.FS, key(target.Path), func(fs source.FS) Outline {
		text, err := fs.Read(fs.Resolve(target.Path), syntax.MaxMarkdown)
		if err != nil || source.EncodingProblem(text.Content) != nil {
			return noOutline
		}
		return Outline{text, syntax.ParseMarkdown(text.Content, syntax.SplitFrontmatter(text.Content, true).Body)}
	})
	return outline, outline.Text != nil
}

// SplitLink returns the spans of the path and of the fragment in a link's destination.
func SplitLink(text string, link syntax.Link) (path, fragment source.Span) {
	raw := link.Span.In(text)
	path, fragment = link.Span, source.At(link.Span.End)
	if end := strings.IndexAny(raw, "?#"); end >= 0 {
		path.End = path.Start + end
	}
	if hash := strings.IndexByte(raw, '#'); hash >= 0 {
		fragment.Start = link.Span.Start + hash + 1
	}
	return path, fragment
}

// EscapeLink returns a path as it is written in a link.
func EscapeLink(path string) string {
	return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", "<", "%3C", ">", "%3E").Replace(path)
}
