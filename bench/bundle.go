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

func bundle(b *bench) {
	cacheArtifacts(b)
	// Each run starts with nothing left to write out from the one before.
	measure := func(output string, args ...string) cost {
		b.once("sync")
		spent := b.once(args...)
		check(os.RemoveAll(filepath.Join(b.dir, output)))
		return spent
	}
	plain := measure("out.tar", "sh", "-c", "tar -cf out.tar cache && sha256sum cache/v1/*/sha256/*")
	plain.print("tar, uncompressed, and sha256sum")
	var worst cost
	for _, output := range []string{"out.tar.zst", "out.tar.gz", "out"} {
		packed := measure(output, b.rolec, "bundle", "-i", "host,", "-o", output)
		packed.print("rolec bundle -o " + output)
		worst.elapsed, worst.peakMiB = max(worst.elapsed, packed.elapsed), max(worst.peakMiB, packed.peakMiB)
	}
	b.atMost(2, "The slowest over tar and sha256sum", ratio(worst.elapsed, plain.elapsed))
	b.atMost(200, "MiB", worst.peakMiB)
}

// cacheArtifacts makes a project and fills its cache. Half of the artifacts are
// random, as archives and layers are, and half are a program over and over.
func cacheArtifacts(b *bench) {
	files := filepath.Join(b.dir, "files")
	check(os.Mkdir(files, 0o755))
	program := must(os.Open(b.rolec))
	defer program.Close()
	playbook := "- hosts: all\n  gather_facts: false\n  tasks:\n"
	for i := range artifacts {
		name := fmt.Sprint("artifact", i)
		playbook += fmt.Sprintf("    - get_url: {url: \"http://files.test/%s\", dest: /opt/}\n", name)
		var content io.Reader = rand.NewChaCha8([32]byte{byte(i)})
		if i%2 == 1 {
			content = io.MultiReader(strings.NewReader(name), &endless{file: program})
		}
		file := must(os.Create(filepath.Join(files, name)))
		must(io.CopyN(file, content, artifactSize))
		check(file.Close())
	}
	project{"site.yml": playbook}.write(b.dir)
	b.once(b.rolec, "fetch", "-i", "host,", "--from", "files")
	check(os.RemoveAll(files))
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
