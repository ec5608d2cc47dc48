package review

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/describe"
	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/internal/wiring"
)

// chance says whether a step of the new side changes a host that the old side has set up.
type chance uint8

const (
	never chance = iota
	may
	will
)

func willIf(condition bool) chance {
	if condition {
		return will
	}
	return never
}

// predictor runs the new side in thought.
type predictor struct {
	*comparison
	// reissued names the secret files that the next build makes anew.
	reissued []string
	// fresh holds the paths that have got a new content so far. An archive's folder stands for its members.
	fresh map[string]chance
	gaps  []wiring.Gap
}

func (c *comparison) predict(reissued []string) {
	p := predictor{comparison: c, reissued: reissued, fresh: map[string]chance{}, gaps: c.newGraph.Gaps()}
	for _, step := range c.pairs {
		p.noteDownload(step)
		p.noteLeftover(step)
		if step.new == nil || !step.new.Acts() {
			continue
		}
		if !c.newGraph.IsFollower(step.new) {
			p.noteOwnEffects(step)
		} else if _, isUnit := step.new.Step.(*ir.Unit); isUnit || isRun(step.new) {
			continue // It acts when its cause does, and is counted there.
		}
		if outcome := p.chanceOf(step); outcome != never {
			p.noteTriggers(step.new, outcome)
		}
	}
	p.dropWeakerUnitChanges()
}

func isRun(site *wiring.Site) bool {
	_, ok := site.Step.(*ir.Run)
	return ok
}

func (p *predictor) chanceOf(step *pair) chance {
	content := p.contentChance(step)
	outcome := content
	if step.old != nil {
		before, after := attributesOf(step.old.Step), attributesOf(step.new.Step)
		sets := func(old, new ir.Expr) bool { return new != nil && differs(old, new) }
		outcome = max(outcome, willIf(sets(before.Mode, after.Mode) || sets(before.Owner, after.Owner) || sets(before.Group, after.Group)))
		if step.old.May() && !sameEnclosures(step.old, step.new) {
			outcome = max(outcome, may) // It may not have run before.
		}
	}
	if step.new.May() {
		content, outcome = min(content, may), min(outcome, may)
	}
	if unpack, ok := step.new.Step.(*ir.Unpack); ok {
		into, _ := ir.Tree(unpack.Into)
		p.fresh[into] = max(p.fresh[into], content)
	} else if _, isFolder := step.new.Step.(*ir.Directory); step.new.Path != "" && !isFolder {
		p.fresh[step.new.Path] = max(p.fresh[step.new.Path], content)
	}
	return outcome
}

// contentChance is chanceOf, but for modes, owners and conditions.
func (p *predictor) contentChance(step *pair) chance {
	isNew := step.old == nil || step.old.Path != step.new.Path
	altered := isNew || !p.plainlyEqual(step.old, step.new) && !spellStep(step.old, true).equal(spellStep(step.new, true))
	switch new := step.new.Step.(type) {
	case *ir.File:
		if isNew && new.From == nil {
			return will
		} else if isNew {
			return max(may, p.freshness(new.From), willIf(step.old == nil))
		}
		return p.fileChance(step, step.old.Step.(*ir.File), new)
	case *ir.Fetch:
		return fetchChance(step, new)
	case *ir.Unpack:
		return p.unpackChance(step, new)
	case *ir.Run:
		return p.runChance(step, new, altered)
	case *ir.Link:
		return willIf(isNew || differs(step.old.Step.(*ir.Link).Target, new.Target))
	case *ir.Edit:
		return max(willIf(altered), p.fresh[step.new.Path])
	case *ir.Directory:
		return min(willIf(isNew), may)
	}
	return min(willIf(altered), may)
}

func (p *predictor) fileChance(step *pair, old, new *ir.File) chance {
	outcome := max(textChance(old.Content, new.Content), p.freshness(new.From), min(willIf(differs(old.From, new.From)), may))
	if slices.ContainsFunc(step.new.Task.Secrets, func(name string) bool { return slices.Contains(p.reissued, name) && holdsSecret(new.Content, name) }) {
		outcome = will
	}
	if outcome != never && new.KeepExisting {
		p.caveat(step.new, "force is off, and the file exists")
		return never
	}
	return outcome
}

func holdsSecret(e ir.Expr, name string) bool {
	return !ir.AllParts(e, func(part ir.Expr) bool {
		secret, ok := part.(*ir.Secret)
		return !ok || !strings.Contains(secret.Name, name)
	})
}

func textChance(old, new ir.Expr) chance {
	if !differs(old, new) {
		return never
	} else if old != nil && new != nil && withoutVaultPrints(old) == withoutVaultPrints(new) {
		return may
	}
	return will
}

// withoutVaultPrints spells a text without the fingerprints that come from a
// ciphertext, since any edit of a vault changes those of all its values.
func withoutVaultPrints(e ir.Expr) string {
	text := describe.Document(e)
	ir.WalkExpr(e, func(part ir.Expr) {
		if secret, ok := part.(*ir.Secret); ok && slices.ContainsFunc(strings.Split(secret.Name, ","), isInVault) {
			text = strings.ReplaceAll(text, secret.String(), secret.Name)
		}
	})
	return text
}

func isInVault(name string) bool { return !strings.Contains(name, "secrets/") }

func fetchChance(step *pair, new *ir.Fetch) chance {
	if step.old == nil {
		return will
	}
	old := step.old.Step.(*ir.Fetch)
	switch moved := differs(old.Path, new.Path); {
	case new.Checksum != nil && old.Checksum != nil && differs(old.Checksum, new.Checksum):
		return will
	case new.Checksum != nil && old.Checksum != nil:
		return min(willIf(moved), may) // The same bytes, if in a new place.
	default:
		return max(willIf(moved), min(willIf(differs(old.URL, new.URL) || differs(old.Checksum, new.Checksum)), may))
	}
}

func (p *predictor) unpackChance(step *pair, new *ir.Unpack) chance {
	if step.old == nil {
		return will
	}
	old := step.old.Step.(*ir.Unpack)
	outcome := max(p.freshness(new.Archive), willIf(differs(old.URL, new.URL) || differs(old.Content, new.Content)),
		min(willIf(differs(old.Archive, new.Archive) || differs(old.Into, new.Into)), may))
	if outcome != never && new.Creates != nil && !differs(old.Creates, new.Creates) {
		p.caveat(step.new, "it is skipped once "+describe.Argument(new.Creates)+" exists")
		return never
	}
	return outcome
}

func (p *predictor) runChance(step *pair, new *ir.Run, altered bool) chance {
	if !altered {
		command := knownParts(new.Argv)
		for path, outcome := range p.fresh {
			altered = altered || outcome != never && strings.Contains(command, path)
		}
	}
	if new.Creates == nil && new.Removes == nil {
		judged := step.new.Call.ChangedWhen != nil && step.new.Call.ChangedWhen != ir.Truth(true)
		return willIf(altered || !judged)
	}
	if step.old == nil {
		return may
	}
	old := step.old.Step.(*ir.Run)
	switch {
	case differs(old.Creates, new.Creates) || differs(old.Removes, new.Removes):
		return may
	case altered && new.Creates != nil:
		p.caveat(step.new, "it is skipped once "+describe.Argument(new.Creates)+" exists")
	case altered:
		p.caveat(step.new, "it is skipped unless "+describe.Argument(new.Removes)+" exists")
	}
	return never
}

// freshness says whether a path on the node has got a new content.
func (p *predictor) freshness(source ir.Expr) (outcome chance) {
	name, known := ir.Known(source)
	for path, found := range p.fresh {
		if known && filetree.Overlap(path, name) {
			outcome = max(outcome, found)
		}
	}
	return outcome
}

func differs(a, b ir.Expr) bool {
	if a == nil || b == nil {
		return (a == nil) != (b == nil)
	}
	return describe.Document(a) != describe.Document(b)
}

func sameEnclosures(a, b *wiring.Site) bool {
	return slices.EqualFunc(a.Within, b.Within, func(x, y wiring.Enclosure) bool { return x.Kind == y.Kind && !differs(x.Expr, y.Expr) })
}
