package secrets

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func TestNamesThatDifferOnlyInCase(t *testing.T) {
	p := newProject(t)
	token := ir.TokenSpec{Format: ir.TokenHex, Bytes: 16}
	p.declared = []ir.Declaration{{Kind: ir.SecretToken, Name: "Web", Token: token}, {Kind: ir.SecretToken, Name: "web", Token: token}}
	lower, upper := filepath.Join(p.dir, "a.yml"), filepath.Join(p.dir, "A.YML")
	testkit.Write(t, lower, "")
	if _, err := os.Stat(upper); errors.Is(err, fs.ErrNotExist) {
		p.changes("Web web", Request{})
		// A hard link stands in for a filesystem that ignores case.
		testkit.Succeed(t, os.Link(lower, upper))
	}
	p.fails(Request{}, "secrets/Web and secrets/web are one file")
}
