package describe

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

func TestExpr(t *testing.T) {
	a, b := &ir.Var{Name: "a", Of: ir.Bool}, &ir.Var{Name: "b", Of: ir.Bool}
	n, s := &ir.Var{Name: "n", Of: ir.Int}, &ir.Var{Name: "s", Of: ir.String}
	for want, e := range map[string]ir.Expr{
		`a and (b or not a)`:             ir.And(a, ir.Or(b, ir.Not(a))),
		`n - (n + 1) * 2`:                ir.OpSubtract.Of(n, ir.OpMultiply.Of(ir.OpAdd.Of(n, ir.Number(1)), ir.Number(2))),
		`n - (n - 1)`:                    ir.OpSubtract.Of(n, ir.OpSubtract.Of(n, ir.Number(1))),
		`not ("x\n" in lower(s))`:        ir.Not(ir.OpContains.Of(ir.OpLower.Of(s), ir.Text("x\n"))),
		`(s if a else "") ~ lines(s)[0]`: ir.Concat(ir.Select(a, s, ir.Text("")), ir.OpItem.Of(ir.OpLines.Of(s), ir.Number(0))),
		`[s for n in range(3) if a]`:     &ir.Collect{Count: ir.Number(3), Index: n, Where: a, Yield: s},
	} {
		if got := Expr(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDocument(t *testing.T) {
	on, address := &ir.Var{Name: "on", Of: ir.Bool}, &ir.Var{Name: "address", Of: ir.String}
	text := ir.Concat(ir.Text("bind "), address, ir.Text("\n"), ir.Select(on, ir.Text("tls\n"), ir.Text("")), &ir.Secret{Of: ir.String, Name: "key", Fingerprint: "1f"})
	if got, want := Document(text), "bind {{ address }}\n{% if on %}tls\n{% endif %}<secret key 1f>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
