// Package aptrepo makes tiny Debian packages, and signed repositories of any, with no program but the test.
package aptrepo

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/clearsign"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/testkit"
)

// Deb returns a package that has no files, from "NAME VERSION [ARCH]" and further lines of its control file. ARCH is all by default.
func Deb(t testing.TB, title string, fields ...string) string {
	words := append(strings.Fields(title), "all")
	text := fmt.Sprintf("Package: %s\nVersion: %s\nArchitecture: %s\nMaintainer: Nobody <nobody@example.test>\nDescription: for a test\n", words[0], words[1], words[2])
	for _, field := range fields {
		text += field + "\n"
	}
	var control strings.Builder
	archive := tar.NewWriter(&control)
	testkit.Succeed(t, archive.WriteHeader(&tar.Header{Name: "./control", Mode: 0o644, Size: int64(len(text))}))
	fmt.Fprint(archive, text)
	testkit.Succeed(t, archive.Close())
	content := "!<arch>\n"
	for _, member := range [][2]string{{"debian-binary", "2.0\n"}, {"control.tar", control.String()}, {"data.tar", strings.Repeat("\x00", 1024)}} {
		content += fmt.Sprintf("%-16s%-12d%-6d%-6d%-8d%-10d`\n%s", member[0], 0, 0, 0, 644, len(member[1]), member[1])
	}
	return content
}

// Key is an OpenPGP key.
type Key struct {
	entity *openpgp.Entity
	// Armored and Binary are its public part.
	Armored, Binary string
}

var signing = &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA, Time: func() time.Time { return time.Now().Add(-time.Hour) }}

// NewKey makes one.
func NewKey(t testing.TB) *Key {
	entity, err := openpgp.NewEntity("A test", "", "nobody@example.test", signing)
	testkit.Succeed(t, err)
	var binary, armored bytes.Buffer
	testkit.Succeed(t, entity.Serialize(&binary))
	encoder, err := armor.Encode(&armored, openpgp.PublicKeyType, nil)
	testkit.Succeed(t, err)
	testkit.Succeed(t, entity.Serialize(encoder))
	testkit.Succeed(t, encoder.Close())
	return &Key{entity, armored.String() + "\n", binary.String()}
}

// Repository is a web server's handler, whose paths start at dists/ and pool/.
type Repository struct {
	Key *Key

	t        testing.TB
	mu       sync.Mutex
	files    map[string]string
	requests int
}

// New returns an empty one, with a key of its own.
func New(t testing.TB) *Repository {
	return &Repository{Key: NewKey(t), t: t, files: map[string]string{}}
}

// Publish makes some packages all that a suite's component main has. The files that it had stay in the pool.
// The suite "/" is a flat repository.
func (r *Repository) Publish(suite string, debs ...string) {
	indexes := map[string]string{}
	for _, content := range debs {
		p, err := deb.Parse(strings.NewReader(content))
		testkit.Succeed(r.t, err)
		r.Put("pool/"+p.FileName(), content)
		indexes[p.Arch] += p.IndexEntry("pool/" + p.FileName())
	}
	release := fmt.Sprintf("Suite: %s\nCodename: %[1]s\nDate: %s\nArchitectures: amd64 arm64\nComponents: main\n", suite, signing.Now().UTC().Format(time.RFC1123))
	if strings.HasSuffix(suite, "-backports") {
		release += "NotAutomatic: yes\nButAutomaticUpgrades: yes\n"
	}
	release += "SHA256:\n"
	folder, files := "dists/"+suite+"/", map[string]string{"main/binary-amd64/Packages": "amd64", "main/binary-arm64/Packages": "arm64"}
	if suite == "/" {
		folder, files = "", map[string]string{"Packages": "amd64"}
	}
	for name, arch := range files {
		index := indexes["all"] + indexes[arch]
		r.Put(folder+name, index)
		release += fmt.Sprintf(" %x %d %s\n", sha256.Sum256([]byte(index)), len(index), name)
	}
	var signed bytes.Buffer
	signer, err := clearsign.Encode(&signed, r.Key.entity.PrivateKey, signing)
	testkit.Succeed(r.t, err)
	fmt.Fprint(signer, release)
	testkit.Succeed(r.t, signer.Close())
	r.Put(folder+"InRelease", signed.String()+"\n")
}

// Put replaces a file. An empty content removes it.
func (r *Repository) Put(name, content string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files[name] = content
	if content == "" && !strings.HasSuffix(name, "/Packages") {
		delete(r.files, name)
	}
}

// Get returns a file.
func (r *Repository) Get(name string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.files[name]
}

// Requests counts those that it has been sent.
func (r *Repository) Requests() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

func (r *Repository) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	content, found := r.files[strings.TrimPrefix(request.URL.Path, "/")]
	r.requests++
	r.mu.Unlock()
	if !found {
		http.NotFound(w, request)
		return
	}
	http.ServeContent(w, request, "", time.Time{}, strings.NewReader(content))
}
