package shell

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// awaiting returns a program whose one task has a secret, which is delivered.
func awaiting(call *ir.Call) *ir.Program {
	secret := taskOf(call)
	secret.Secrets, secret.SecretArguments = []string{"vault"}, true
	p := program(secret)
	p.Host.DeliverSecrets = true
	return p
}

func TestOperandsThatAreNotExpressionsAreDeliveredToo(t *testing.T) {
	const n, text = 48611, "x48611"
	path, transfer := ir.Text("/a"), ir.Transfer{TimeoutSeconds: n}
	index := &ir.PackageIndex{Manager: ir.Apt, FreshSeconds: n, Attempts: n, LongestPauseSeconds: n}
	of := func(step ir.Step) *ir.Call { return &ir.Call{Steps: []ir.Step{step}} }
	for name, c := range map[string]struct {
		call     *ir.Call
		operands int
	}{
		"wait":    {of(&ir.Wait{Host: path, Port: ir.Text("1"), TimeoutSeconds: n, DelaySeconds: n, PauseSeconds: n, ConnectSeconds: n}), 4},
		"retry":   {&ir.Call{Steps: []ir.Step{sh(":")}, Retry: &ir.Retry{Until: ir.Truth(true), Retries: n, DelaySeconds: n + 0.5}}, 2},
		"fetch":   {of(&ir.Fetch{URL: path, Path: path, Transfer: transfer, Pin: ir.Pin{SHA256: text}}), 2},
		"request": {of(&ir.Request{URL: path, Accepted: ir.Texts("200"), Transfer: transfer}), 1},
		"index":   {of(index), 3},
		"source":  {of(&ir.AptSource{Line: path, Path: path, Refresh: index}), 2},
		"find":    {of(&ir.Find{In: ir.Texts("/a"), Depth: n, Type: text, Size: &ir.Bound{Limit: n}, Age: &ir.Bound{Limit: n}, AgeOf: "mtime"}), 4},
		"digest":  {of(&ir.Probe{Property: ir.PathDigest, Of: path, Algorithm: text, Into: &ir.Var{Name: "sum", Of: ir.String}}), 1},
		"answer":  {of(&ir.Answer{Package: path, Question: path, Kind: text}), 1},
		"unit":    {of(&ir.Unit{Name: path, Scope: text}), 1},
	} {
		p := awaiting(c.call)
		apply, _, err := ApplyWithoutSecrets(p)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for line := range strings.Lines(string(orPanic(Boot(p))) + string(apply)) {
			if strings.Contains(line, "48611") && !strings.Contains(line, "delivery_revision=") {
				t.Errorf("%s: a script has the secret in: %s", name, line)
			}
		}
		delivered := 0
		for line := range strings.Lines(string(orPanic(Delivery(p)))) {
			if value, err := base64.StdEncoding.DecodeString(line); err == nil && strings.Contains(string(value), "48611") {
				delivered++
			}
		}
		if delivered != c.operands {
			t.Errorf("%s: %d operands are delivered, want %d", name, delivered, c.operands)
		}
	}
}

func TestPruneKnowsAPathThatOnlyTheDeliveryNames(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.run(revision([]ir.Step{n.writes("classified"), n.writes("old")})).want("ok=2 changed=2 failed=0")
		p := awaiting(&ir.Call{Steps: []ir.Step{&ir.File{Path: n.text("classified"), Content: ir.Text("classified")}}})
		p.Playbook = "site.yml"
		script, secrets, err := ApplyWithoutSecrets(p)
		testkit.Succeed(n.t, err)
		if strings.Contains(string(script), "classified") {
			t.Error("the script has the secret")
		}
		apply := func(*ir.Program) ([]byte, error) { return script, nil }
		n.env = []string{"ROLEC_SECRETS=" + n.path("secrets")}
		n.wait(n.command(apply, p, "--prune")).want("ok=0 changed=0 failed=1").says("cannot be read")
		n.wantFiles("classified old", "")
		n.write("secrets", string(secrets))
		n.wait(n.command(apply, p, "--prune")).want("ok=2 changed=1 failed=0")
		n.wantFiles("classified", "old")
	})
}

func TestTheWordsOfACallersValueAreNotTakenForVariables(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		script, secrets, err := ApplyWithoutSecrets(awaiting(&ir.Call{Steps: []ir.Step{sh("true classified")}}))
		testkit.Succeed(t, err)
		n.write("secrets", string(secrets))
		n.env = []string{"ROLEC_SECRETS=" + n.path("secrets"), "LC_ALL=C.UTF-8", "WORDS=a delivery_host café thé=1 more"}
		apply := func(*ir.Program) ([]byte, error) { return script, nil }
		if errors := n.wait(n.command(apply, nil)).want("ok=1 changed=1 failed=0").stderr; errors != "" {
			t.Error(errors)
		}
	})
}

func TestABootRetriesAsOftenAsItsDeliverySays(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		p := awaiting(&ir.Call{Steps: []ir.Step{sh("echo x >>log")}, Retry: &ir.Retry{Until: ir.Truth(false), Retries: 2}})
		n.state = n.path("state")
		n.write("state/secrets", string(orPanic(Delivery(p))))
		n.wait(n.command(Boot, p)).want("ok=0 changed=0 failed=1")
		n.wantLog("x x x")
	})
}

// Only there does a directive to shellcheck hold for the whole script.
func TestAScriptWithoutSecretsOpensWithItsGuide(t *testing.T) {
	script, _, err := ApplyWithoutSecrets(awaiting(&ir.Call{Steps: []ir.Step{sh("secret")}}))
	if err != nil {
		t.Fatal(err)
	}
	if opening, _, found := strings.Cut(string(script), "\ndelivery_format="); !found || !strings.Contains(opening, applyGuide) {
		t.Errorf("before the delivery's line, the script has:\n%s", opening)
	}
}
