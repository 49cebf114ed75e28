//go:build !linux

package lsp

import "errors"

// inodeOf fails, which leaves every directory to the client or to polling.
func inodeOf(string) (inode, error) { return inode{}, errors.ErrUnsupported }
