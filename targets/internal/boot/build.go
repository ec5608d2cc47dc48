package boot

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/internal/placeholder"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/unitfile"
	"github.com/rolec/rolec/targets/internal/node"
	"github.com/rolec/rolec/targets/shell"
)

var (
	//go:embed rolec-boot.service
	bootUnit string
	//go:embed first-attempt.sh
	firstAttempt string
)

// Build returns all that a format must do to bring a new machine to the state
// that the program describes, apart from the snippets whose claims it is given.
func Build(p *ir.Program, format platform.BootFormat, claims *Claims) (*Image, diag.List) {
	p = placeholder.Program(p)
	problems := claims.clashes(p)
	// What can be preloaded would tell of the secrets' tasks, and one delivery serves both formats.
	split := preloaded{rest: p}
	if !p.AwaitsSecrets() {
		split = preload(p, format, claims)
	}
	image := &split.image
	image.addState(split)
	if split.rest != nil {
		script, err := shell.Boot(split.rest)
		problems.Add(err)
		image.IsPrivate = isPrivate(split.rest)
		image.Files = append(image.Files,
			File{Entry{Path: node.BootScript}, node.StateFileMode, string(script)},
			File{Entry{Path: node.BootUnitPath}, FileMode, withoutComments(bootUnit)})
	}
	if format == platform.Ignition {
		image.startBeforeSystemd(split.rest != nil)
	} else {
		image.startAfterSystemd(split.rest != nil, p.AwaitsSecrets())
	}
	return image, problems
}

// isPrivate reports whether a program's text must be kept from the node's other users.
func isPrivate(p *ir.Program) bool {
	found := false
	p.Walk(func(step ir.Step) bool {
		task, isTask := step.(*ir.Task)
		found = found || isTask && (task.Sensitive || len(task.Secrets) > 0)
		return !isTask
	})
	return found
}

// addState records what was preloaded, as the script would have.
func (image *Image) addState(split preloaded) {
	var managed []node.File
	for _, file := range image.Files {
		managed = append(managed, node.File{Path: file.Path, Content: file.Content})
	}
	var debts []node.Debt
	for _, handler := range split.debts {
		debts = append(debts, node.DebtTo(handler))
	}
	for _, file := range node.PreloadedState(managed, debts) {
		image.Files = append(image.Files, File{Entry{Path: file.Path}, node.StateFileMode, file.Content})
	}
}

func (image *Image) writesBelow(tree string) bool {
	return slices.ContainsFunc(image.Files, func(file File) bool { return filetree.Holds(tree, file.Path) })
}

func (image *Image) startBeforeSystemd(hasScript bool) {
	if image.writesBelow(node.StateDir) {
		image.Directories = append(image.Directories, Directory{Entry{Path: node.StateDir}, new(node.StateDirMode)})
	}
	if hasScript {
		image.Units = append(image.Units, Unit{Name: node.BootUnit, Enabled: true})
	}
}

func (image *Image) startAfterSystemd(hasScript, awaitsSecrets bool) {
	if image.writesBelow(node.StateDir) {
		image.Commands = append(image.Commands, []string{"chmod", fmt.Sprintf("%o", node.StateDirMode), node.StateDir})
	}
	if slices.ContainsFunc(unitfile.Folders, image.writesBelow) {
		image.Commands = append(image.Commands, []string{"systemctl", "daemon-reload"})
	}
	if hasScript {
		script := firstAttempt
		if !awaitsSecrets {
			script = withoutLines(script, "$state/waiting")
		}
		image.Commands = append(image.Commands, []string{"sh", "-c", withoutComments(script), "rolec", node.BootUnit, node.StateDir})
	}
}

func withoutLines(text, containing string) string {
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, containing) }), "")
}

// withoutComments drops comment lines and indentation, which user-data has no room for.
func withoutComments(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, "\t"); !strings.HasPrefix(line, "#") {
			out.WriteString(line)
		}
	}
	return out.String()
}
