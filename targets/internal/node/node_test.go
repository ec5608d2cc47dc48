package node

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// Nodes keep debts from one release to the next, so their names must not change.
func TestDebtTo(t *testing.T) {
	for handler, want := range map[ir.HandlerID]Debt{
		{Role: "etcd", Name: "Restart etcd"}: "etcd:Restart+etcd",
		{Name: "daemon-reload"}:              ":daemon-reload",
		{Role: "../a", Name: "b:+'é"}:        "%2E.%2Fa:b%3A%2B%27%C3%A9",
	} {
		if got := DebtTo(handler); got != want {
			t.Errorf("DebtTo(%v) = %q, want %q", handler, got, want)
		}
	}
	long := strings.Repeat("x", 300)
	a, b := DebtTo(ir.HandlerID{Name: long + "a"}), DebtTo(ir.HandlerID{Name: long + "b"})
	if a == b || len(a) != maxNameLength {
		t.Errorf("long names give %q and %q", a, b)
	}
}
