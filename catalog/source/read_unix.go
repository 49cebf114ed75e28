//go:build unix

package source

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"unsafe"
)

func openDir(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
}

// readRegular uses system calls directly, as os.File makes twice as many. The
// flags keep a file that was just swapped for a pipe or a link from being followed.
func readRegular(path string, limit int) (string, error) {
	fd, err := retry(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	})
	if err != nil {
		return "", err
	}
	defer func() { _ = syscall.Close(fd) }()
	var stat syscall.Stat_t
	switch err := syscall.Fstat(fd, &stat); {
	case err != nil:
		return "", err
	case stat.Mode&syscall.S_IFMT != syscall.S_IFREG:
		return "", errNotRegular
	case stat.Size > int64(limit):
		return "", ErrTooLarge
	}
	content := make([]byte, 0, stat.Size+1)
	for {
		content = slices.Grow(content, 1)
		n, err := retry(func() (int, error) { return syscall.Read(fd, content[len(content):cap(content)]) })
		if err != nil {
			return "", err
		}
		if content = content[:len(content)+n]; len(content) > limit {
			return "", ErrTooLarge
		}
		if n == 0 || int64(len(content)) == stat.Size {
			return unsafe.String(unsafe.SliceData(content), len(content)), nil
		}
	}
}

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
