package config

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// file is an ansible.cfg, in the INI dialect of Python's configparser.
type file struct {
	settings map[key]*setting
	problems diag.List
}

type key struct{ section, name string }

type setting struct {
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
	f := &file{settings: map[key]*setting{}}
	if !at.IsFile() {
		return f
	}
	if source, err := at.Read(); err != nil {
		f.problems.Add(err)
	} else if source, problem := yaml.Normalize(source); problem != nil {
		f.report(problem)
	} else {
		f.parse(source)
	}
	return f
}

func (f *file) parse(source *diag.Source) {
	var last *setting
	section := ""
	for i, line := range strings.Split(source.Text, "\n") {
		text := strings.TrimSpace(comment.ReplaceAllString(line, ""))
		pos := diag.Pos{Source: source, Line: i + 1, Column: strings.Index(line, text) + 1}
		header, entry := sectionLine.FindStringSubmatch(text), settingLine.FindStringSubmatch(text)
		switch {
		case text == "":
		case last != nil && pos.Column > last.pos.Column:
			last.text = strings.TrimSpace(last.text + "\n" + text)
		case header != nil:
			section, last = header[1], nil
		case entry == nil:
			f.report(diag.Errorf(pos, "this line is neither a section nor a setting").WithHint(`write "name = value"`))
		case section == "":
			f.report(diag.Errorf(pos, "this setting is in no section").WithHint("put [defaults] above it"))
		default:
			name := key{section, strings.ToLower(entry[1])}
			if first := f.settings[name]; first != nil {
				f.report(diag.Errorf(pos, "%s is set twice", name.name).WithNote(first.pos, "it is first set here").WithHint("remove one of them"))
			}
			last = &setting{entry[2], pos}
			f.settings[name] = last
		}
	}
}

// get returns a setting without its quotes. The section DEFAULT stands behind every other.
func (f *file) get(section, name string) (setting, bool) {
	for _, section := range []string{section, "DEFAULT"} {
		if found := f.settings[key{section, name}]; found != nil {
			text := found.text
			if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
				text = text[1:last]
			}
			return setting{text, found.pos}, true
		}
	}
	return setting{}, false
}

// text returns a setting of the section "defaults".
func (f *file) text(name, fallback string) string {
	if found, ok := f.get("defaults", name); ok {
		return found.text
	}
	return fallback
}

func (f *file) boolean(section, name string) bool {
	found, ok := f.get(section, name)
	on, err := value.Boolean(value.String(found.text))
	if ok && err != nil {
		f.problems.Add(value.At(found.pos, err))
	}
	return on
}
