package artifacts

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"hash"
	"io"
	"regexp"
	"strings"
)

// Checksum is a task's own check of a download. Hex is empty if it has none.
type Checksum struct{ Algorithm, Hex string }

func (c Checksum) String() string { return c.Algorithm + ":" + c.Hex }

// Digest returns the checksum as the cache and the lock write one, or "" if it is not a SHA-256.
func (c Checksum) Digest() string {
	if c.Algorithm != "sha256" || c.Hex == "" {
		return ""
	}
	return c.String()
}

var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

// Of returns the checksum of content, by the same algorithm.
func (c Checksum) Of(content io.Reader) (Checksum, error) {
	sum := hashes[c.Algorithm]()
	_, err := io.Copy(sum, content)
	return Checksum{c.Algorithm, fmt.Sprintf("%x", sum.Sum(nil))}, err
}

// DigestOf returns the digest of content, as the cache and the lock write one.
func DigestOf(content io.Reader) (string, error) {
	sum, err := Checksum{Algorithm: "sha256"}.Of(content)
	return sum.String(), err
}

// Hex returns a digest less the name of its algorithm.
func Hex(digest string) string { return strings.TrimPrefix(digest, "sha256:") }

var (
	gnuSumLine = regexp.MustCompile(`^ *([0-9A-Fa-f]+)(?: [ *]?[./]*(.*))?$`)
	bsdSumLine = regexp.MustCompile(`^\S+ \([./]*(.*)\) = ([0-9A-Fa-f]+)$`)
)

// findSum looks a file up in a list of digests, as the node does. A list of one bare digest fits any file.
func findSum(list, file string) (string, bool) {
	lines := strings.FieldsFunc(list, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines {
		if match := bsdSumLine.FindStringSubmatch(line); match != nil && match[1] == file {
			return strings.ToLower(match[2]), true
		}
		if match := gnuSumLine.FindStringSubmatch(line); match != nil && (match[2] == file || strings.TrimSpace(match[2]) == "" && len(lines) == 1) {
			return strings.ToLower(match[1]), true
		}
	}
	return "", false
}
