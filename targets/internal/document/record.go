package document

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// Field is a key that needs no quotes, and its text.
type Field struct{ Key, Text string }

// AppendRecord adds a mapping of strings to a document that ends in a list at
// the top level. It writes what [Encode] would, but a line at a time, where the
// library goes by characters: such records hold most of a config's bytes.
func AppendRecord(out []byte, fields ...Field) ([]byte, error) {
	lead := "  - "
	for _, field := range fields {
		out = append(append(append(out, lead...), field.Key...), ": "...)
		lead = "    "
		switch text, style := field.Text, styleOf(field.Text); {
		case style == 0:
			out = append(append(out, text...), '\n')
		case style == yaml.LiteralStyle && fitsBlock(text):
			out = appendBlock(out, text)
		case !strings.ContainsFunc(text, mayNeedEscape):
			out = append(append(append(out, '"'), text...), "\"\n"...)
		default:
			quoted, err := Encode(&yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.DoubleQuotedStyle})
			if err != nil {
				return nil, err
			}
			out = append(out, quoted...)
		}
	}
	return out, nil
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

// fitsBlock is false where the library prefers quotes: for a line that ends in
// a space, and for a character beyond the first plane.
func fitsBlock(text string) bool {
	const fourByteLead = 0xf0
	for i := range len(text) {
		if text[i] >= fourByteLead || text[i] == ' ' && (i+1 == len(text) || text[i+1] == '\n') {
			return false
		}
	}
	return true
}

func appendBlock(out []byte, text string) []byte {
	header := "|\n"
	if strings.HasSuffix(text, "\n\n") {
		header = "|+\n"
	} else if !strings.HasSuffix(text, "\n") {
		header = "|-\n"
	}
	out = append(out, header...)
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if line != "" {
			out = append(append(out, "      "...), line...)
		}
		out = append(out, '\n')
	}
	return out
}
