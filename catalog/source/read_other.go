//go:build !unix

package source

import (
	"io"
	"os"
)

func openDir(path string) (*os.File, error) { return os.Open(path) }

func readRegular(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	switch info, err := file.Stat(); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errNotRegular
	case info.Size() > int64(limit):
		return "", ErrTooLarge
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return "", ErrTooLarge
	}
	return string(content), err
}
