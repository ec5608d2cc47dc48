package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/placeholder"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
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

func mayIf(condition bool) chance { return min(willIf(condition), may) }

// predictor runs the new side in thought.
type predictor struct {
	*comparison
	// reissued names the secret files that the next build makes anew.
	reissued []string
	// fresh holds the paths that have got a new content so far. An archive's folder stands for its members.
	fresh map[string]chance
	// stocked holds the variables that lead into the stock, and whether what is there is new.
	stocked map[*ir.Var]chance
	gaps    []wiring.Gap
}

func (c *comparison) predict(reissued []string, newAnswers []*wiring.Site) {
	p := predictor{comparison: c, reissued: reissued, fresh: map[string]chance{}, stocked: map[*ir.Var]chance{}, gaps: c.newGraph.Gaps()}
	for _, answer := range newAnswers {
		p.noteTriggers(answer, will)
	}
	for _, step := range c.pairs {
		p.noteDownload(step)
		p.noteLeftover(step)
		p.noteSealed(step)
		p.noteStock(step)
		if step.new == nil || !step.new.Acts() {
			continue
		}
		if !c.newGraph.IsFollower(step.new) {
			p.noteOwnEffects(step)
		} else if _, isUnit := step.new.Step.(*ir.Unit); isUnit || isRun(step.new) || isReboot(step.new) {
			continue // It acts when its cause does, and is counted there.
		}
		if outcome := p.chanceOf(step); outcome != never {
			p.noteTriggers(step.new, outcome)
		}
	}
	p.dropWeakerUnitChanges()
}

func isRun(site *wiring.Site) bool    { return walk.Is[*ir.Run](site.Step) }
func isReboot(site *wiring.Site) bool { return walk.Is[*ir.Reboot](site.Step) }

func (p *predictor) chanceOf(step *pair) chance {
	content := p.contentChance(step)
	outcome := content
	if step.old != nil {
		before, after := attributesOf(step.old.Step), attributesOf(step.new.Step)
		outcome = max(outcome, settingChance(before.Mode, after.Mode), settingChance(before.Owner, after.Owner), settingChance(before.Group, after.Group),
			labelChance(before.Label, after.Label))
		if step.old.May() && !sameEnclosures(step.old, step.new) {
			outcome = max(outcome, may) // It may not have run before.
		}
	}
	if step.new.May() {
		content, outcome = min(content, may), min(outcome, may)
	}
	if unpack, ok := step.new.Step.(*ir.Unpack); ok {
		into, _ := wiring.TreeOf(unpack.Into)
		p.fresh[into] = max(p.fresh[into], content)
	} else if remove, ok := step.new.Step.(*ir.Remove); ok {
		if gone, known := ir.Known(remove.Path); known {
			p.fresh[gone] = max(p.fresh[gone], content)
		}
	} else if _, isFolder := step.new.Step.(*ir.Directory); step.new.Path != "" && !isFolder {
		p.fresh[step.new.Path] = max(p.fresh[step.new.Path], content)
	}
	return outcome
}

// settingChance judges a mode or an owner. One that was not set may be what the file has anyway.
func settingChance(old, new ir.Expr) chance {
	if old == nil || new == nil {
		return mayIf(new != nil)
	}
	return willIf(differs(old, new))
}

// labelChance is never certain, as SELinux may be off.
func labelChance(old, new ir.Label) chance {
	return min(may, max(settingChance(old.User, new.User), settingChance(old.Role, new.Role),
		settingChance(old.Type, new.Type), settingChance(old.Level, new.Level)))
}

// written returns the text that an edit puts into its file, where that is plain to see.
func written(edit *ir.Edit) ir.Expr {
	switch change := edit.Change.(type) {
	case *ir.Line:
		return change.Text
	case *ir.Block:
		return change.Text
	case *ir.IniOption:
		return change.Values
	case *ir.KernelParameter:
		return change.Value
	}
	return nil
}

// contentChance is chanceOf, but for modes, owners and conditions.
func (p *predictor) contentChance(step *pair) chance {
	isNew := step.old == nil || step.old.Path != step.new.Path
	altered := isNew || !step.same && !spellStep(step.old, true, nil).equal(spellStep(step.new, true, nil))
	switch new := step.new.Step.(type) {
	case *ir.File:
		if new.Fragments != nil && !isNew {
			return max(mayIf(altered), p.fragmentsChance(new))
		} else if isNew && new.From == nil {
			return will
		} else if isNew {
			return max(may, p.freshness(new.From), willIf(step.old == nil))
		}
		return p.fileChance(step, step.old.Step.(*ir.File), new)
	case *ir.Fetch:
		return fetchChance(step, new)
	case *ir.Unpack:
		return p.unpackChance(step, new, altered)
	case *ir.Run:
		return p.runChance(step, new, altered)
	case *ir.JobStatus:
		return may
	case *ir.Reboot:
		return will
	case *ir.Link:
		return willIf(isNew || differs(step.old.Step.(*ir.Link).Target, new.Target))
	case *ir.Edit:
		return max(willIf(isNew || differs(written(step.old.Step.(*ir.Edit)), written(new))), mayIf(altered), p.fresh[step.new.Path])
	case *ir.Directory:
		return mayIf(isNew)
	}
	return mayIf(altered)
}

func (p *predictor) fileChance(step *pair, old, new *ir.File) chance {
	outcome := max(textChance(old.Content, new.Content), p.freshness(new.From), mayIf(differs(old.From, new.From) || old.KeepExisting && !new.KeepExisting))
	if slices.ContainsFunc(step.new.Task.Secrets, func(name string) bool { return slices.Contains(p.reissued, name) && holdsSecret(new.Content, name) }) {
		outcome = will
	}
	if outcome != never && new.KeepExisting {
		p.caveat(step.new, "force is off, and the file exists")
		return never
	}
	return outcome
}

// fragmentsChance is never certain if the new content in the folder may be passed over.
func (p *predictor) fragmentsChance(file *ir.File) chance {
	if file.Fragments.Names != nil || file.Fragments.SkipHidden {
		return min(may, p.freshness(file.From))
	}
	return p.freshness(file.From)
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
	} else if old != nil && new != nil && certainPart(old) == certainPart(new) {
		return may
	}
	return will
}

// certainPart spells what a text is sure to hold. That is not its branches, nor the
// fingerprints that come from a ciphertext: any edit of a vault changes those of all its values.
func certainPart(text ir.Expr) string {
	var out strings.Builder
	for _, piece := range ir.Pieces(text) {
		switch piece := piece.(type) {
		case *ir.Cond:
		case *ir.Secret:
			if allFiles := !slices.ContainsFunc(strings.Split(piece.Name, ","), isNoKeyFile); allFiles || placeholder.IsNumber(piece.Fingerprint) {
				out.WriteString(piece.Fingerprint)
			}
			out.WriteString(piece.Name)
		default:
			fmt.Fprintf(&out, "%t%s", isLiteral(piece), describe.Document(piece))
		}
	}
	return out.String()
}

func isNoKeyFile(name string) bool { return !strings.Contains(name, "secrets/") }

func fetchChance(step *pair, new *ir.Fetch) chance {
	if step.old == nil {
		return will
	}
	old := step.old.Step.(*ir.Fetch)
	switch moved := differs(old.Path, new.Path); {
	case new.Checksum != nil && old.Checksum != nil && differs(old.Checksum, new.Checksum):
		return will
	case new.Checksum != nil && old.Checksum != nil:
		return mayIf(moved) // The same bytes, if in a new place.
	default:
		return max(willIf(moved), mayIf(differs(old.URL, new.URL) || differs(old.Checksum, new.Checksum)))
	}
}

// noteStock judges a download or a tree. A new archive may well have some files as the old one had them.
func (p *predictor) noteStock(step *pair) {
	if step.new == nil {
		return
	}
	var outcome chance
	switch new := step.new.Step.(type) {
	case *ir.Download:
		outcome = may
		if step.old != nil {
			outcome = downloadChance(step.old.Step.(*ir.Download), new)
		}
	case *ir.Tree:
		outcome = mayIf(step.old == nil || !spellStep(step.old, true, nil).equal(spellStep(step.new, true, nil)))
		for _, layer := range new.Layers {
			outcome = max(outcome, min(may, p.freshness(layer.From)))
		}
	default:
		return
	}
	_, outputs := ir.Operands(step.new.Step)
	for _, output := range outputs {
		p.stocked[*output] = outcome
	}
}

func downloadChance(old, new *ir.Download) chance {
	if before, after := digestOf(old), digestOf(new); before != "" && after != "" {
		return willIf(before != after)
	}
	return mayIf(differs(old.URL, new.URL) || differs(old.Checksum, new.Checksum) || old.Pin != new.Pin && old.Pin != ir.Pin{})
}

// digestOf returns the SHA-256 that a download is held to, or "".
func digestOf(download *ir.Download) string {
	checksum, _ := ir.Known(download.Checksum)
	if digest, ok := strings.CutPrefix(checksum, "sha256:"); ok && !strings.Contains(digest, "://") {
		return digest
	}
	return download.Pin.SHA256
}

func (p *predictor) unpackChance(step *pair, new *ir.Unpack, altered bool) chance {
	if step.old == nil {
		return will
	}
	old := step.old.Step.(*ir.Unpack)
	outcome := max(p.freshness(new.Archive), willIf(differs(old.URL, new.URL) || differs(old.Content, new.Content)),
		mayIf(altered))
	if outcome != never && new.Creates != nil && !differs(old.Creates, new.Creates) {
		p.caveat(step.new, "it is skipped once "+shown(step.new, new.Creates)+" exists")
		return never
	}
	return outcome
}

func (p *predictor) runChance(step *pair, new *ir.Run, altered bool) chance {
	command, input := knownParts(new.Argv), never
	for path, outcome := range p.fresh {
		if strings.Contains(command, path) {
			input = max(input, outcome)
		}
	}
	altered = altered || input != never
	if new.Background != nil || new.Creates == nil && new.Removes == nil { // To start a job is always a change.
		judged := step.new.Call.ChangedWhen != nil && step.new.Call.ChangedWhen != ir.Truth(true)
		return willIf(altered || !judged)
	}
	if step.old == nil {
		return may
	}
	old := step.old.Step.(*ir.Run)
	switch {
	case differs(old.Creates, new.Creates) || differs(old.Removes, new.Removes):
		return max(may, input) // A new mark for a new input, as of a release that is unpacked.
	case altered && new.Creates != nil:
		p.caveat(step.new, "it is skipped once "+shown(step.new, new.Creates)+" exists")
	case altered:
		p.caveat(step.new, "it is skipped unless "+shown(step.new, new.Removes)+" exists")
	}
	return never
}

// freshness says whether a path on the node has got a new content.
func (p *predictor) freshness(source ir.Expr) (outcome chance) {
	for _, read := range ir.Reads(source) {
		outcome = max(outcome, p.stocked[read])
	}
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
	return isLiteral(a) != isLiteral(b) || describe.Document(a) != describe.Document(b)
}

func sameEnclosures(a, b *wiring.Site) bool {
	return slices.EqualFunc(a.Within, b.Within, func(x, y wiring.Enclosure) bool { return x.Kind == y.Kind && !differs(x.Expr, y.Expr) })
}
