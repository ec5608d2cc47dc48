package prepare

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// FailureFile has all that failed work has said, since an error shows nothing that could hold a secret.
const FailureFile = secrets.Folder + "/.failure"

func reportOf(failed *answers.Record) string {
	report := fmt.Sprintf("== %s %s\n", failed.Kind, failed.Subject)
	if failed.Failure != "" {
		return report + failed.Failure + "\n"
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(failed.Value, &fields) // A module's result is a dict.
	for _, name := range strings.Fields("cmd url msg rc status stdout stderr module_stdout module_stderr content") {
		text := string(fields[name])
		if _ = json.Unmarshal(fields[name], &text); text != "" { // What is no string stays JSON.
			report += fmt.Sprintf("%s: %s\n", name, text)
		}
	}
	return report
}

// saveFailures replaces the file, and reports whether there is one.
func (p *Preparer) saveFailures() bool {
	if p.options.DryRun {
		return false
	}
	path := filepath.Join(p.options.Home, FailureFile)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) || p.finished || len(p.failures.Items) == 0 {
		return false
	}
	return secrets.MakeFolder(p.options.Home) == nil && os.WriteFile(path, []byte(strings.Join(p.failures.Items, "\n")), 0o600) == nil
}
