package value

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/placeholder"
)

// A secret that is withheld is Data, so it goes through an expression as parsed JSON would.
// What comes of secrets alone is one more, whose fingerprint stands for the operation and its inputs.

// Secret returns a withheld value.
func Secret(name, fingerprint string) Data {
	return Data{&ir.Secret{Of: ir.Data, Name: name, Fingerprint: fingerprint}, Source{What: "the secret " + name}}
}

// IsSecret reports whether v is a withheld value of unknown type.
func IsSecret(v Value) bool {
	d, _ := v.(Data)
	_, ok := d.Expr.(*ir.Secret)
	return ok
}

// Doubted returns a withheld value as one that may also be undefined.
func (d Data) Doubted() Data {
	d.From.MayBeUndefined = true
	return d
}

// withheldIfSecret makes one secret of what the node would compute from secrets alone.
func withheldIfSecret(d Data) Data {
	if IsSecret(d) || !ir.IsSecret(d.Expr) {
		return d
	}
	derived := Derive("", d)
	derived.From.MayBeUndefined = d.From.MayBeUndefined || mayBeMissing(d.Expr, nil)
	return derived
}

// Derive returns the result of an operation that the node does not have, on inputs that hold withheld values.
func Derive(operation string, inputs ...Value) Data {
	d := digestOf(operation, inputs)
	return Secret(strings.Join(slices.Compact(slices.Sorted(slices.Values(d.names))), ", "), d.fingerprint())
}

// DeriveAs is Derive for a result of a known type.
func DeriveAs(of ir.Type, operation string, inputs ...Value) ir.Expr {
	derived := Derive(operation, inputs...).Expr.(*ir.Secret)
	derived.Of = of
	return derived
}

// Fingerprint changes when the operation or one of its inputs does.
func Fingerprint(operation string, inputs ...Value) string {
	return digestOf(operation, inputs).fingerprint()
}

// HoldsSecret reports whether any part of the values is withheld.
func HoldsSecret(values ...Value) bool { return len(digestOf("", values).names) > 0 }

// WithPlaceholders returns v with its withheld texts written out, as placeholder.Expr does.
func WithPlaceholders(v Value) Value {
	switch v := v.(type) {
	case Unknown, Data, *Choice:
		if text, err := Text(v); err == nil && ir.IsSecret(text) {
			return FromExpr(placeholder.Expr(Collapsed(text)), SourceOf(v))
		}
	case *List:
		return v.Map(WithPlaceholders)
	case *Dict:
		return v.Map(WithPlaceholders)
	}
	return v
}

// Collapsed returns e with one secret for each text that the node would compute from
// secrets alone, such as a secret in JSON's quotes, and for all that it would from their Data.
func Collapsed(e ir.Expr) ir.Expr {
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		if !collapses(part) || !ir.IsSecret(part) {
			return nil
		}
		return DeriveAs(part.Type(), "", Unknown{Expr: part})
	})
}

// CollapsedItems is Collapsed, but keeps the shape of the lists and dicts that e writes out.
func CollapsedItems(e ir.Expr) ir.Expr {
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		switch part := part.(type) {
		case *ir.Cond:
			return ir.Select(Collapsed(part.If), CollapsedItems(part.Then), CollapsedItems(part.Else))
		case *ir.Apply:
			if slices.Contains([]ir.Op{ir.OpDict, ir.OpList, ir.OpFlatten, ir.OpData}, part.Op) {
				return nil
			}
		}
		return Collapsed(part)
	})
}

func collapses(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Apply:
		if e.Op == ir.OpConcat || e.Op == ir.OpJoin && loopsOverSecret(e.Args[0]) {
			return false
		}
		return e.Type() == ir.String || slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return arg.Type() == ir.Data })
	case *ir.Substitute:
		return true
	}
	return false
}

// loopsOverSecret reports whether a list has the rounds of a for statement over a secret.
func loopsOverSecret(list ir.Expr) bool {
	rounds, ok := list.(*ir.Collect)
	return ok && ir.IsSecret(rounds.Count) && len(ir.Pieces(rounds.Yield)) > 1
}

// digest hashes values, and gathers the names of the secrets in them.
type digest struct {
	hash.Hash
	names []string
	seen  Size
	// keyed says that one of their fingerprints depends on a secrecy.Key.
	keyed bool
}

func digestOf(operation string, inputs []Value) *digest {
	d := &digest{Hash: sha256.New()}
	fmt.Fprintln(d, operation)
	d.add(inputs...)
	return d
}

func (d *digest) fingerprint() string {
	if d.keyed {
		return secrecy.KeyedMark + hex.EncodeToString(d.Sum(nil)[:6])
	}
	return hex.EncodeToString(d.Sum(nil)[:6])
}

func (d *digest) add(values ...Value) {
	d.seen.Depth++
	for _, v := range values {
		d.seen.Items++
		if d.seen.Err() != nil {
			return
		}
		fmt.Fprintf(d, "%T(", v)
		d.addParts(v)
		fmt.Fprint(d, ")")
	}
	d.seen.Depth--
}

func (d *digest) addParts(v Value) {
	switch v := v.(type) {
	case Bool, Int, Float, String:
		fmt.Fprintf(d, "%#v", v)
	case Unknown:
		d.addExpr(v.Expr)
	case Data:
		d.addExpr(v.Expr)
	case *Choice:
		d.addExpr(v.If)
		d.add(v.Then, v.Else)
	case *Series:
		d.addExpr(v.Length)
		d.add(v.Sample())
	case *View:
		if v.Overlay != nil {
			d.add(v.Overlay.Fields, v.Overlay.Held)
		}
	case *List:
		d.add(v.Items()...)
	case *Dict:
		for key, item := range v.All() {
			d.add(key, item)
		}
	}
}

func (d *digest) addExpr(e ir.Expr) {
	fmt.Fprint(d, describe.Expr(e))
	ir.WalkExpr(e, func(part ir.Expr) {
		if secret, ok := part.(*ir.Secret); ok {
			d.names = append(d.names, strings.Split(secret.Name, ", ")...)
			d.keyed = d.keyed || strings.Contains(secret.Fingerprint, secrecy.KeyedMark)
		}
	})
}
