package convert

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/hosts"
	"github.com/packls/packls/catalog/source"
)

// The files that import and export store. Users commit them, so later releases must read this version.
const (
	recordFile    = "origin.json"  // in a pack
	ledgerFile    = "exports.json" // in a catalog
	formatVersion = 1
)

// record is what import keeps of the files that a pack came from.
type record struct {
	Version  int               `json:"version"`
	Sources  []origin          `json:"sources"`
	Skills   map[string]string `json:"skillHeaders,omitempty"` // the frontmatter that had to be mended, by skill
	Identity string            `json:"identity"`               // equal for copies of one agent
	Metadata catalog.Metadata  `json:"metadata"`               // as import wrote it
	Files    map[string]string `json:"files"`                  // the digests of what import wrote
}

type origin struct {
	Host      string  `json:"host"`
	Path      string  `json:"path"` // from the project's root
	File      string  `json:"file"` // from the host's agents folder
	Digest    string  `json:"digest"`
	Header    string  `json:"header"`
	BlankBody *string `json:"blankBody,omitempty"` // a pack may have none, so it holds a stand-in
}

func (o *origin) header() (*header, error) {
	h, err := parseHeader(hosts.ByID(o.Host), o.Header)
	if err != nil {
		return nil, fmt.Errorf("the header in its %s is unusable: %w", recordFile, err)
	}
	return h, nil
}

// ledger lists the files that export may replace.
type ledger struct {
	Version int                 `json:"version"`
	Files   map[string]exported `json:"files"` // by path from the project's root
}

type exported struct {
	Host   string `json:"host"`
	Pack   string `json:"pack"`
	Digest string `json:"digest"`
	Body   string `json:"body,omitempty"`  // the digest of the instructions, in a file that a pack was imported from
	Found  bool   `json:"found,omitempty"` // it was there with the right content, so it is never removed
}

// digest passes over a BOM and the kind of line end, which editors and git change on their own.
func digest(content string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(strings.TrimPrefix(content, source.BOM), "\r\n", "\n")))
	return hex.EncodeToString(sum[:])
}

// readStored fills value from one of our files, and reports whether that exists.
func readStored(project catalog.Project, path string, value any) (bool, error) {
	text, err := readGuarded(project, path, project.FS.RealPath(filepath.Dir(path)))
	if isMissing(err) {
		return false, nil
	}
	var stored struct{ Version int }
	content := []byte(strings.TrimPrefix(text, source.BOM))
	if err == nil {
		err = json.Unmarshal(content, &stored)
	}
	switch {
	case err != nil:
	case stored.Version != formatVersion:
		err = fmt.Errorf("it has version %d, and this packls reads version %d", stored.Version, formatVersion)
	default:
		err = json.Unmarshal(content, value)
	}
	if err != nil {
		return false, fmt.Errorf("%s is unusable: %w; restore or remove it", source.Relative(project.Root, path), err)
	}
	return true, nil
}

// readRecord returns the record in a pack's folder, or nil if it has none.
func readRecord(project catalog.Project, dir string) (*record, error) {
	var stored record
	path := source.Join(dir, recordFile)
	if exists, err := readStored(project, path, &stored); !exists {
		return nil, err
	}
	sound := true
	for name := range stored.Files {
		sound = sound && filepath.IsLocal(name)
	}
	for _, origin := range stored.Sources {
		sound = sound && hosts.ByID(origin.Host) != nil && filepath.IsLocal(origin.File)
	}
	if !sound {
		return nil, fmt.Errorf("%s names an unknown host, or a path that leaves its folder; restore or remove it", source.Relative(project.Root, path))
	}
	return &stored, nil
}

func ledgerPath(project catalog.Project) string {
	return filepath.Join(project.Root, catalog.DirName, ledgerFile)
}

func readLedger(project catalog.Project) (*ledger, error) {
	stored := &ledger{Version: formatVersion}
	_, err := readStored(project, ledgerPath(project), stored)
	if stored.Files == nil {
		stored.Files = map[string]exported{}
	}
	return stored, err
}
