package secrets

import (
	"maps"
	"path"
	"slices"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// State is how a secret stands against the lock and the clock.
type State string

// The states, as people read them.
const (
	Sound    State = "ok"
	Keyless  State = "ok, no key"
	EndsSoon State = "expires soon"
	Expired  State = "expired"
	Changed  State = "changed"
	Missing  State = "missing"
	Unusable State = "unusable"
)

// Entry is one secret of the lock.
type Entry struct {
	Name  string
	Kind  ir.SecretKind
	State State
	// Expires is zero for all but certificates that are at hand.
	Expires time.Time
	// Rotating is the step of a rotation that is under way, or else zero.
	Rotating lockfile.Step
}

// List returns the secrets in the lock, sorted by name.
func (s *Store) List() []Entry {
	files := map[string][]string{}
	for file := range s.lock.Secrets {
		files[s.nameOf(file)] = append(files[s.nameOf(file)], file)
	}
	return lists.Map(slices.Sorted(maps.Keys(files)), func(name string) Entry { return s.entry(name, files[name]) })
}

func (s *Store) entry(name string, files []string) Entry {
	entry := Entry{Name: name, State: Sound}
	if rotation := s.lock.Rotations[name]; rotation.UnderWay() {
		entry.Rotating = rotation.Step
	}
	switch scheme := schemeOf(s.lock.Secrets[files[0]]); {
	case scheme == ofToken:
		entry.Kind = ir.SecretToken
	case scheme == ofPassword:
		entry.Kind = ir.SecretPassword
	case namesCA(name):
		entry.Kind = ir.SecretCA
	case slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == publicExt }):
		entry.Kind = ir.SecretKeyPair
	default:
		entry.Kind = ir.SecretCertificate
	}
	var found pair
	drifted, err := s.compare(func(file string) bool { return slices.Contains(files, file) })
	if err == nil && entry.Kind != ir.SecretToken && entry.Kind != ir.SecretPassword {
		found, err = s.pair(name)
	}
	if len(found.chain) > 0 {
		entry.Expires = found.expiry()
	}
	switch {
	case err != nil:
		entry.State = Unusable
	case len(drifted.missing) > 0:
		entry.State = Missing
	case len(drifted.changed) > 0:
		entry.State = Changed
	case len(found.chain) == 0:
	case s.now.After(entry.Expires):
		entry.State = Expired
	case s.endsSoon(found):
		entry.State = EndsSoon
	case found.key == nil:
		entry.State = Keyless
	}
	return entry
}
