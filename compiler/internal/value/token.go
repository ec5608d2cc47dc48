package value

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
)

// Tokens lets code that only lays text out, and needs to know it, work around
// withheld secrets: each is swapped for a plain word, and back afterwards.
type Tokens struct{ secrets []ir.Expr }

var token = regexp.MustCompile(`WITHHELD([0-9]{1,9})SECRET`)

// Hide returns v with a word for each secret, if it has any and no other unknown part.
func (t *Tokens) Hide(v Value) (Value, bool) {
	if _, late := RunTimeSource(v); !late || MeasureWhole(v).Err() != nil {
		return nil, false
	}
	hidden := t.hide(v)
	_, late := RunTimeSource(hidden)
	return hidden, !late
}

func (t *Tokens) hide(v Value) Value {
	switch v := v.(type) {
	case *List:
		return v.Map(t.hide)
	case *Dict:
		return v.Map(t.hide)
	case Unknown, Data:
		var text String
		whole, _ := Text(v) // Both have one.
		for _, piece := range ir.Pieces(Collapsed(whole)) {
			known, ok := ir.Known(piece)
			if _, isSecret := piece.(*ir.Secret); isSecret {
				known, t.secrets = fmt.Sprintf("WITHHELD%dSECRET", len(t.secrets)), append(t.secrets, piece)
			} else if !ok {
				return v
			}
			text += String(known)
		}
		return text
	}
	return v
}

// Restore puts the secrets back into a text, each as what an operation made of it.
func (t *Tokens) Restore(text, operation string, inputs ...Value) ir.Expr {
	var parts []ir.Expr
	end := 0
	for _, match := range token.FindAllStringSubmatchIndex(text, -1) {
		if i, _ := strconv.Atoi(text[match[2]:match[3]]); i < len(t.secrets) {
			secret := DeriveAs(ir.String, operation, NewList(inputs...), Unknown{Expr: t.secrets[i]})
			parts, end = append(parts, ir.Text(text[end:match[0]]), secret), match[1]
		}
	}
	return ir.Concat(append(parts, ir.Text(text[end:]))...)
}
