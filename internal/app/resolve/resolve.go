// Package resolve works out which files serve a request for packages, by asking
// the package manager itself. It needs no root, and reads nothing of this
// machine's own packages or their configuration.
//
// A manager has no way out but the relay that it is given. So mirrors, proxies,
// retries and credentials are those of any download, and it never sees a password.
package resolve

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// Resolver knows what some sources offer to an empty system.
type Resolver interface {
	// Resolve returns all that the wants need. It takes the kept versions as far as it can.
	Resolve(ctx context.Context, wants []packages.Want, keep []Kept) (*Solution, error)
}

// Verifier is a resolver whose packages have signatures of their own.
type Verifier interface {
	// Verify checks the packages that it has found for some wants, given the path of each, before they are pinned.
	Verify(ctx context.Context, wants []packages.Want, files map[lockfile.Package]string) error
}

// Open reads a request's sources, and verifies their signatures. The resolver also serves other wants with the same sources.
func Open(ctx context.Context, job Job) (Resolver, error) { return managers[job.Manager](ctx, job) }

// managers has a row for each reader of package packages.
var managers = map[platform.PackageManager]func(context.Context, Job) (Resolver, error){platform.Apt: openApt, platform.Dnf: openDnf}

// Job is what a resolver has to work with.
type Job struct {
	*packages.Request
	// Dir is a private folder, which the caller removes.
	Dir   string
	Relay Relay
	// Read returns a file's content. That of an optional one which is missing is empty.
	Read func(*packages.File) ([]byte, error)
}

// Relay is a web server on this machine that stands for all repositories.
type Relay interface {
	// Proxy returns its URL, which a manager must use as its proxy.
	Proxy() string
	// Route returns a URL that stands for a source's. It has the same host, and always starts with http://.
	Route(packages.Source) string
	// Failure returns the last reason why a route's server could not be asked, if there is one. A missing file is none.
	Failure(route string) error
}

// Kept is a package that is pinned already. File is its path in the cache, if it is there.
type Kept struct {
	lockfile.Package
	File string
}

// Solution is a resolver's answer.
type Solution struct {
	Packages []Found
	// Lacks has the wants that no source offers.
	Lacks []string
}

// Found is a package, and the source that has it as Source.String gives that. The source is empty for a kept one.
type Found struct {
	lockfile.Package
	Source string
}

// Distrust is the error for a repository that fails verification. Any other only says that there is no answer here.
type Distrust struct{ *diag.Diagnostic }

func (d Distrust) Unwrap() error { return d.Diagnostic }

// Unverified is the error for a repository that is not signed by any key that rolec has, where the hosts may have another or need none.
type Unverified struct{ *diag.Diagnostic }

func (u Unverified) Unwrap() error { return u.Diagnostic }

func writeFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o600)
}
