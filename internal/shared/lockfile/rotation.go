package lockfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// KeyScheme starts the fingerprint of a key's file, and the key's id follows it.
const KeyScheme = "public-key:sha256:"

// Step is how far the rotation of a CA or a key pair has come.
type Step int

// The steps, in order.
const (
	TrustBoth Step = iota + 1
	SignWithNew
	DropOld
)

var stepWords = map[Step]string{TrustBoth: "trust both", SignWithNew: "issue from the new", DropOld: "drop the old"}

func (s Step) String() string {
	return fmt.Sprintf("step %d of %d (%s)", int(s), int(DropOld), stepWords[s])
}

// Rotation is the latest rotation of a CA or a key pair. Keys go by their ids, the SHA-256
// of the public key, which renewing a certificate does not change.
type Rotation struct {
	// First is the key from before any rotation.
	First string `yaml:"first"`
	// Old is empty if New has come by no steps that could be undone.
	Old  string `yaml:"old,omitempty"`
	New  string `yaml:"new"`
	Step Step   `yaml:"step"`
}

// UnderWay reports whether two keys are trusted.
func (r Rotation) UnderWay() bool { return r.Step == TrustBoth || r.Step == SignWithNew }

// Trust returns the keys that are in force at the rotation's step.
func (r Rotation) Trust() ir.Trust {
	trusted := []string{r.New}
	switch r.Step {
	case TrustBoth:
		trusted = []string{r.Old, r.New}
	case SignWithNew:
		trusted = []string{r.New, r.Old}
	case DropOld:
	}
	return ir.Trust{Signer: trusted[0], Trusted: trusted, First: r.First, Step: int(r.Step)}
}

// Trust returns the keys of a CA or a key pair, by a name such as etcd/ca. The lock does not know
// those of one that is not made yet, nor of a CA that was never rotated and whose key is kept elsewhere.
func (l *Lock) Trust(name string) (trust ir.Trust, known bool) {
	if rotation, found := l.Rotations[name]; found {
		trust = rotation.Trust()
	} else if id, found := strings.CutPrefix(l.Secrets["secrets/"+name+".key"], KeyScheme); found && isKeyID(id) {
		trust = ir.Trust{Signer: id, Trusted: []string{id}, First: id}
	}
	trust.Name = name
	return trust, trust.Signer != ""
}

func isKeyID(id string) bool { return IsDigest("sha256:" + id) }

func checkRotations(rotations map[string]Rotation) error {
	for _, name := range slices.Sorted(maps.Keys(rotations)) {
		r := rotations[name]
		hasOld := isKeyID(r.Old) || r.Old == "" && r.Step == DropOld
		if stepWords[r.Step] == "" || !isKeyID(r.First) || !isKeyID(r.New) || !hasOld || r.Old == r.New {
			return fmt.Errorf("the rotation of %s is not valid", name)
		}
	}
	return nil
}
