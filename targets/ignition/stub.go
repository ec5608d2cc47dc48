package ignition

import (
	"crypto/sha256"
	"fmt"

	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/shell"
)

// Stub returns the full config, and a small one that has Ignition fetch it from
// where locate says that it will be, and check its hash. Both are nil if any of
// the diagnostics is an error.
func Stub(p *ir.Program, locate func(full []byte) (url string)) (stub, full []byte, problems diag.List) {
	built, problems := build(shell.NewBootScripts(p), compact(p.Host), boot.Preloaded)
	if problems.HasErrors() {
		return nil, nil, problems
	}
	// A snippet's certificates, proxy and timeouts must hold for this fetch too.
	settings := built.config.Ignition
	settings.Config = types.IgnitionConfig{Replace: types.Resource{
		Source:       new(locate(built.text)),
		Verification: types.Verification{Hash: new(fmt.Sprintf("sha256-%x", sha256.Sum256(built.text)))},
	}}
	stub, _, problems = boot.Fit(p, fileName, p.Butane, func() ([]byte, diag.List) {
		text, err := validated(types.Config{Ignition: settings}, built.spec, diag.Pos{})
		problems.Add(err)
		return text, problems
	})
	if problems.HasErrors() {
		return nil, nil, problems
	}
	return stub, built.text, problems
}
