package filter

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

var decodeFilters = table{
	"from_json":     {Run: onString(fromJSON), OnNode: onNodeString(fromJSONOnNode)},
	"from_yaml":     {Run: fromYAML, OnNode: fromYAMLOnNode(ir.OpFromYAML)},
	"from_yaml_all": {Run: fromYAMLAll, OnNode: fromYAMLOnNode(ir.OpFromYAMLAll)},
}

// notNumbers matches what Python reads as JSON and Go does not.
var notNumbers = regexp.MustCompile(`(^|[:,\[])\s*(NaN|-?Infinity)`)

func fromJSON(_ *jinja.Call, text string) (value.Value, error) { return ParseJSON(text) }

// ParseJSON reads a text as Python's json.loads does.
func ParseJSON(text string) (value.Value, error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil && notNumbers.MatchString(text) {
		return nil, value.Refuse("NaN and Infinity are not supported in JSON").WithHint("write them as strings, and apply float")
	} else if err != nil {
		return nil, value.Raise("the text is not JSON: %v", err)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return readJSON(decoder, 0)
}

func fromJSONOnNode(c *jinja.Call, text ir.Expr) (value.Value, error) {
	return c.Result(ir.OpFromJSON.Of(text)), nil
}

// readJSON reads a value of valid JSON by its tokens, which keeps the order of keys.
func readJSON(decoder *json.Decoder, depth int) (value.Value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return readJSONContainer(decoder, token, depth)
	case string:
		return value.String(token), nil
	case bool:
		return value.Bool(token), nil
	case json.Number:
		if strings.ContainsAny(string(token), ".eE") {
			f, _ := parseFloat(string(token))
			return value.Float(f), nil
		} else if n, err := strconv.ParseInt(string(token), 10, 64); err == nil {
			return value.Int(n), nil
		} else if depth > 0 { // As an RSA key's modulus, which must not spoil what stands beside it.
			return value.Invalid{Err: value.ErrOverflow}, nil
		}
		return nil, value.ErrOverflow
	}
	return none, nil
}

func readJSONContainer(decoder *json.Decoder, open json.Delim, depth int) (value.Value, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	var items []value.Value
	for decoder.More() {
		item, err := readJSON(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || open == '[' {
		return value.NewList(items...), err
	}
	dict := value.NewDict()
	for i := 0; i < len(items); i += 2 {
		dict.Set(items[i], items[i+1])
	}
	return dict, nil
}

func fromYAML(c *jinja.Call) (value.Value, error) {
	text, ok := c.Operand.(value.String)
	if !ok {
		return c.Operand, nil
	} else if err := spendForParsing(c, len(text)); err != nil {
		return nil, err
	}
	return yaml.Decode(string(text))
}

func fromYAMLOnNode(op ir.Op) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		if value.IsOfType(c.Operand, "str") == ir.Truth(false) {
			return c.Operand, nil
		}
		return value.OnNode(op, []value.Value{c.Operand})
	}
}

var (
	documentStart = regexp.MustCompile(`^---(\s|$)`)
	documentEnd   = regexp.MustCompile(`^\.\.\.(\s|$)`)
	// beforeDocument matches a blank line, a comment or a directive.
	beforeDocument = regexp.MustCompile(`^(\s*$|\s*#|%)`)
)

// documentSteps is what starting the reader of YAML costs.
const documentSteps = 100

func fromYAMLAll(c *jinja.Call) (value.Value, error) {
	text, ok := c.Operand.(value.String)
	if !ok && c.Operand != none {
		return c.Operand, nil
	} else if err := spendForParsing(c, len(text)); err != nil {
		return nil, err
	}
	return value.TryListOf(yamlDocuments(string(text)), func(document string) (value.Value, error) {
		v, err := yaml.Decode(document)
		return v, cmp.Or(err, c.Spend(documentSteps, 0))
	})
}

// yamlDocuments cuts text at its markers, which YAML allows at the start of no other line.
func yamlDocuments(text string) []string {
	var documents []string
	start, offset, begun := 0, 0, false
	cut := func() {
		if begun {
			documents, start, begun = append(documents, text[start:offset]), offset, false
		}
	}
	for line := range strings.Lines(text) {
		if documentStart.MatchString(line) {
			cut()
		}
		offset += len(line)
		if documentEnd.MatchString(line) {
			cut()
		} else if !beforeDocument.MatchString(line) {
			begun = true
		}
	}
	cut()
	return documents
}
