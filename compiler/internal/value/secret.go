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

// A secret that is withheld is an Unknown whose type is unknown too. Where text
// is wanted it passes for a string. Any other operation on it gives another such
// value, whose fingerprint stands for the operation and its inputs.

// Secret returns a withheld value.
func Secret(name, fingerprint string) Unknown {
	return Unknown{&ir.Secret{Of: ir.String, Name: name, Fingerprint: fingerprint}, Source{What: "the secret " + name}}
}

// IsSecret reports whether v is a withheld value of unknown type.
func IsSecret(v Value) bool {
	unknown, _ := v.(Unknown)
	secret, ok := unknown.Expr.(*ir.Secret)
	return ok && secret.Of == ir.String
}

// Doubted returns a withheld value as one that may also be undefined.
func (u Unknown) Doubted() Unknown {
	u.From.MayBeUndefined = true
	return u
}

// Derive returns the result of an operation on inputs that hold withheld
// values. The type String leaves its type unknown.
func Derive(of ir.Type, operation string, inputs ...Value) Unknown {
	d := digestOf(operation, inputs)
	derived := Secret(strings.Join(slices.Compact(slices.Sorted(slices.Values(d.names))), ", "), d.fingerprint())
	derived.Expr.(*ir.Secret).Of = of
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
	case Unknown, *Choice:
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

// Collapsed returns e with one secret for each text that the node would compute
// from secrets alone, such as a secret in JSON's quotes.
func Collapsed(e ir.Expr) ir.Expr {
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		switch part := part.(type) {
		case *ir.Apply:
			if part.Op == ir.OpConcat || part.Op == ir.OpJoin && loopsOverSecret(part.Args[0]) {
				return nil
			}
		case *ir.Substitute:
		default:
			return nil
		}
		if part.Type() != ir.String || !ir.IsSecret(part) {
			return nil
		}
		return Derive(ir.String, "", Unknown{Expr: part}).Expr
	})
}

func loopsOverSecret(list ir.Expr) bool {
	rounds, ok := list.(*ir.Collect)
	if ok {
		_, ok = rounds.Count.(*ir.Secret)
	}
	return ok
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
	case *Choice:
		d.addExpr(v.If)
		d.add(v.Then, v.Else)
	case *Series:
		d.addExpr(v.Length)
		d.add(v.At(NewIndex()))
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

// secretRelation returns a comparison that depends on the type of a withheld value, or nil.
func secretRelation(name string, a, b Value) ir.Expr {
	if !IsSecret(a) && !IsSecret(b) || a.TypeName() == "str" && b.TypeName() == "str" {
		return nil
	}
	return Derive(ir.Bool, name, a, b).Expr
}

func secretSeries(list Unknown) *Series {
	item := Derive(ir.String, "item", list)
	return &Series{Length: Derive(ir.Int, "length", list).Expr, At: func(ir.Expr) Value { return item }, From: list.From}
}
