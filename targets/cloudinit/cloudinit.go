// Package cloudinit writes a program as cloud-init user-data.
//
// The tasks are not translated to cloud-init's modules. Package boot gives a script
// and a unit, and this package has cloud-init write and start them, beside the
// user's own cloud-config snippets.
//
//	snippet.go     merges the snippets, and has cloudschema check them
//	files.go       writes boot's files as write_files
//	commands.go    starts the unit, before and after the snippets' commands
//	private.go     closes private files before they have their content
//	obstacles.go   refuses a snippet that would keep the roles from running
package cloudinit

import (
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
	"github.com/rolec/rolec/targets/shell"
)

const (
	fileName = "user-data"
	header   = "#cloud-config\n"
)

// layout is a way to write a program as user-data.
type layout struct {
	boot.Layout
	// gzipped compresses the whole, and so none of its files.
	gzipped bool
	// outsource, if set, is shown the payload and takes the script out of it.
	outsource func(*boot.Payload) error
}

// UserData returns a #cloud-config document, with the program's snippets merged
// in. It is in gzip if only that fits the host's provider, and nil if any of the
// diagnostics is an error.
func UserData(p *ir.Program) ([]byte, diag.List) { return UserDataFrom(shell.NewBootScripts(p)) }

// UserDataFrom is [UserData] for a program whose scripts other formats need too.
func UserDataFrom(scripts *shell.BootScripts) ([]byte, diag.List) {
	return fit(scripts, layout{Layout: boot.Preloaded}, layout{Layout: boot.Packed})
}

// Stub returns the program as one script, and user-data that has the boot unit
// fetch it from where locate says that it will be, and check its hash. The
// snippets stay in the stub: cloud-init cannot check what it includes. script is
// nil if there is nothing to run.
func Stub(p *ir.Program, locate func(script []byte) (url string)) (stub, script []byte, problems diag.List) {
	stub, problems = fit(shell.NewBootScripts(p), layout{Layout: boot.Packed, outsource: func(payload *boot.Payload) (err error) {
		script, err = payload.Outsource(locate)
		return err
	}})
	if problems.HasErrors() {
		return nil, nil, problems
	}
	return stub, script, problems
}

func fit(scripts *shell.BootScripts, layouts ...layout) ([]byte, diag.List) {
	p := scripts.Program()
	if provider, ok := platform.FindProvider(p.Host.Provider); ok && provider.PassesGzip {
		last := layouts[len(layouts)-1]
		last.gzipped = true
		layouts = append(layouts, last)
	}
	var forms []boot.Form
	for _, l := range layouts {
		forms = append(forms, func() ([]byte, diag.List) { return build(scripts, l) })
	}
	userData, _, problems := boot.Fit(p, fileName, p.CloudConfig, forms...)
	return userData, problems
}

func build(scripts *shell.BootScripts, l layout) ([]byte, diag.List) {
	p := scripts.Program()
	snippets := readSnippets(p)
	root := snippets.root
	payload, problems := boot.Build(scripts, l.Layout, snippets.claims)
	problems = append(snippets.problems, problems...)
	if payload != nil && l.outsource != nil {
		problems.Add(l.outsource(payload))
	}
	if problems.HasErrors() {
		return nil, problems
	}
	var files []boot.File
	closings := snippets.closings
	if payload != nil {
		files = append(payload.Files, boot.File{Path: node.BootUnitPath, Content: payload.Unit})
		closings = append(closings, closeStateFolder)
		addCommands(root, "runcmd", [][]string{enableUnit(payload)}, [][]string{awaitFirstAttempt(p)})
	}
	addCommands(root, "bootcmd", nil, closings)
	if p.Redacted {
		disarm(root)
	}
	ofFiles := document.CompressorFor(p.Host)
	if l.gzipped {
		ofFiles = nil
	}
	text, err := encode(root, files, ofFiles)
	if problems.Add(err); err != nil {
		return nil, problems
	} else if l.gzipped {
		return document.CompressorFor(p.Host).Gzip(string(text)), problems
	}
	return text, problems
}

// disarm leaves cloud-init nothing to run but a command that fails and says why.
func disarm(root *yaml.Node) {
	for _, stage := range []string{"cloud_init_modules", "cloud_config_modules", "cloud_final_modules"} {
		document.Set(root, stage, words([]string{"bootcmd"}))
	}
	commands := document.Sequence(document.String("echo 'error: this user-data was built with --redact, and cannot be booted' >&2; exit 1"))
	if later := document.Get(root, "bootcmd"); later != nil {
		commands.Content = append(commands.Content, later.Content...)
	}
	document.Set(root, "bootcmd", commands)
}
