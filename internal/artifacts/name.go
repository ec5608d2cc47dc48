package artifacts

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// hiddenScheme starts the name of a download whose URL may not be shown.
const hiddenScheme = "secret://"

var (
	userInfo = regexp.MustCompile(`^([^/]*://)[^/?#]*@`)
	// credential matches the parameters that say who asks, and not what for.
	credential = regexp.MustCompile(`(?i)^(x-(amz|goog)-[^=]*|[^=]*(token|secret|passw(or)?d|signature|credentials?|(api|access|auth|license)[-_]?key(id)?)|` +
		`key-pair-id|sig|auth|authorization|jwt|pass|pwd|expires)=`)
	// ambiguous matches those that may say either, and so can be neither dropped nor shown.
	ambiguous = regexp.MustCompile(`(?i)[?&](key|code)=[^&]*`)
)

func withoutUser(url string) string { return userInfo.ReplaceAllString(url, "$1") }

// WithoutCredentials returns a URL less its user, password, fragment and the parameters that are credentials.
func WithoutCredentials(url string) string {
	url, _, _ = strings.Cut(withoutUser(url), "#")
	base, query, _ := strings.Cut(url, "?")
	if query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), credential.MatchString), "&"); query != "" {
		return base + "?" + query
	}
	return base
}

// nameOf returns what a task's URL is called. Where a secret may be any part of
// it, the name only tells it from others.
func nameOf(url string, task *ir.Task) string {
	if url = WithoutCredentials(url); task.SecretArguments || task.Sensitive {
		return fmt.Sprintf("%s%.8x", hiddenScheme, sha256.Sum256([]byte(url)))
	}
	return ambiguous.ReplaceAllStringFunc(url, func(parameter string) string {
		name, value, _ := strings.Cut(parameter, "=")
		return fmt.Sprintf("%s=~%.4x", name, sha256.Sum256([]byte(value)))
	})
}

// IsHidden reports whether no part of the URL may be shown.
func (d *Download) IsHidden() bool { return strings.HasPrefix(d.Name, hiddenScheme) }

// FileName returns the name that a URL suggests for its file, as the node reads it.
func FileName(url string) string {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	_, rest, _ := strings.Cut(url, "://")
	_, path, _ := strings.Cut(rest, "/")
	path = strings.TrimSuffix(path, "/")
	return cmp.Or(path[strings.LastIndexByte(path, '/')+1:], "index.html")
}
