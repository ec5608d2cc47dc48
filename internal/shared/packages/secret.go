package packages

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/placeholder"
)

// OfAll returns the request of each host that has repositories. One whose pins would tell a secret gets an obstacle: its key
// is then not that of the program which redacted returns. That is called only if some request is in doubt.
func OfAll(all []*artifacts.Needs, pins lockfile.Pins, redacted func() []*ir.Program) (requests []*Request) {
	var public map[string]bool
	for _, needs := range all {
		if needs.Program.Offline.NoRepositories {
			continue
		}
		r := Of(needs)
		if requests = append(requests, r); !r.mayTellSecrets || len(r.Wants) == 0 {
			continue
		}
		if public == nil {
			public = map[string]bool{}
			for _, program := range redacted() {
				other, _ := artifacts.List(placeholder.Program(program)) // The real programs have the same problems.
				other.FollowPins(pins)
				public[Of(other).Key()] = true
			}
		}
		if !public[r.Key()] {
			r.IsSecret = true
			r.Obstacle = diag.Errorf(r.Wants[0].Pos, "a package's name or a repository's address depends on a secret, which rolec.lock would tell").
				WithHint("give the secret as the password of the URL, or in /etc/apt/auth.conf.d; or name a plain address, and reach the secret one with --mirror")
		}
	}
	return requests
}
