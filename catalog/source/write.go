package source

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// WriteFile replaces or creates a file atomically and keeps its mode. It writes
// through links, but only to a place below the real directory root.
func WriteFile(root, path, content string) error {
	disk := Disk(nil)
	real := disk.RealPath(path)
	if !Within(real, root) {
		return fmt.Errorf("%s leads outside %s, so it is not written", path, root)
	}
	mode, exists := fs.FileMode(0o666), false
	if info, err := os.Lstat(real); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file, so it is not written", path)
		}
		mode, exists = info.Mode().Perm(), true
	}
	if err := os.MkdirAll(filepath.Dir(real), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(real), fmt.Sprintf(".packls-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	_, err = file.WriteString(content)
	if exists {
		// The umask may have narrowed the mode, and a crash must not leave an empty file in place of the old one.
		err = errors.Join(err, file.Chmod(mode), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(temporary, real)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}
