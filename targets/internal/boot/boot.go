// Package boot is what the boot formats share: the files that have a new machine
// run a program, and the checks of snippets and sizes.
//
// A format cannot look before it writes. It does not know whether the image has a
// folder, a link or a private file at a task's path, whether the task would be a
// change, or whether a mount will hide the result. So it writes only rolec's own
// paths: a script that does every task as apply.sh does, the contents that the
// script puts in place, and a unit that runs it until it has succeeded.
package boot

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/placeholder"
	"github.com/rolec/rolec/targets/internal/node"
	"github.com/rolec/rolec/targets/shell"
)

//go:embed rolec-boot.service
var unit string

// Layout says where the contents of the tasks' files are.
type Layout uint8

// The layouts, in the order in which they are tried against a provider's limit.
const (
	// Preloaded has them in the format's own entries, where people can read them.
	Preloaded Layout = iota
	// Packed has them in the script, which compresses better.
	Packed
)

// Payload is what a format must put on a new machine, beside the state folder.
type Payload struct {
	Files []File
	// Unit is the text of the boot unit.
	Unit string
}

// File is a file of root's, which replaces whatever is at its path. It has mode
// 0644 unless it is private.
type File struct {
	Path, Content string
	Private       bool
}

// Build returns the payload of a program, or nil if that has nothing to do. It
// reports each task that clashes with the snippets' claims.
func Build(scripts *shell.BootScripts, layout Layout, claims *Claims) (*Payload, diag.List) {
	p := placeholder.Program(scripts.Program())
	problems := claims.clashes(p)
	if scripts.IsIdle() {
		return nil, problems
	}
	script, preload, err := layout.of(scripts)
	problems.Add(err)
	payload := &Payload{Unit: unitFor(p)}
	for _, file := range preload {
		payload.Files = append(payload.Files, File{Path: node.Preload + file.Path, Content: file.Content})
	}
	payload.Files = append(payload.Files,
		File{Path: node.BootScript, Content: string(script), Private: true},
		File{Path: node.BootSessionPath, Content: WithoutComments(node.Session)})
	return payload, problems
}

func (l Layout) of(scripts *shell.BootScripts) (script []byte, preload []shell.File, err error) {
	if l == Preloaded {
		return scripts.WithPreload()
	}
	script, err = scripts.Whole()
	return script, nil, err
}

// unitFor returns the boot unit, whose PATH ends with the platform's own folders.
func unitFor(program *ir.Program) string {
	const end = ":/sbin:/bin"
	path := []string{end}
	if p, ok := platform.Find(program.Host.Platform); ok {
		path = append(path, p.ExtraPath...)
	}
	text := strings.Replace(WithoutComments(unit), end, strings.Join(path, ":"), 1)
	if shell.MayWait(program) { // Another attempt would get no further.
		text = strings.Replace(text, "\nRestart=", fmt.Sprintf("\nRestartPreventExitStatus=%d\nRestart=", shell.WaitingStatus), 1)
	}
	return text
}

// Revision returns a digest of all that the payload does.
func (p *Payload) Revision() string {
	digest := sha256.New()
	for _, file := range p.Files {
		fmt.Fprintf(digest, "%s\n%d\n%s", file.Path, len(file.Content), file.Content)
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// WithoutComments drops the comment lines and the indentation of one of rolec's
// own files, which user-data has no room for.
func WithoutComments(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, "\t"); !strings.HasPrefix(line, "#") {
			out.WriteString(line)
		}
	}
	return out.String()
}
