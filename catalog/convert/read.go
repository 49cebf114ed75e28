package convert

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/packls/packls/catalog"
	"github.com/packls/packls/catalog/source"
)

// readBytes reads a file through any links. For one that does not exist the error is [fs.ErrNotExist].
func readBytes(files source.FS, path string) (string, error) {
	text, err := files.Read(files.Resolve(path), source.MaxFileSize)
	switch {
	case errors.Is(err, source.ErrTooLarge):
		return "", fmt.Errorf("it is larger than the limit of %s", source.Count(source.MaxFileSize, "byte"))
	case err != nil:
		return "", fmt.Errorf("it cannot be read (%w)", err)
	}
	return text.Content, nil
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func readText(files source.FS, path string) (string, error) {
	text, err := readBytes(files, path)
	if err != nil {
		return "", err
	}
	return text, checkEncoding(text)
}

func checkEncoding(text string) error {
	if problem := source.EncodingProblem(text); problem != nil {
		return errors.New(problem.Statement() + " " + problem.Advice())
	}
	if source.LooksWide(text) {
		return errors.New("it is saved as UTF-16; save it as UTF-8")
	}
	return nil
}

// readGuarded reads a file that belongs in the real folder home, unless it leads to one that may be private.
func readGuarded(project catalog.Project, path, home string) (string, error) {
	target := project.FS.Resolve(path)
	target.Link = target.Link || !source.Within(target.Real, home) // a folder on the way may be the link
	if !project.MayServe(target, filepath.Base(path), home) {
		return "", fmt.Errorf("it leads to %s, which may be private", source.Quote(source.Relative(project.Root, target.Real)))
	}
	return readBytes(project.FS, path)
}

// readToCopy is [readGuarded] for a source, whose links may lead anywhere in its repository.
func readToCopy(from catalog.Project, path, home string) (string, error) {
	return readGuarded(from.Project(from.RepositoryRoot()), path, home)
}
