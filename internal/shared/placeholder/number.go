package placeholder

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/walk"
)

// numberMark is no "#", which would start a comment in a snippet.
const numberMark = "v"

// IsNumber reports whether a fingerprint is one of Number's, which differ only if the secrets do.
func IsNumber(fingerprint string) bool { return strings.HasPrefix(fingerprint, numberMark) }

// Number replaces the fingerprints that depend on the random key of a diff, so that it reads
// the same each time. The values that a secret has on one host count from 1, the old side's first.
// old and new are that host's programs, and either may be nil.
func Number(old, new *ir.Program) {
	numbers := numbering{}
	for _, program := range []*ir.Program{old, new} {
		if program != nil {
			numbers.apply(program)
		}
	}
}

// numbering has, for the name of each secret, the number of each fingerprint.
type numbering map[string]map[string]int

var (
	keyed       = regexp.MustCompile(secrecy.KeyedMark + `[0-9a-f]{12}`)
	writtenForm = regexp.MustCompile(`<secret ([^<>]*) (` + keyed.String() + `)>`)
)

func (n numbering) of(name, fingerprint string) string {
	return keyed.ReplaceAllStringFunc(fingerprint, func(random string) string {
		if n[name] == nil {
			n[name] = map[string]int{}
		}
		if n[name][random] == 0 {
			n[name][random] = len(n[name]) + 1
		}
		return numberMark + strconv.Itoa(n[name][random])
	})
}

func (n numbering) apply(program *ir.Program) {
	for _, errand := range program.Errands() {
		n.apply(errand)
	}
	for input := range walk.Inputs(walk.Plays(program)) {
		*input = ir.Replace(*input, func(part ir.Expr) ir.Expr {
			if secret, ok := part.(*ir.Secret); ok && strings.Contains(secret.Fingerprint, secrecy.KeyedMark) {
				return &ir.Secret{Of: secret.Of, Name: secret.Name, Fingerprint: n.of(secret.Name, secret.Fingerprint)}
			}
			return nil
		})
	}
	for _, snippets := range [][]ir.Snippet{program.Butane, program.CloudConfig} {
		for i := range snippets {
			n.applyTo(&snippets[i])
		}
	}
	if program.NetworkConfig != nil {
		n.applyTo(program.NetworkConfig)
	}
}

func (n numbering) applyTo(snippet *ir.Snippet) {
	snippet.YAML = writtenForm.ReplaceAllStringFunc(snippet.YAML, func(written string) string {
		return n.of(writtenForm.FindStringSubmatch(written)[1], written)
	})
}
