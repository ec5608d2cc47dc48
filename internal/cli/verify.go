package cli

import (
	"fmt"
	"os"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/output"
	"github.com/rolec/rolec/internal/review"
)

// verify fails, with a diff, unless a folder holds exactly these files.
func (a *app) verify(dir string, files []output.File) error {
	wanted := map[string]string{}
	for _, file := range files {
		wanted[file.Path] = string(file.Content)
	}
	diff, err := review.Stale(os.DirFS(dir), wanted, wantsColour(a.stdout))
	if err != nil {
		return a.fail(err)
	} else if diff == "" {
		a.say("%s is up to date", dir)
		return nil
	}
	fmt.Fprint(a.stdout, diff)
	return a.fail(diag.Errorf(diag.Pos{}, "%s is stale", dir).WithHint("run this command without --verify, and commit what it writes"))
}
