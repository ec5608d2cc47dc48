package compiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// Comparison is what the two sides of a diff have in common. A secret that has no public
// fingerprint then gets one that holds only between them, and starts with a tilde.
type Comparison struct {
	key secrecy.Key
	// Revision, if set, is the folder of a side that was taken from git, and so has no private files.
	Revision string
}

// NewComparison returns one for a single diff.
func NewComparison() *Comparison { return &Comparison{key: secrecy.NewKey()} }

// share says which files are no secret by where they lie: those of the repository,
// and those that were named as the project, its playbook, its role and its inventory.
func (c *compilation) share(inventories []string) {
	root, fromGit := c.Root, false
	if diff := c.options.Comparison; diff != nil {
		c.Key, c.SkipsPrivate, fromGit = diff.key, diff.Revision != "", diff.Revision != "" && diff.Revision == c.options.Within
		if diff.Revision != "" && !fromGit && c.options.Confined {
			root.KeepIgnoring(diff.Revision)
		}
	}
	for _, folder := range []project.Path{root, c.File.Dir(), c.Secrets.Home, root.Join(c.options.Role)} {
		folder.Share(c.File)
	}
	root.ShareRepository(fromGit)
	for _, name := range inventories {
		source := root.Join(name)
		for _, part := range []project.Path{source, source.Dir().Join("group_vars"), source.Dir().Join("host_vars")} {
			part.Share(part)
		}
	}
}

// withoutSecrets returns the same project as a review compiles it. That reads no
// secret, so a name or a message that it has too cannot come from one.
func (c *compilation) withoutSecrets() *compilation {
	if c.redacted == nil {
		options := c.options
		options.Redact, options.Supply, options.holds, options.watcher = true, nil, false, nil
		_, c.redacted = compile(options, func(*ir.Program) struct{} { return struct{}{} })
	}
	return c.redacted
}

// secretNames returns an error for each name that would be stored, and that comes from a secret.
func (c *compilation) secretNames() diag.List {
	doubted := c.Secrets.Doubted()
	if len(doubted) == 0 || c.options.Redact {
		return nil
	}
	if review := c.withoutSecrets(); review.playbook != nil {
		for name := range review.Secrets.Doubted() {
			delete(doubted, name)
		}
	}
	return slices.Collect(maps.Values(doubted))
}

// unquoting keeps the diagnostics from showing a line that has one of these variables, or a word beside a secret.
func unquoting(names []string, problems diag.List) diag.List {
	mentions := func(pos diag.Pos) bool {
		if len(names) == 0 || pos.Line == 0 {
			return false
		}
		line, _ := secrecy.SourceLine(pos.Source.Text, pos.Line)
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) })
	}
	for i, d := range problems {
		if mentions(d.Pos) || slices.ContainsFunc(d.Notes, func(note diag.Note) bool { return mentions(note.Pos) }) {
			problems[i] = new(*d)
			problems[i].Unquoted = true
		}
		problems[i] = problems[i].Discreet()
	}
	return problems
}

// conceal deals with the diagnostics that may quote a secret. One that a
// redacted compilation gives too cannot, as that reads none. The rest are blanked.
func (c *compilation) conceal(problems diag.List) diag.List {
	inDoubt := func(d *diag.Diagnostic) bool { return d.Concealed(d.Secrets...) != d }
	if !slices.ContainsFunc(problems, inDoubt) {
		return problems
	}
	type statement struct{ pos, message string }
	public := map[statement]*diag.Diagnostic{}
	for _, d := range c.withoutSecrets().problems() {
		if !inDoubt(d) {
			public[statement{d.Pos.String(), d.Message}] = d
		}
	}
	shown := slices.Clone(problems)
	for i, d := range problems {
		twin := public[statement{d.Pos.String(), d.Message}]
		if twin == nil || !inDoubt(d) {
			shown[i] = d.Concealed(d.Secrets...)
			continue
		}
		whole := *d
		whole.Hint, whole.Secrets = twin.Hint, nil
		whole.Notes = slices.DeleteFunc(slices.Clone(d.Notes), func(note diag.Note) bool {
			return !slices.ContainsFunc(twin.Notes, func(other diag.Note) bool { return other.Message == note.Message })
		})
		shown[i] = &whole
	}
	return shown
}
