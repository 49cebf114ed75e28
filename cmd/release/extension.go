package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

const extensionDir = "editors/vscode"

// buildExtension bundles the code that all platforms share. It installs packages only if the lock file is newer than they are.
func buildExtension() error {
	wanted, err := os.Stat(filepath.Join(extensionDir, "package-lock.json"))
	if err != nil {
		return err
	}
	if installed, err := os.Stat(filepath.Join(extensionDir, "node_modules", ".package-lock.json")); err != nil || installed.ModTime().Before(wanted.ModTime()) {
		if err := run(extensionDir, exec.Command("npm", "ci", "--ignore-scripts")); err != nil {
			return err
		}
	}
	return run(extensionDir, exec.Command("npm", "run", "build"))
}

// packageExtension adds the extension to a folder that has the program in bin/, and packs that as a .vsix.
func packageExtension(dir, target, vsix string) error {
	if err := os.Mkdir(filepath.Join(dir, "dist"), 0o777); err != nil {
		return err
	}
	for _, name := range []string{"package.json", "README.md", "dist/extension.js"} {
		data, err := os.ReadFile(filepath.Join(extensionDir, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	vsce, vsceErr := filepath.Abs(filepath.Join(extensionDir, "node_modules/@vscode/vsce/vsce"))
	vsix, vsixErr := filepath.Abs(vsix)
	if err := errors.Join(vsceErr, vsixErr); err != nil {
		return err
	}
	return run(dir, exec.Command("node", vsce, "package", "--no-dependencies", "--allow-missing-repository", "--skip-license", "--target", target, "--out", vsix))
}
