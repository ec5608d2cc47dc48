package shell

import (
	"iter"
	"strconv"
	"strings"

	"github.com/rolec/rolec/internal/base/memo"
)

// Short names save about 550 bytes of a compressed Ignition config. A member of
// the etcd example needs them to fit AWS with room to spare: see TestEtcdFitsAWS.

// shortening is a runtime, with those words of a program that bear on its names.
// The hosts of a fleet differ in other words, and so share the result.
type shortening struct{ runtime, reserved string }

var shortRuntimes = memo.New(shortening.result, func(s shortening, short string) int { return len(s.runtime) + len(s.reserved) + len(short) })

// shorten returns a boot script's runtime with short names for the functions and
// variables that are its own affair. program is the rest of the script.
func shorten(runtime, program string) string {
	inRuntime := vocabularies.Get(runtime).has
	reserved := map[string]bool{}
	for code := range outsideQuotes(program) {
		for _, name := range identifiers(code) {
			if inRuntime[name] || looksShort(name) {
				reserved[name] = true
			}
		}
	}
	return shortRuntimes.Get(shortening{runtime, members(reserved)})
}

// outsideQuotes yields the parts of a script around what quote has wrapped.
func outsideQuotes(script string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := script; rest != ""; {
			var code string
			code, rest, _ = strings.Cut(rest, "'")
			if !yield(code) {
				return
			}
			if _, after, closed := strings.Cut(rest, "'"); closed && !strings.HasSuffix(code, `\`) {
				rest = after
			}
		}
	}
}

func (s shortening) result() string {
	short := s.shortNames()
	var out strings.Builder
	done := 0
	for offset, name := range identifiers(s.runtime) {
		if replacement, ok := short[name]; ok {
			out.WriteString(s.runtime[done:offset])
			out.WriteString(replacement)
			done = offset + len(name)
		}
	}
	return out.String() + s.runtime[done:]
}

// shortNames maps each private name that the program lacks to one that the whole
// script lacks. The variables that nothing reads share one.
func (s shortening) shortNames() map[string]string {
	words, reserved := vocabularies.Get(s.runtime), map[string]bool{}
	for name := range strings.FieldsSeq(s.reserved) {
		reserved[name] = true
	}
	count := 0
	fresh := func() string {
		for {
			name := shortName(count)
			count++
			if !words.has[name] && !reserved[name] {
				return name
			}
		}
	}
	short, unread := map[string]string{}, fresh()
	for _, private := range words.private {
		switch {
		case reserved[private.name]:
		case private.unread:
			short[private.name] = unread
		default:
			short[private.name] = fresh()
		}
	}
	return short
}

// shortName counts a to z, a0 to z0, a1 and so on, none of which is a keyword.
func shortName(n int) string {
	const letters = 26
	name := string(rune('a' + n%letters))
	if n >= letters {
		name += strconv.Itoa(n/letters - 1)
	}
	return name
}

// looksShort is true of all that shortName returns.
func looksShort(name string) bool {
	return 'a' <= name[0] && name[0] <= 'z' && strings.TrimLeft(name[1:], "0123456789") == ""
}
