package config

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// file is an ansible.cfg, in the INI dialect of Python's configparser.
type file struct {
	at       project.Path
	settings map[key]*entry
	problems diag.List
}

type key struct{ section, name string }

type entry struct {
	text string
	pos  diag.Pos
}

var (
	comment     = regexp.MustCompile(`^\s*#.*|(?:^|\s);.*`) // after a value, a # is part of it
	sectionLine = regexp.MustCompile(`^\[(.+)\]`)
	settingLine = regexp.MustCompile(`^([^=:]+?)\s*[=:]\s*(.*)`)
)

func (f *file) report(problem *diag.Diagnostic) { f.problems = append(f.problems, problem) }

func readFile(at project.Path) *file {
	f := &file{at: at, settings: map[key]*entry{}}
	if !at.IsFile() {
		return f
	}
	if source, err := at.Read(); err != nil {
		f.problems.Add(err)
	} else if source, problem := yaml.Tidy(source); problem != nil {
		f.report(problem)
	} else {
		f.parse(source)
	}
	return f
}

func (f *file) parse(source *diag.Source) {
	var last *entry
	section := ""
	for i, line := range strings.Split(source.Text, "\n") {
		text := strings.TrimSpace(comment.ReplaceAllString(line, ""))
		pos := diag.Pos{Source: source, Line: i + 1, Column: strings.Index(line, text) + 1}
		header, pair := sectionLine.FindStringSubmatch(text), settingLine.FindStringSubmatch(text)
		switch {
		case text == "":
		case last != nil && pos.Column > last.pos.Column:
			last.text = strings.TrimSpace(last.text + "\n" + text)
		case header != nil:
			section, last = header[1], nil
		case pair == nil:
			f.report(diag.Errorf(pos, "this line is neither a section nor a setting").WithHint(`write "name = value"`))
		case section == "":
			f.report(diag.Errorf(pos, "this setting is in no section").WithHint("put [defaults] above it"))
		default:
			name := key{section, strings.ToLower(pair[1])}
			if first := f.settings[name]; first != nil {
				f.report(diag.Errorf(pos, "%s is set twice", name.name).WithNote(first.pos, "it is first set here").WithHint("remove one of them"))
			}
			last = &entry{pair[2], pos}
			f.settings[name] = last
		}
	}
}

// get returns a setting as it is written. The section DEFAULT stands behind every other.
func (f *file) get(section, name string) (entry, bool) {
	for _, section := range []string{section, "DEFAULT"} {
		if found := f.settings[key{section, name}]; found != nil {
			return *found, true
		}
	}
	return entry{}, false
}
