package yaml

import (
	"errors"
	"io"
	"strings"

	syntax "gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

const (
	// MaxDepth bounds the nesting of lists and mappings, through aliases too.
	MaxDepth = 200
	// maxValues bounds the values in a file, with every alias written out.
	maxValues = 2_000_000
	// maxText bounds the bytes in those values.
	maxText = 256 << 20
)

// Parse reads a YAML or JSON file. The node is nil if the file is empty or has errors.
func Parse(source *diag.Source) (*Node, diag.List) { return parse(source, true) }

// Decode returns the value of YAML text.
func Decode(text string) (value.Value, error) {
	node, problems := parse(&diag.Source{Name: "text", Text: text}, false)
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			return nil, value.Raise("line %d, column %d of the text: %s", problem.Pos.Line, problem.Pos.Column, problem.Message)
		}
	}
	return node.Plain(), nil
}

func parse(source *diag.Source, allowJSON bool) (*Node, diag.List) {
	source, problem := Normalize(source)
	if problem != nil {
		return nil, diag.List{problem}
	}
	b := &builder{source: source, textFrom: textFrom(source), anchored: map[*syntax.Node]*built{}, anchors: map[string]diag.Pos{}}
	read := b.readYAML
	if allowJSON && isJSON(source.Text) {
		read = b.readJSON
	}
	root, problem := read()
	if problem != nil {
		return nil, diag.List{problem}
	}
	if root == nil {
		return nil, nil
	}
	node := b.build(root, false).node
	if b.problems.HasErrors() {
		return nil, b.problems
	}
	return node, b.problems
}

// readYAML returns the syntax tree of the only document, if there is one.
func (b *builder) readYAML() (*syntax.Node, *diag.Diagnostic) {
	if problem := checkSize(b.source); problem != nil {
		return nil, problem
	}
	text, masked := mask(b.source.Text)
	b.masked = masked
	decoder := syntax.NewDecoder(strings.NewReader(text))
	var first, second syntax.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, b.explain(decoder, err)
	}
	if err := decoder.Decode(&second); errors.Is(err, io.EOF) {
		return first.Content[0], nil
	} else if err != nil {
		return nil, b.explain(decoder, err)
	}
	return nil, diag.Errorf(b.pos(&second), "a second YAML document starts here, and Ansible reads files of one").
		WithHint(`remove this "---", or move what follows to another file`)
}

// checkSize refuses a file whose syntax tree would fill the memory before its
// values could be counted. Nearly every value needs one of these marks.
func checkSize(source *diag.Source) *diag.Diagnostic {
	marks := 0
	for _, mark := range []string{",", "[", ": ", ":\n", "- ", "-\n", "? ", "?\n"} {
		marks += strings.Count(source.Text, mark)
	}
	if marks <= maxValues {
		return nil
	}
	return tooManyValues(source.PosAt(0))
}

func tooManyValues(pos diag.Pos) *diag.Diagnostic {
	return diag.Errorf(pos, "the file holds more than the limit of %d values or %d MiB, with its aliases written out", maxValues, maxText>>20).
		WithHint("split it, or use fewer aliases")
}
