package cli

import (
	"fmt"
	"os"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/output"
	"github.com/rolec/rolec/internal/app/review"
)

// verify fails, with a diff, unless a folder holds exactly what a build would write.
func (a *app) verify(options compiler.Options, targets *targetFlags, dir string) error {
	hosts, err := a.render(options, targets, func(host output.Host) output.Host { return host }, withSecrets)
	if err != nil {
		return err
	}
	wanted := map[string]string{}
	for _, file := range output.Files(hosts) {
		wanted[file.Path] = string(file.Content)
	}
	diff, err := review.Stale(os.DirFS(dir), wanted, takesColour(a.stdout))
	if err != nil {
		return a.fail(err)
	} else if diff == "" {
		a.say("%s is up to date", dir)
		return nil
	}
	fmt.Fprint(a.stdout, diff)
	return a.fail(diag.Errorf(diag.Pos{}, "%s is stale", dir).WithHint("run this command without --verify, and commit what it writes"))
}
