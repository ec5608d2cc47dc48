package deb

import (
	"regexp"
	"strings"
)

// Paragraph has the fields of one, by their names in lower case. Further lines of a value keep their indentation.
type Paragraph map[string]string

var (
	field     = regexp.MustCompile(`(?m)^([^\s:#]+):[ \t]*(.*(?:\n[ \t]+\S.*)*)`)
	comment   = regexp.MustCompile(`(?m)^#.*\n?`)
	blankLine = regexp.MustCompile(`\n[ \t\r]*\n`)
)

// Paragraphs reads a file in the format of control files, such as one of apt's *.sources.
func Paragraphs(text string) (all []Paragraph) {
	for _, part := range blankLine.Split(comment.ReplaceAllString(text, ""), -1) {
		fields := Paragraph{}
		for _, match := range field.FindAllStringSubmatch(part, -1) {
			fields[strings.ToLower(match[1])] = strings.TrimSpace(match[2])
		}
		if len(fields) > 0 {
			all = append(all, fields)
		}
	}
	return all
}
