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
	settings map[key]*Text
	problems diag.List
}

type key struct{ section, name string }

var (
	comment     = regexp.MustCompile(`^\s*#.*|(?:^|\s);.*`) // after a value, a # is part of it
	sectionLine = regexp.MustCompile(`^\[(.+)\]`)
	settingLine = regexp.MustCompile(`^([^=:]+?)\s*[=:]\s*(.*)`)
)

func readFile(at project.Path) *file {
	f := &file{at: at, settings: map[key]*Text{}}
	if !at.IsFile() {
		return f
	}
	if source, err := at.Read(); err != nil {
		f.problems.Add(err)
	} else if source, problem := yaml.Tidy(source); problem != nil {
		f.problems.Add(problem)
	} else {
		f.parse(source)
	}
	return f
}

func (f *file) parse(source *diag.Source) {
	var last *Text
	section := ""
	for i, line := range strings.Split(source.Text, "\n") {
		text := strings.TrimSpace(comment.ReplaceAllString(line, ""))
		pos := diag.Pos{Source: source, Line: i + 1, Column: strings.Index(line, text) + 1}
		header, pair := sectionLine.FindStringSubmatch(text), settingLine.FindStringSubmatch(text)
		switch {
		case text == "":
		case last != nil && pos.Column > last.Pos.Column:
			last.Text = strings.TrimSpace(last.Text + "\n" + text)
		case header != nil:
			section, last = header[1], nil
		case pair == nil:
			f.problems.Add(diag.Errorf(pos, "this line is neither a section nor a setting").WithHint(`write "name = value"`))
		case section == "":
			f.problems.Add(diag.Errorf(pos, "this setting is in no section").WithHint("put [defaults] above it"))
		default:
			name := key{section, strings.ToLower(pair[1])}
			if first := f.settings[name]; first != nil {
				f.problems.Add(diag.Errorf(pos, "%s is set twice", name.name).WithNote(first.Pos, "it is first set here").WithHint("remove one of them"))
			}
			last = &Text{Text: pair[2], Pos: pos}
			f.settings[name] = last
		}
	}
}

// get returns a setting as it is written. The section DEFAULT stands behind every other.
func (f *file) get(section, name string) (Text, bool) {
	for _, section := range []string{section, "DEFAULT"} {
		if found := f.settings[key{section, name}]; found != nil {
			return *found, true
		}
	}
	return Text{}, false
}
