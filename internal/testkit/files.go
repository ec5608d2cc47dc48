// Package testkit has what the tests of many packages need: files, the programs
// that they run, and random input. A helper that fails ends the test.
package testkit

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Succeed ends the test if there is an error.
func Succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns the content of the file at a path, which may be given in parts.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	Succeed(t, err)
	return string(content)
}

// Write makes a file, and the folders above it.
func Write(t testing.TB, path, content string) {
	t.Helper()
	Succeed(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Succeed(t, os.WriteFile(path, []byte(content), 0o644))
}

// Copy returns a temporary copy of a folder.
func Copy(t testing.TB, from fs.FS, folder string) (dir string) {
	t.Helper()
	files, err := fs.Sub(from, folder)
	Succeed(t, err)
	dir = t.TempDir()
	Succeed(t, os.CopyFS(dir, files))
	return dir
}

// Gunzip unpacks with the standard library, and so judges the compressor that rolec uses.
func Gunzip(t testing.TB, packed []byte) string {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	Succeed(t, err)
	content, err := io.ReadAll(reader)
	Succeed(t, err)
	return string(content)
}
