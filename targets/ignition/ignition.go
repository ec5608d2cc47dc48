// Package ignition writes a program as an Ignition config, and as the Butane
// config that says the same for people to read.
//
// The tasks are not translated to Ignition's entries. Package boot gives a script
// and a unit, and the config holds these and the user's own Butane snippets.
//
//	payload.go, content.go   boot's files as Ignition's entries
//	snippet.go, butane.go    translate the snippets, each to the oldest spec that serves
//	order.go                 finds a snippet that needs what only a task makes
//	validate.go, outline.go  run Ignition's validator, once for hosts that are alike
//	readable.go              spells the result as Butane
package ignition

import (
	"slices"

	"github.com/coreos/ignition/v2/config/v3_6"
	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/shell"
)

const fileName = "config.ign"

// Config returns config.ign, with the program's snippets merged in. It returns
// nil if any of the diagnostics is an error.
func Config(p *ir.Program) ([]byte, diag.List) { return ConfigFrom(shell.NewBootScripts(p)) }

// ConfigFrom is [Config] for a program whose scripts other formats need too.
func ConfigFrom(scripts *shell.BootScripts) ([]byte, diag.List) {
	config, _, problems := fit(scripts)
	return config, problems
}

func fit(scripts *shell.BootScripts) ([]byte, boot.Layout, diag.List) {
	p := scripts.Program()
	in := func(l boot.Layout) boot.Form {
		return func() ([]byte, diag.List) {
			built, problems := build(scripts, compact(p.Host), l)
			return built.text, problems
		}
	}
	config, chosen, problems := boot.Fit(p, fileName, p.Butane, in(boot.Preloaded), in(boot.Packed))
	return config, boot.Layout(chosen), problems
}

// Butane returns config.bu, which Butane translates to the equivalent of
// [Config]. It returns nil if any of the diagnostics is an error.
func Butane(p *ir.Program) ([]byte, diag.List) {
	scripts, chosen := shell.NewBootScripts(p), boot.Preloaded
	if p.Host.Provider != "" {
		var problems diag.List
		_, chosen, problems = fit(scripts)
		if problems.HasErrors() {
			return nil, problems
		}
	}
	built, problems := build(scripts, verbatim, chosen)
	if problems.HasErrors() {
		return nil, problems
	}
	text, err := toButane(built.text, variantOf(p.Host), built.spec)
	problems.Add(err)
	return text, problems
}

// result is a valid config, as types and as JSON, and its place in specs.
type result struct {
	config types.Config
	text   []byte
	spec   int
}

// refusal is merged into a redacted config. It is no config, so Ignition stops
// before it touches a disk.
const refusal = "data:,this-config-was-built-with-redact-and-cannot-be-booted"

// build works in the newest types, which hold every older config, and declares
// the oldest spec that is enough.
func build(scripts *shell.BootScripts, encode encoder, l boot.Layout) (result, diag.List) {
	p := scripts.Program()
	fragments, problems := readSnippets(p)
	claims := boot.NewClaims()
	for _, fragment := range fragments {
		fragment.claim(claims)
	}
	payload, more := boot.Build(scripts, l, claims)
	problems = slices.Concat(problems, more, checkMounts(fragments), checkOrder(p, fragments))
	if problems.HasErrors() {
		return result{}, problems
	}
	merged, spec := fromPayload(payload, encode), 0
	var pos diag.Pos
	for _, fragment := range fragments {
		if l == boot.Packed {
			fragment.config.Storage.Files = reencoded(fragment.config.Storage.Files, encode)
		}
		merged, spec, pos = v3_6.Merge(merged, fragment.config), max(spec, fragment.spec), fragment.pos
	}
	if p.Redacted {
		merged.Ignition.Config.Merge = slices.Concat([]types.Resource{{Source: new(refusal)}}, merged.Ignition.Config.Merge)
	}
	text, err := validated(merged, spec, pos)
	problems.Add(err)
	return result{merged, text, spec}, problems
}
