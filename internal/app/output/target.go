package output

import (
	"io/fs"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/ignition"
	"github.com/rolec/rolec/targets/nocloud"
	"github.com/rolec/rolec/targets/shell"
)

// Target is one form of output.
type Target struct {
	Name, FileName string
	mode           fs.FileMode
	emit           emitter
	// snippets returns those that a boot config holds. It is nil for the shell.
	snippets func(*ir.Program) []ir.Snippet
	// stub is set for a format that passes through a provider. What it fetches has remoteExtension.
	stub            func(*ir.Program, func([]byte) string) (stub, remote []byte, problems diag.List)
	remoteExtension string
}

// Targets lists the values of --target.
var Targets = []*Target{
	{Name: "shell", FileName: "apply.sh", mode: 0o755, emit: ofProgram(emitShell)},
	{
		Name: string(platform.Ignition), FileName: "config.ign", mode: publicMode, emit: ignition.ConfigFrom, snippets: butaneSnippets,
		stub: ignition.Stub, remoteExtension: ".ign",
	},
	{Name: "butane", FileName: "config.bu", mode: publicMode, emit: ofProgram(ignition.Butane), snippets: butaneSnippets},
	{
		Name: string(platform.CloudInit), FileName: "user-data", mode: publicMode, emit: cloudinit.UserDataFrom, snippets: cloudConfigSnippets,
		stub: cloudinit.Stub, remoteExtension: ".sh",
	},
	{Name: "nocloud", FileName: "seed.iso", mode: publicMode, emit: ofProgram(nocloud.Seed), snippets: seedSnippets},
}

// An emitter is given a program by way of its boot scripts, which a host's targets share.
type emitter func(*shell.BootScripts) ([]byte, diag.List)

func ofProgram(emit func(*ir.Program) ([]byte, diag.List)) emitter {
	return func(scripts *shell.BootScripts) ([]byte, diag.List) { return emit(scripts.Program()) }
}

func emitShell(program *ir.Program) ([]byte, diag.List) {
	script, err := shell.Apply(program)
	var problems diag.List
	problems.Add(err)
	return script, problems
}

func butaneSnippets(p *ir.Program) []ir.Snippet      { return p.Butane }
func cloudConfigSnippets(p *ir.Program) []ir.Snippet { return p.CloudConfig }

func seedSnippets(p *ir.Program) []ir.Snippet {
	if p.NetworkConfig == nil {
		return p.CloudConfig
	}
	return append(slices.Clip(p.CloudConfig), *p.NetworkConfig)
}

func (t *Target) boots() bool { return t.snippets != nil }

// secrets names those that the target's file for a program holds, or is derived from.
func (t *Target) secrets(p *ir.Program) []string {
	if p.Redacted || t.boots() && p.Host.DeliverSecrets {
		return nil
	}
	names := p.TaskSecrets()
	if t.boots() {
		for _, snippet := range t.snippets(p) {
			names = append(names, snippet.Secrets...)
		}
	}
	return names
}

// defaultTargets returns the shell and the boot formats of the host's platform.
func defaultTargets(host ir.Host) []*Target {
	found, _ := platform.Find(host.Platform)
	return slices.DeleteFunc(slices.Clone(Targets), func(t *Target) bool {
		return t.boots() && !slices.Contains(found.Boot, platform.BootFormat(t.Name))
	})
}
