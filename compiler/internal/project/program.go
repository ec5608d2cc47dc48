package project

import (
	"slices"
	"strings"
)

// programStarts are the first bytes of a script, an ELF file, and a Mach-O file for one or several processors.
var programStarts = []string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}

// IsProgram reports whether the system can run p. An executable bit alone means little: some file systems set it on everything.
func (p Path) IsProgram() bool {
	if p.Mode()&0o111 == 0 {
		return false
	}
	source, err := p.Read()
	return err == nil && slices.ContainsFunc(programStarts, func(start string) bool { return strings.HasPrefix(source.Text, start) })
}
