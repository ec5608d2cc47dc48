package lower

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file narrows down the files that a name such as "{{ id }}.yml" may stand for, when only the node knows it.
// Each of those is compiled, and one that is left out fails the task if the node names it after all.

// CanTake implements lookup.Context.
func (c lookupContext) CanTake(file project.Path) bool {
	if slices.Contains(c.files, file) { // It would include itself for ever.
		return false
	} else if file.IsPrivate() || !slices.Contains([]string{".yml", ".yaml"}, path.Ext(file.Base())) {
		return true
	}
	list, _ := c.Library.YAML.Load(file) // Whoever takes the file reports its problems.
	if list == nil || list.Kind != yaml.Sequence {
		return true
	}
	return c.folder != "vars" && !slices.ContainsFunc(list.Items, isPlay)
}

func isPlay(node *yaml.Node) bool {
	return slices.ContainsFunc(node.Pairs, func(pair yaml.Pair) bool {
		return pair.Name() == "hosts" || strings.HasSuffix(pair.Name(), "import_playbook")
	})
}

// Likely implements lookup.Context.
func (c lookupContext) Likely(text ir.Expr) string {
	reads, readsLikes := c.osRelease.trace(text)
	if !reads || c.machine.Platform.OS == nil {
		return ".*"
	}
	os := c.machine.Platform.OS
	words := os.Names()
	if readsLikes {
		words = append(words, os.Likes()...)
	}
	return "(?i:" + strings.Join(lists.Map(words, regexp.QuoteMeta), "|") + "|[-_. 0-9])*"
}

// osRelease has the variables that hold /etc/os-release, with nil, and those set since, with their values.
type osRelease map[*ir.Var]ir.Expr

var (
	osReleaseFile = regexp.MustCompile(`^/(etc|usr/lib)/os-release$`)
	catOfFile     = regexp.MustCompile(`^(?:\S+ -c )?(?:/usr)?(?:/bin/)?cat +(\S+)\s*$`)
)

// noteReaders finds the steps that read the whole file, and do no more.
func (o osRelease) noteReaders(steps []ir.Step) {
	for step := range walk.Each[ir.Action](steps) {
		switch step := step.(type) {
		case *ir.Probe:
			if file, _ := ir.Known(step.Of); step.Property == ir.PathBase64 && osReleaseFile.MatchString(file) {
				o[step.Into] = nil
			}
		case *ir.Run:
			words, _ := ir.KnownList(step.Argv)
			if cat := catOfFile.FindStringSubmatch(strings.Join(words, " ")); cat != nil && osReleaseFile.MatchString(cat[1]) {
				o[step.Stdout] = nil
			}
		}
	}
}

func (o osRelease) noteSet(variable *ir.Var, to ir.Expr) {
	if len(o) > 0 {
		o[variable] = to
	}
}

// trace reports whether a text is made from the file, and whether its ID_LIKE may play a part.
func (o osRelease) trace(text ir.Expr) (reads, readsLikes bool) {
	seen := map[*ir.Var]bool{}
	for pending := []ir.Expr{text}; len(pending) > 0; pending = pending[1:] {
		for known := range walk.Parts[ir.Text](pending[0]) {
			readsLikes = readsLikes || strings.Contains(string(known), "ID_LIKE")
		}
		for variable := range walk.Parts[*ir.Var](pending[0]) {
			if to, isKept := o[variable]; isKept && to == nil {
				reads = true
			} else if isKept && !seen[variable] {
				seen[variable], pending = true, append(pending, to)
			}
		}
	}
	return reads, readsLikes
}
