package inventory

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/shlex"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

var (
	sectionLine = regexp.MustCompile(`^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$`)
	childLine   = regexp.MustCompile(`^([^:\]\s]+)\s*(?:#.*)?$`)
)

// maxSuggestions bounds the searches for a near name, each of which reads every name.
const maxSuggestions = 20

// iniReader reads one INI file. A group may be used above its own section.
type iniReader struct {
	*builder
	group    *Group
	readLine func(iniLine)
	awaited  map[string][]use
	uses     []use
}

// use is a mention of a group that has no section yet.
type use struct {
	name   string
	parent *Group // nil for [name:vars]
	pos    diag.Pos
}

// iniLine is a line with no blanks around it.
type iniLine struct {
	text string
	pos  diag.Pos
}

func (l iniLine) at(offset int) diag.Pos {
	l.pos.Column += utf8.RuneCountInString(l.text[:offset])
	return l.pos
}

// from returns the line from offset on.
func (l iniLine) from(offset int) iniLine {
	rest := strings.TrimLeftFunc(l.text[offset:], unicode.IsSpace)
	return iniLine{strings.TrimSpace(rest), l.at(len(l.text) - len(rest))}
}

func (b *builder) readINI(source *diag.Source) {
	r := &iniReader{builder: b, group: b.ungrouped, awaited: map[string][]use{}}
	r.readLine = r.hostLine
	pos := diag.Pos{Source: source, Column: 1}
	for text := range strings.Lines(source.Text) {
		pos.Line++
		line := iniLine{text, pos}.from(0)
		if line.text == "" || line.text[0] == '#' || line.text[0] == ';' {
			continue
		}
		if match := sectionLine.FindStringSubmatch(line.text); match != nil {
			r.checkText(line, match[1])
			r.section(match[1], match[2], line.pos)
		} else if line.text[0] == '[' && strings.HasSuffix(line.text, "]") {
			r.report(diag.Errorf(line.pos, "%s is not a valid section", line.text).WithHint("write [name], [name:vars] or [name:children], with no spaces"))
			r.readLine = func(iniLine) {}
		} else {
			r.readLine(line)
		}
	}
	r.reportUndefined()
}

// checkText reports a byte that is not UTF-8 in a part of a line that counts. A comment may have any.
func (r *iniReader) checkText(line iniLine, part string) {
	if !utf8.ValidString(part) {
		offset := yaml.InvalidByte(line.text)
		r.report(yaml.NotText(line.at(max(offset, 0)), line.text[max(offset, 0)]))
	}
}

func (r *iniReader) section(name, kind string, pos diag.Pos) {
	if kind == "vars" && r.groupNamed[name] == nil {
		r.await(use{name, nil, pos})
	}
	r.group = r.builder.group(name, pos)
	switch kind {
	case "vars":
		r.readLine = r.varLine
		return
	case "children":
		r.readLine = r.childLine
	case "", "hosts":
		r.readLine = r.hostLine
	default:
		r.report(diag.Errorf(pos, "a section cannot be of the kind %q", kind).
			WithHint("%s", wording.Hint(kind, []string{"vars", "children"}, "write [name], [name:vars] or [name:children]")))
		r.readLine = func(iniLine) {}
	}
	for _, earlier := range r.awaited[name] {
		if earlier.parent != nil {
			r.addChild(earlier.parent, r.group, earlier.pos)
		}
	}
	delete(r.awaited, name)
}

func (r *iniReader) await(u use) {
	r.awaited[u.name], r.uses = append(r.awaited[u.name], u), append(r.uses, u)
}

func (r *iniReader) reportUndefined() {
	var defined []string
	for _, group := range r.groups {
		if len(r.awaited) > 0 && r.awaited[group.Name] == nil {
			defined = append(defined, group.Name)
		}
	}
	reported := 0
	for _, u := range r.uses {
		if r.awaited[u.name] == nil {
			continue
		}
		reported++
		if reported > maxSuggestions {
			defined = nil
		}
		r.report(diag.Errorf(u.pos, "the group %q is not defined", u.name).
			WithHint("%s", wording.Hint(u.name, defined, "add the section ["+u.name+"], which may be empty")))
	}
}

func (r *iniReader) childLine(line iniLine) {
	match := childLine.FindStringSubmatch(line.text)
	if match == nil {
		r.report(diag.Errorf(line.pos, "this is not the name of a group").WithHint("list one group on each line of [%s:children]", r.group.Name))
	} else if child := r.groupNamed[match[1]]; child != nil {
		r.addChild(r.group, child, line.pos)
	} else {
		r.await(use{match[1], r.group, line.pos})
	}
}

func (r *iniReader) varLine(line iniLine) {
	name, _, ok := strings.Cut(line.text, "=")
	if !ok {
		r.report(diag.Errorf(line.pos, "this line sets no variable").WithHint("write name=value on each line of [%s:vars]", r.group.Name))
		return
	}
	r.checkText(line, line.text)
	written := line.from(len(name) + 1)
	r.setGroupVar(r.group, strings.TrimSpace(name), iniValue(written.text, written.pos))
}

func (r *iniReader) hostLine(line iniLine) {
	words, err := shlex.Words(line.text)
	if err != nil {
		r.report(diag.Errorf(line.at(words[len(words)-1].Start), "%v", err).WithHint("a host's line is quoted as in a shell"))
		return
	}
	for _, word := range words {
		r.checkText(line, word.Text)
	}
	entry := words[0].Text // the line starts with neither a blank nor a comment
	if _, _, isAddress := parseAddress(entry); entry == "---" || !isAddress && strings.HasSuffix(entry, ":") {
		r.report(diag.Errorf(line.pos, "%q is not a host, and this file is read as INI", entry).WithHint("if it is YAML, end its name with .yml"))
		r.readLine = func(iniLine) {}
		return
	}
	if entry == "" {
		r.report(diag.Errorf(line.pos, "the host has no name").WithHint("give it one"))
		return
	}
	vars := yaml.Vars{}
	rest, restStart := line, 0
	for _, word := range words[1:] {
		rest, restStart = rest.from(word.Start-restStart), word.Start
		name, text, ok := strings.Cut(word.Text, "=")
		if !ok {
			r.report(diag.Errorf(rest.pos, "%q is not name=value", word.Text).QuotingSource().
				WithHint("put quotes around a value that has spaces in it, and start a comment with #"))
			break
		}
		offset := strings.IndexByte(rest.text, '=') + 1
		if strings.IndexAny(rest.text[offset:], `"'`) == 0 {
			offset++
		}
		vars[name] = iniValue(text, rest.at(offset))
	}
	r.addHosts(entry, r.group, vars, line.pos)
}
