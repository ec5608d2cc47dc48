package cloudinit

import (
	_ "embed"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
)

var (
	//go:embed enable.sh
	enableScript string
	//go:embed first-attempt.sh
	firstAttemptScript string
	//go:embed per-boot.sh
	perBootScript string
)

// enableUnit comes before the snippets' commands, so that the roles still run if one reboots.
func enableUnit(payload *boot.Payload) []string {
	return append(runScript(enableScript), payload.Revision())
}

// awaitFirstAttempt comes after them, since they prepare the machine.
func awaitFirstAttempt(p *ir.Program) []string {
	lines := strings.SplitAfter(firstAttemptScript, "\n")
	omit := func(sign string) {
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, sign) })
	}
	if !p.AwaitsSecrets() {
		omit("$state/waiting")
	}
	if p.Reboots() {
		return append(runScript(perBootScript), boot.WithoutComments(strings.Join(lines, "")))
	}
	omit("stopping")
	return runScript(strings.Join(lines, ""))
}

func runScript(script string) []string {
	return []string{"sh", "-c", boot.WithoutComments(script), "rolec", node.BootUnit, node.StateDir}
}

// addCommands puts commands before and after those that the snippets have in
// runcmd or bootcmd. cloud-init joins such a list into one script, which a
// snippet's exit, exec, set -e or broken quote would end. So that script runs
// itself a second time for the snippets' part, which the first never reads.
func addCommands(root *yaml.Node, key string, before, after [][]string) {
	if len(before)+len(after) == 0 {
		return
	}
	list := slices.Concat(lists.Map(before, words), lists.Map(after, words))
	if theirs := document.Get(root, key); theirs != nil && len(theirs.Content) > 0 {
		line := func(text string) []*yaml.Node { return []*yaml.Node{document.String(text)} }
		list = slices.Concat(
			line(`if [ $# = 0 ]; then`), lists.Map(before, words),
			line(`sh "$0" snippets; status=$?`), lists.Map(after, words),
			line(`exit $(($? | status)); fi; shift`), theirs.Content)
	}
	document.Set(root, key, document.Sequence(list...))
}

func words(command []string) *yaml.Node {
	list := document.Sequence(lists.Map(command, document.String)...)
	if !slices.ContainsFunc(list.Content, func(word *yaml.Node) bool { return word.Style == yaml.LiteralStyle }) {
		list.Style = yaml.FlowStyle
	}
	return list
}
