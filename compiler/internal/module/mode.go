package module

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

const (
	allModeBits = 0o7777
	modeRemedy  = `write it in quotes, as "0644" or "u=rw,go=r"`
)

// Mode returns an argument as the Mode of an ir.Attributes, or nil.
func (c *Call) Mode(name string) ir.Expr {
	v := c.Shaped(name)
	if v == nil || v == value.String("") {
		return nil
	}
	mode, err := parseMode(v, c.PosOf(name))
	c.Report(name, err)
	return mode
}

func parseMode(v value.Value, pos diag.Pos) (ir.Expr, error) {
	switch v := v.(type) {
	case value.Int:
		return numericMode(int64(v), pos)
	case value.String:
		return textMode(string(v))
	case value.Data:
		if value.IsSecret(v) {
			return v.Apply(ir.OpAsString), nil
		}
		return ir.Select(value.IsOfType(v, "int"), octalOnNode(v.Apply(ir.OpAsInt)), v.Apply(ir.OpArgument, ir.Text("mode"))), nil
	case value.Unknown:
		if v.Expr.Type() == ir.String {
			return v.Expr, nil
		} else if v.Expr.Type() == ir.Int {
			return octalOnNode(v.Expr), nil
		}
	}
	return nil, value.Raise("a mode cannot be %s", value.AType(v)).WithHint(modeRemedy)
}

func octalMode(bits uint32) ir.Expr { return ir.Text(fmt.Sprintf("%04o", bits)) }

// octalOnNode is octalMode for bits that only the node knows.
func octalOnNode(bits ir.Expr) ir.Expr {
	var digits []ir.Expr
	for _, weight := range []ir.Number{0o1000, 0o100, 0o10, 1} {
		digits = append(digits, ir.OpIntText.Of(ir.OpModulo.Of(ir.OpFloorDivide.Of(bits, weight), ir.Number(8))))
	}
	isNoMode := ir.Or(value.IntLess(bits, ir.Number(0)), value.IntLess(ir.Number(allModeBits), bits))
	return ir.Select(isNoMode, value.Abort(value.Raise("a mode that is a number must be from 0 to %d", allModeBits), ir.String), ir.Concat(digits...))
}

func textMode(text string) (ir.Expr, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "0o")
	if bits, err := strconv.ParseUint(digits, 8, 12); err == nil {
		return octalMode(uint32(bits)), nil
	}
	if !symbolicMode.MatchString(text) {
		return nil, value.Raise("%q is not a mode", text).WithHint(modeRemedy)
	}
	if bits, ok := absoluteMode(text); ok {
		return octalMode(bits), nil
	}
	return ir.Text(text), nil
}

// numericMode takes a number for the bits themselves, as Ansible does, unless
// its decimal digits were meant as octal ones.
func numericMode(number int64, pos diag.Pos) (ir.Expr, error) {
	digits := strconv.FormatInt(number, 10)
	if meant, err := strconv.ParseUint(digits, 8, 12); err == nil && len(digits) >= 3 && !usualMode(number) {
		// A number from a variable no longer shows whether it had a leading zero.
		written := textAt(pos)
		if strings.HasPrefix(written, digits) || !strings.HasPrefix(written, "0") && possibleMode(int64(meant)) {
			return nil, value.Refuse("the mode %s is a decimal number, which is %#o in octal", digits, number).
				WithHint(`write it in quotes, as "%04o"`, meant)
		}
	}
	if number < 0 || number > allModeBits {
		return nil, value.Raise("%d is not a mode", number).WithHint(modeRemedy)
	}
	return octalMode(uint32(number)), nil
}

// possibleMode reports whether the owner can read, and can do all that others can.
func possibleMode(bits int64) bool {
	owner, others := bits>>6&7, (bits>>3|bits)&7
	return bits <= allModeBits && owner&4 != 0 && others&^owner == 0
}

// usualMode reports whether bits is a mode that people choose, as 420 (0644) is.
func usualMode(bits int64) bool {
	for _, class := range []int64{bits >> 3 & 7, bits & 7} {
		writesBlindly := class&6 == 2
		readsButCannotRun := bits&0o100 != 0 && class&5 == 4
		if writesBlindly || readsButCannotRun {
			return false
		}
	}
	return possibleMode(bits) && bits&7&^(bits>>3) == 0
}

// textAt returns the source line from pos on.
func textAt(pos diag.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	number := 0
	for line := range strings.Lines(pos.Source.Text) {
		number++
		if number == pos.Line {
			characters := []rune(line)
			return string(characters[min(max(pos.Column-1, 0), len(characters)):])
		}
	}
	return ""
}

const modeClause = `(a|[ugo]*)([-+=][rwxXstugo]*)*`

var (
	symbolicMode = regexp.MustCompile(`^` + modeClause + `(,` + modeClause + `)*$`)
	assignedMode = regexp.MustCompile(`^(a|[ugo]+)=([rwxst]*)$`)
)

// absoluteMode returns the bits of a symbolic mode that assigns every class,
// such as "u=rw,go=r". Boot formats can write a file only with such a mode.
func absoluteMode(text string) (uint32, bool) {
	classes := map[rune]uint32{'u': 0o4700, 'g': 0o2070, 'o': 0o1007, 'a': allModeBits}
	rights := map[rune]uint32{'r': 0o444, 'w': 0o222, 'x': 0o111, 's': 0o6000, 't': 0o1000}
	union := func(letters string, meaning map[rune]uint32) (bits uint32) {
		for _, letter := range letters {
			bits |= meaning[letter]
		}
		return bits
	}
	var bits, assigned uint32
	for clause := range strings.SplitSeq(text, ",") {
		parts := assignedMode.FindStringSubmatch(clause)
		if parts == nil {
			return 0, false
		}
		mask := union(parts[1], classes)
		bits, assigned = bits&^mask|union(parts[2], rights)&mask, assigned|mask
	}
	return bits, assigned == allModeBits
}
