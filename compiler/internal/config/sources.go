package config

import (
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
)

const fileName = "ansible.cfg"

// systemFile is a variable for the sake of tests.
var systemFile = "/etc/ansible/" + fileName

// sources is the one ansible.cfg that counts, and the environment.
type sources struct {
	root project.Path
	// own is the project's file, and chosen the one that counts. Either may be empty.
	own, chosen *file
	problems    diag.List
}

func openSources(root project.Path) *sources {
	s := &sources{root: root, own: readFile(root.Join(fileName))}
	s.chosen = s.own
	if at := s.find(); at != s.own.at {
		s.chosen = readFile(at)
	}
	s.problems = append(s.problems, s.chosen.problems...)
	return s
}

// find returns the first file that exists, in Ansible's order. A confined project has only its own.
func (s *sources) find() project.Path {
	if s.root.IsConfined() {
		return s.own.at
	}
	if name := os.Getenv("ANSIBLE_CONFIG"); name != "" {
		named := s.root.Join(Expand(s.root, name))
		if named.IsDir() {
			named = named.Join(fileName)
		}
		if named.Mode() != 0 { // It may be /dev/null.
			return named
		}
	}
	if s.own.at.IsFile() {
		// A stranger could have put it there, and ssh_args can run a program.
		if s.root.Mode()&0o002 == 0 {
			return s.own.at
		}
		s.problems.Add(diag.Warnf("ignored-setting", diag.Pos{Source: &diag.Source{Name: fileName}}, "this file is not read, since anyone may write to its folder").
			WithHint("run chmod o-w on the folder, or set ANSIBLE_CONFIG=%s", fileName))
	}
	if inHome := s.root.Join(Expand(s.root, "~/."+fileName)); inHome.IsFile() {
		return inHome
	}
	return s.root.Join(systemFile)
}

// read finds a setting's value. Of its names the last that is set wins, and its variables come last.
func (s *sources) read(row setting) *given {
	g := &given{Text: Text{Text: row.fallback}, root: s.root, base: s.root}
	inProject, isOutside := row.fallback, false
	for name := range strings.FieldsSeq(row.names) {
		section, key, isKey := strings.Cut(name, ".")
		if !isKey {
			if text, set := os.LookupEnv(name); set && !s.root.IsConfined() {
				pos := (&diag.Source{Name: "<environment>", Text: name}).PosAt(0)
				g.Text, g.name, g.base, isOutside = Text{text, pos, true}, name, s.root, true
			}
			continue
		}
		own, isOwn := s.own.get(section, key)
		if isOwn {
			inProject = own.Text
		}
		if found, set := s.chosen.get(section, key); set {
			g.Text, g.name, g.base, isOutside = found, key, s.chosen.at.Dir(), s.chosen != s.own
		}
	}
	if g.isSet() && !utf8.ValidString(g.Text.Text) {
		g.problems.Add(diag.Errorf(g.Pos, "the value of %s is not UTF-8 text", g.name).WithHint("save it as UTF-8"))
	}
	if row.shapes && !isSame(g.Text.Text, inProject) {
		s.warnOfOutsider(g, row, isOutside)
	}
	return g
}

func (s *sources) galaxyServers() (urls []string) {
	names, _ := s.own.get("galaxy", "server_list")
	for _, name := range splitList(names.Text) {
		url, _ := s.own.get("galaxy_server."+name, "url")
		urls = append(urls, url.Text)
	}
	if url, set := s.own.get("galaxy", "server"); set && urls == nil {
		return []string{url.Text}
	}
	return urls
}

// warnOfOutsider reports that the project alone would compile to something else.
func (s *sources) warnOfOutsider(g *given, row setting, isOutside bool) {
	section, key, _ := strings.Cut(strings.Fields(row.names)[0], ".") // Its usual name in a file.
	if isOutside {
		g.problems.Add(diag.Warnf("outside-setting", g.Pos, "%s comes from outside the project, so a build elsewhere may differ", g.name).
			WithHint("set %s in the project's %s instead", key, fileName))
	} else if os.Getenv("ANSIBLE_CONFIG") != "" {
		own, _ := s.own.get(section, key)
		g.problems.Add(diag.Warnf("outside-setting", own.Pos, "%s is not read, since ANSIBLE_CONFIG names another file", key).WithHint("unset ANSIBLE_CONFIG"))
	}
}

// isSame compares two values of a setting, however a boolean or a list is spelt.
func isSame(a, b string) bool {
	first, firstErr := parseBoolean(a)
	second, secondErr := parseBoolean(b)
	return firstErr == nil && secondErr == nil && first == second || slices.Equal(splitList(a), splitList(b))
}
