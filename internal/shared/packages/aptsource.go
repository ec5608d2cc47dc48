package packages

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/shared/deb"
)

// This file reads apt's two formats of sources.

// aptEntry is one URL and suite of binary packages.
type aptEntry struct {
	url   string
	parts []string
	// options has the names of the one-line format, and values that are parted by white space.
	options map[string]string
}

var aptLine = regexp.MustCompile(`^(deb|deb-src)\s+(?:\[([^\]]*)\]\s*)?(cdrom:\[[^\]]*\]\S*|[^\s\[]\S*)\s+(\S.*)$`)

func isAptLine(line string) bool { return aptLine.MatchString(strings.TrimSpace(line)) }

func parseAptLines(text string) (entries []aptEntry, err error) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		match := aptLine.FindStringSubmatch(line)
		if match == nil {
			return nil, errors.New(`a line is not of the form "deb URL SUITE COMPONENT"`) // It is not quoted, as it may have a password.
		}
		entry := aptEntry{url: match[3], parts: strings.Fields(match[4]), options: map[string]string{}}
		for option := range strings.FieldsSeq(match[2]) {
			name, value, _ := strings.Cut(option, "=")
			entry.options[name] = strings.ReplaceAll(value, ",", " ")
		}
		if match[1] == "deb" {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

var oneLineNames = map[string]string{"architectures": "arch", "architectures-add": "arch+", "architectures-remove": "arch-"}

func parseAptParagraphs(text string) (entries []aptEntry, err error) {
	for _, fields := range deb.Paragraphs(text) {
		if fields["types"] == "" || fields["uris"] == "" || fields["suites"] == "" {
			return nil, errors.New("a paragraph lacks Types, URIs or Suites")
		} else if isNo(fields["enabled"]) || !slices.Contains(strings.Fields(fields["types"]), "deb") {
			continue
		}
		for long, short := range oneLineNames {
			fields[short] = fields[long]
		}
		for url := range strings.FieldsSeq(fields["uris"]) {
			for suite := range strings.FieldsSeq(fields["suites"]) {
				entries = append(entries, aptEntry{url, append([]string{suite}, strings.Fields(fields["components"])...), fields})
			}
		}
	}
	return entries, nil
}

func isNo(value string) bool {
	return slices.Contains([]string{"no", "false", "0", "off", "without", "disable"}, strings.ToLower(value))
}

func isYes(value string) bool { return value != "" && !isNo(value) }

func (e aptEntry) isFor(arch string) bool {
	lists := func(option string) bool { return slices.Contains(strings.Fields(e.options[option]), arch) }
	return (e.options["arch"] == "" || lists("arch") || lists("arch+")) && !lists("arch-")
}

// unfoldKey returns the text of a key that a field Signed-By holds.
func unfoldKey(value string) (text string) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); line != "." {
			text += line
		}
		text += "\n"
	}
	return text
}
