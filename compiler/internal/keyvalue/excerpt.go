package keyvalue

import (
	"bytes"
	"regexp"
	"strconv"
	"unicode"

	"github.com/rolec/rolec/compiler/internal/yaml"
)

// excerpt is text that remembers where in the arguments each byte came from.
type excerpt struct {
	text []byte
	from []int
	end  int
}

func (e *excerpt) add(text string, offset int) {
	e.text, e.end = append(e.text, text...), offset+len(text)
	for i := range len(text) {
		e.from = append(e.from, offset+i)
	}
}

func (e *excerpt) extend(other excerpt) {
	e.text, e.from, e.end = append(e.text, other.text...), append(e.from, other.from...), other.end
}

func (e excerpt) origin(offset int) int {
	if offset < len(e.from) {
		return e.from[max(offset, 0)]
	}
	return e.end
}

func (e excerpt) slice(start, end int) excerpt {
	return excerpt{e.text[start:end], e.from[start:end], e.origin(end)}
}

func (e excerpt) node(arguments *yaml.Node) *yaml.Node {
	return arguments.Derive(string(e.text), e.origin)
}

func (e excerpt) trim() excerpt {
	start := len(e.text) - len(bytes.TrimLeftFunc(e.text, unicode.IsSpace))
	return e.slice(start, start+len(bytes.TrimSpace(e.text)))
}

func (e excerpt) unquote() excerpt {
	last := len(e.text) - 1
	if last > 0 && (e.text[0] == '"' || e.text[0] == '\'') && e.text[last] == e.text[0] && e.text[last-1] != '\\' {
		return e.slice(1, last)
	}
	return e
}

// separator returns the offset of the = that ends a key, or -1.
func (e excerpt) separator() int {
	for i := 1; i < len(e.text); i++ {
		if e.text[i] == '=' && e.text[i-1] != '\\' {
			return i
		}
	}
	return -1
}

func (e excerpt) withoutEscapedEquals() excerpt {
	var plain excerpt
	for i := range e.text {
		if !bytes.HasPrefix(e.text[i:], []byte(`\=`)) {
			plain.extend(e.slice(i, i+1))
		}
	}
	return plain
}

// escape matches those of Python's escapes that Ansible decodes: all but octal.
var escape = regexp.MustCompile(`\\(?:[\\'"abfnrtv]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|N\{[^}]+\})`)

// unescape decodes escapes. unknown is the origin of one that it cannot, or -1.
func (e excerpt) unescape() (decoded excerpt, unknown int) {
	done, unknown := 0, -1
	for _, match := range escape.FindAllIndex(e.text, -1) {
		spelling := string(e.text[match[0]:match[1]])
		r, _, _, err := strconv.UnquoteChar(spelling, spelling[1])
		if err != nil {
			unknown = e.from[match[0]]
			continue
		}
		decoded.extend(e.slice(done, match[0]))
		decoded.add(string(r), e.from[match[0]])
		done = match[1]
	}
	decoded.extend(e.slice(done, len(e.text)))
	return decoded, unknown
}
