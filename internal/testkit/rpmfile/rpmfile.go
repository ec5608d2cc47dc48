// Package rpmfile makes tiny RPM packages, with no program but the test.
package rpmfile

import (
	"strings"
	"testing"
	"time"

	"go.digitalxero.dev/rpm"

	"github.com/rolec/rolec/internal/testkit"
)

const modularityLabel = 5096

// New returns an unsigned one, from a text such as "web 1.0 x86_64; requires lib >= 1; provides httpd; file /usr/bin/web; stream web:1".
// Its release is 1, and its architecture noarch by default.
func New(t testing.TB, text string) string {
	parts := strings.Split(text, "; ")
	title := append(strings.Fields(parts[0]), "noarch")
	b := rpm.NewPackage().WithName(title[0]).WithVersion(title[1]).WithRelease("1").WithArch(title[2]).WithLicense("MIT").WithBuildTime(time.Unix(1, 0))
	for _, part := range parts[1:] {
		switch kind, value, _ := strings.Cut(part, " "); kind {
		case "requires":
			b.Requires().AddParsed(value).Done()
		case "provides":
			b.Provides().AddParsed(value).Done()
		case "file":
			b.WithFile(value, []byte(text)).Add()
		case "stream":
			b.AddCustomTag(modularityLabel, rpm.EntryString(value))
		default:
			t.Fatalf("a package has no %q", kind)
		}
	}
	built, err := b.Build()
	testkit.Succeed(t, err)
	var content strings.Builder
	_, err = built.WriteTo(&content)
	testkit.Succeed(t, err)
	return content.String()
}
