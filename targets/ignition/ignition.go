// Package ignition writes a program as an Ignition config, and as the Butane
// config that says the same for people to read.
package ignition

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/clarketm/json"
	"github.com/coreos/ignition/v2/config/v3_6"
	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/targets/internal/boot"
)

// Config returns config.ign, with the program's snippets merged in. It returns
// nil if any of the diagnostics is an error.
func Config(p *ir.Program) ([]byte, diag.List) {
	config, _, problems := build(p, compact)
	if problems.HasErrors() {
		return nil, problems
	}
	return config, problems
}

// Butane returns config.bu, which Butane translates to the equivalent of
// [Config]. It returns nil if any of the diagnostics is an error.
func Butane(p *ir.Program) ([]byte, diag.List) {
	config, spec, problems := build(p, verbatim)
	if problems.HasErrors() {
		return nil, problems
	}
	text, err := toButane(config, variantOf(p.Host), spec)
	problems.Add(err)
	return text, problems
}

// build returns a valid config as JSON, and its place in specs. It works in the
// newest types, which hold every older config, and declares the oldest spec that
// is enough.
func build(p *ir.Program, encode encoder) ([]byte, int, diag.List) {
	fragments, problems := readSnippets(p)
	claims := boot.NewClaims()
	for _, fragment := range fragments {
		fragment.claim(claims)
	}
	image, more := boot.Build(p, platform.Ignition, claims)
	if problems = append(problems, more...); problems.HasErrors() {
		return nil, 0, problems
	}
	merged, spec := fromImage(image, encode), 0
	var pos diag.Pos
	for _, fragment := range fragments {
		merged, spec, pos = v3_6.Merge(merged, fragment.config), max(spec, fragment.spec), fragment.pos
	}
	text, err := validated(merged, spec, pos)
	problems.Add(err)
	return text, spec, problems
}

// validated returns a config as JSON, if Ignition finds no fault in it. Each
// snippet has passed alone, so a fault is laid at the last.
func validated(merged types.Config, spec int, pos diag.Pos) ([]byte, error) {
	merged.Ignition.Version = specs[spec].ignition
	var out bytes.Buffer
	encoder := json.NewEncoder(&out) // unlike the standard one, it leaves out empty structs
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(merged); err != nil {
		return nil, err
	}
	report, err := specs[spec].validate(out.Bytes())
	if len(report.Entries) > 0 {
		entry := report.Entries[0]
		err = fmt.Errorf("%s: %s", strings.TrimPrefix(entry.Context.String(), "$."), entry.Message)
	}
	if err != nil {
		return nil, diag.Errorf(pos, "Ignition refuses the merged config: %v", err).WithHint("see that no two snippets or tasks describe the same thing")
	}
	return out.Bytes(), nil
}
