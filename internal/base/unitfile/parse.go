package unitfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/memo"
)

// File is a unit file or a drop-in, as systemd reads it.
type File struct {
	settings []setting
	Faults   []Fault
}

type setting struct{ section, key, value string }

// Fault is a line that systemd cannot use. It never quotes a value, which may
// be a secret.
type Fault struct {
	Line            int
	Problem, Remedy string
	// Fatal says that systemd refuses the unit. Otherwise it skips the line.
	Fatal bool
}

const blanks = " \t\r\n"

// Parse reads the text of a file that belongs to the named unit. Unlike the
// parser in go-systemd, it reports the lines that systemd would skip.
// The result is shared by all who ask for that text, and must not be changed.
func Parse(unit, text string) *File { return parsed.Get(source{unit, text}) }

type source struct{ unit, text string }

var parsed = memo.New(func(s source) *File { return parse(s.unit, s.text) }, func(s source, _ *File) int { return 3 * len(s.text) })

func parse(unit, text string) *File {
	p := parser{unit: unit}
	var joined strings.Builder
	number, first := 0, 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		line = strings.TrimRight(line, "\r\n")
		if bare := strings.TrimLeft(line, blanks); strings.HasPrefix(bare, "#") || strings.HasPrefix(bare, ";") {
			continue
		}
		if joined.Len() == 0 {
			first = number
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			joined.WriteString(line[:len(line)-1] + " ")
			continue
		}
		p.read(first, joined.String()+line)
		joined.Reset()
	}
	p.read(first, joined.String())
	return &p.File
}

type parser struct {
	File
	unit, section string
	inSection     bool
}

func (p *parser) read(number int, line string) {
	line = strings.Trim(line, blanks)
	key, value, assigns := strings.Cut(line, "=")
	switch {
	case line == "":
	case line[0] == '[':
		p.enter(number, line)
	case !p.inSection:
		p.Faults = append(p.Faults, Fault{Line: number, Problem: "stands before any section", Remedy: "put a header such as [Unit] above it"})
	case !assigns || key == "":
		p.Faults = append(p.Faults, Fault{Line: number, Problem: "is not of the form Key=value", Remedy: "to continue the line above, end that with a backslash and no space after it"})
	default:
		p.settings = append(p.settings, setting{p.section, strings.Trim(key, blanks), strings.Trim(value, blanks)})
	}
}

func (p *parser) enter(number int, header string) {
	name, closed := strings.CutSuffix(header[1:], "]")
	p.section, p.inSection = name, true
	sections := []string{"Unit", "Install"}
	if own := ownSection[path.Ext(p.unit)]; own != "" {
		sections = append(sections, own)
	}
	switch {
	case !closed:
		p.Faults = append(p.Faults, Fault{number, "is a broken section header", "write the header alone on its line, as in [Service]", true})
	case !slices.Contains(sections, name) && !strings.HasPrefix(name, "X-"):
		p.Faults = append(p.Faults, Fault{
			Line:    number,
			Problem: fmt.Sprintf("opens a section %q, which a %s unit does not have", name, path.Ext(p.unit)),
			Remedy:  "use one of [" + strings.Join(sections, "], [") + "]",
		})
	}
}

// Values returns the values of a setting that may be repeated. An empty one
// drops those before it.
func (f *File) Values(section, key string) []string {
	var values []string
	for _, s := range f.settings {
		if s.section == section && s.key == key {
			values = append(values, s.value)
			if s.value == "" {
				values = nil
			}
		}
	}
	return values
}

// Words returns the items of a setting that lists names, such as WantedBy.
func (f *File) Words(section, key string) []string {
	return strings.Fields(strings.Join(f.Values(section, key), " "))
}
