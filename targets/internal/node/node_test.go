package node

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
	if a == b || len(a) != maxDebtLength {
		t.Errorf("long names give %q and %q", a, b)
	}
}

func TestPreloadedState(t *testing.T) {
	got := PreloadedState([]File{{"/etc/empty", ""}, {"/two\nlines", ""}}, []Debt{"b:x", "a:x", "b:x"})
	want := []File{
		{"/var/lib/rolec/debts/a:x", ""},
		{"/var/lib/rolec/debts/b:x", ""},
		{"/var/lib/rolec/files", "preloaded e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 /etc/empty\n"},
		{"/var/lib/rolec/version", "1\n"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if state := PreloadedState(nil, nil); state != nil {
		t.Errorf("nothing preloaded leaves %v", state)
	}
}
