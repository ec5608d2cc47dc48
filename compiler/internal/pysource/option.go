package pysource

import (
	"slices"
	"strings"
)

// NoLogOptions lists the options, with their aliases, that an argument spec marks no_log.
// It knows a spec that is written out, as name=dict(no_log=True) or "name": {"no_log": True}.
func (f File) NoLogOptions() (names []string) {
	// spec is what stands between a pair of brackets.
	type spec struct {
		name    string
		texts   []string
		aliases []string
		noLog   bool
	}
	code := slices.DeleteFunc(slices.Clone(f.tokens), func(t token) bool { return t.kind == lineEnd })
	open := []*spec{{}}
	for at, t := range code {
		inner := open[len(open)-1]
		switch {
		case t.kind == literal:
			inner.texts = append(inner.texts, t.unquoted())
		case t.text == "True":
			inner.noLog = inner.noLog || assignedTo(code[:at]) == "no_log"
		case t.text == "(" && at > 0 && code[at-1].text == "dict":
			open = append(open, &spec{name: assignedTo(code[:at-1])})
		case t.text == "(" || t.text == "[" || t.text == "{":
			open = append(open, &spec{name: assignedTo(code[:at])})
		case len(open) > 1 && (t.text == ")" || t.text == "]" || t.text == "}"):
			if open = open[:len(open)-1]; inner.name == "aliases" {
				open[len(open)-1].aliases = inner.texts
			} else if inner.noLog && inner.name != "" {
				names = append(append(names, inner.name), inner.aliases...)
			}
		}
	}
	return names
}

// assignedTo returns the name if the tokens end in name=, "name": or ["name"] =.
func assignedTo(code []token) string {
	last := len(code) - 1
	if last < 1 || code[last].text != "=" && code[last].text != ":" {
		return ""
	} else if last > 1 && code[last-1].text == "]" {
		last--
	}
	if code[last-1].kind == sign {
		return ""
	}
	return code[last-1].unquoted()
}

func (t token) unquoted() string { return strings.Trim(t.text, `"'`) }
