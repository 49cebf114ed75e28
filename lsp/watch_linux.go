package lsp

import "syscall"

func inodeOf(dir string) (inode, error) {
	var stat syscall.Stat_t
	err := syscall.Stat(dir, &stat)
	return inode{uint64(stat.Dev), stat.Ino}, err //nolint:unconvert // Dev is narrower on some architectures
}
