package encode

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

const whatIsWritten = "a value that is written as YAML"

func notKnown(v value.Value) error {
	return value.NotKnown(v, whatIsWritten).
		WithHint("to_nice_yaml takes run-time words and numbers; to_json takes lists and any text too, and JSON is YAML")
}

// wordCharacters make up a string that YAML never folds or escapes: an address, a name, a path, a token.
const wordCharacters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_./:=+-"

// quotedWords matches those words that need quotes.
var quotedWords = ir.Text(strings.ReplaceAll(typed.String(), `\d`, "[0-9]") + `|^(?:---|\.\.\.|-$)|:$`)

func (w *yamlWriter) runTimeScalar(v value.Value) error {
	text, err := value.Convert(v, ir.String, func(side value.Value) (ir.Expr, error) {
		if unknown, ok := side.(value.Unknown); ok {
			return unknownYAML(unknown), nil
		} else if !value.IsKey(side) {
			return nil, notKnown(v)
		}
		line, err := YAML(side, YAMLOptions{})
		line = strings.TrimSuffix(line, "\n")
		if strings.ContainsAny(line, " "+lineBreaks) {
			return nil, notKnown(v)
		}
		return ir.Text(line), err
	})
	if err == nil {
		w.runTimeToken(text)
	}
	return err
}

func unknownYAML(v value.Unknown) ir.Expr {
	if v.Expr.Type() != ir.String {
		return numberJSON(v)
	} else if ir.IsSecret(v.Expr) {
		return v.Expr
	}
	isWord := ir.OpEqual.Of(ir.OpTrimLeft.Of(v.Expr, ir.Text(wordCharacters)), ir.Text(""))
	isPlain := ir.OpIntEqual.Of(ir.OpCount.Of(&ir.Search{Pattern: ir.Pattern{Source: quotedWords}, Subject: v.Expr}), ir.Number(0))
	refusal := &ir.Abort{Of: ir.String, Pos: v.From.Pos, Message: v.From.What + " is not one word, so the node cannot write it as YAML: use to_json"}
	return ir.Select(isWord, ir.Select(isPlain, v.Expr, ir.Concat(ir.Text("'"), v.Expr, ir.Text("'"))), refusal)
}
