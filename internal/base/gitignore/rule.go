package gitignore

import (
	"regexp"
	"slices"
	"strings"
)

// rule is a line of a .gitignore.
type rule struct {
	// pattern matches a path that starts from the folder of that file.
	pattern              *regexp.Regexp
	negated, onlyFolders bool
}

type ruleSet struct {
	dir   string
	rules []rule
}

// excludes gives the verdict of the last rule that matches a path.
func excludes(sets []ruleSet, path string, isDir bool) bool {
	for _, set := range slices.Backward(sets) {
		for _, r := range slices.Backward(set.rules) {
			if (isDir || !r.onlyFolders) && r.pattern.MatchString(below(set.dir, path)) {
				return !r.negated
			}
		}
	}
	return false
}

func parse(text string) (rules []rule) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var r rule
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.onlyFolders = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		var err error
		if r.pattern, err = regexp.Compile(translate(strings.TrimPrefix(line, "/"))); err == nil { // In git a bad one matches nothing.
			rules = append(rules, r)
		}
	}
	return rules
}

var wildcard = regexp.MustCompile(`(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|.`)

// translate turns a pattern into a regular expression.
func translate(pattern string) string {
	source, names := "(?s)^", strings.Split(pattern, "/")
	for i, name := range names {
		switch isLast := i == len(names)-1; {
		case name == "**" && isLast:
			source += ".+"
		case name == "**":
			source += "(?:.*/)?"
		case isLast:
			source += wildcard.ReplaceAllStringFunc(name, translateWildcard)
		default:
			source += wildcard.ReplaceAllStringFunc(name, translateWildcard) + "/"
		}
	}
	return source + "$"
}

func translateWildcard(part string) string {
	switch {
	case part == "*":
		return "[^/]*"
	case part == "?":
		return "[^/]"
	case part[0] != '[':
		return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
	case strings.HasPrefix(part, "[!"):
		return "[^" + part[2:]
	}
	return part
}
