package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const artifacts, artifactSize = 8, 256 << 20

func bundle(b *bench) error {
	if err := cacheArtifacts(b); err != nil {
		return err
	}
	// Each run starts with nothing left to write out from the one before.
	measure := func(output string, args ...string) (cost, error) {
		if _, err := b.once("sync"); err != nil {
			return cost{}, err
		}
		spent, err := b.once(args...)
		return spent, errors.Join(err, os.RemoveAll(filepath.Join(b.dir, output)))
	}
	plain, err := measure("out.tar", "sh", "-c", "tar -cf out.tar cache && sha256sum cache/v1/*/sha256/*")
	if err != nil {
		return err
	}
	plain.print("tar, uncompressed, and sha256sum")
	var worst cost
	for _, output := range []string{"out.tar.zst", "out.tar.gz", "out"} {
		packed, err := measure(output, b.rolec, "bundle", "-i", "host,", "-o", output)
		if err != nil {
			return err
		}
		packed.print("rolec bundle -o " + output)
		worst.elapsed, worst.peakMiB = max(worst.elapsed, packed.elapsed), max(worst.peakMiB, packed.peakMiB)
	}
	b.atMost(2, "The slowest over tar and sha256sum", ratio(worst.elapsed, plain.elapsed))
	b.atMost(200, "MiB", worst.peakMiB)
	return nil
}

// cacheArtifacts makes a project and fills its cache. Half of the artifacts are
// random, as archives and layers are, and half are a program over and over.
func cacheArtifacts(b *bench) error {
	files := filepath.Join(b.dir, "files")
	if err := os.Mkdir(files, 0o755); err != nil {
		return err
	}
	program, err := os.Open(b.rolec)
	if err != nil {
		return err
	}
	defer program.Close()
	playbook := "- hosts: all\n  gather_facts: false\n  tasks:\n"
	for i := range artifacts {
		name := fmt.Sprint("artifact", i)
		playbook += fmt.Sprintf("    - get_url: {url: \"http://files.test/%s\", dest: /opt/}\n", name)
		var content io.Reader = rand.NewChaCha8([32]byte{byte(i)})
		if i%2 == 1 {
			content = io.MultiReader(strings.NewReader(name), &endless{file: program})
		}
		file, err := os.Create(filepath.Join(files, name))
		if err != nil {
			return err
		}
		_, err = io.CopyN(file, content, artifactSize)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	if err := (project{"site.yml": playbook}).write(b.dir); err != nil {
		return err
	}
	_, err = b.once(b.rolec, "fetch", "-i", "host,", "--from", "files")
	return errors.Join(err, os.RemoveAll(files))
}

// endless reads a file over and over. It holds none of it, since a child's peak
// memory is never counted as less than that of the process which started it.
type endless struct{ file *os.File }

func (e *endless) Read(p []byte) (int, error) {
	n, err := e.file.Read(p)
	if errors.Is(err, io.EOF) {
		_, err = e.file.Seek(0, io.SeekStart)
	}
	return n, err
}
