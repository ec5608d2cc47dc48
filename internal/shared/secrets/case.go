package secrets

import (
	"errors"
	"os"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// checkCase refuses two secrets that this filesystem would keep in one file.
func (s *Store) checkCase(declared []ir.Declaration) error {
	type claim struct {
		file string
		pos  diag.Pos
	}
	claims := map[string]claim{}
	var problems []error
	for _, d := range declared {
		for _, file := range Files(d) {
			folded := strings.ToLower(file)
			if first, taken := claims[folded]; !taken {
				claims[folded] = claim{file, d.Pos}
			} else if first.file != file {
				problems = append(problems, diag.Errorf(d.Pos, "%s and %s are one file, since this filesystem ignores case", s.show(first.file), s.show(file)).
					WithNote(first.pos, "this declares the first").WithHint("rename one of the secrets, or the host that it is named after"))
				break
			}
		}
	}
	if len(problems) == 0 || !s.ignoresCase() {
		return nil
	}
	return errors.Join(problems...)
}

// ignoresCase asks for what the home holds by another case, so that it need write nothing.
func (s *Store) ignoresCase() bool {
	entries, _ := os.ReadDir(s.home) // Open has shown that it can be read.
	for _, entry := range entries {
		other := strings.ToUpper(entry.Name())
		if other == entry.Name() {
			other = strings.ToLower(other)
		}
		if info, err := entry.Info(); err == nil && other != entry.Name() {
			twin, err := os.Lstat(s.abs(other))
			return err == nil && os.SameFile(info, twin)
		}
	}
	return false
}
