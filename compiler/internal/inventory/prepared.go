package inventory

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/listing"
)

// Prepared is what it takes to ask for the sources that "rolec prepare" reads: scripts and plugins.
type Prepared struct {
	Answers answers.Source
	// Home is the folder that questions name their sources from.
	Home project.Path
	// Redact asks for no secret.
	Redact    bool
	ExtraVars yaml.Vars
	Python    func() (answers.Python, error)
	// PluginFile returns the code of an inventory plugin, if the project has that itself.
	PluginFile func(name string) (project.Path, bool)
}

// IsComplete reports whether every script and plugin has an answer. If not, any host
// may be missing, and any other may have more groups and other variables.
func (inv *Inventory) IsComplete() bool { return !inv.incomplete }

// given is the rest of a question.
type given struct {
	// Source is a digest of the script or the plugin's file, and Sees one of all else that a plugin goes by.
	Source string `json:"source"`
	Sees   string `json:"sees,omitempty"`
}

func digest(parts ...string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func (b *builder) readScript(file project.Path, source *diag.Source) {
	if b.checkFormat("script", wholeFile(file)) {
		b.readPrepared(file, b.nameOf(file), given{Source: digest(source.Text)}, nil, "")
	}
}

// nameOf returns what a question calls a source.
func (b *builder) nameOf(file project.Path) string {
	name, _ := filepath.Rel(b.prepared.Home.Abs(), file.Abs()) // Both are absolute.
	return name
}

// readPrepared asks for a source's listing. secretInputs is a digest of what the plugin sees that a review may not.
func (b *builder) readPrepared(file project.Path, subject string, inputs given, plugin *answers.InventoryPlugin, secretInputs string) {
	request := answers.Request{
		Question: answers.Question{Kind: answers.Inventory, Subject: subject, Given: listing.Encode(inputs)},
		Pos:      wholeFile(file), Dir: b.root.Abs(), Python: b.prepared.Python, Shown: file.String(), OnlyRecorded: b.prepared.Redact,
	}
	work := &answers.InventoryWork{File: file.Abs(), Plugin: plugin, Secrets: answers.Question{
		Kind: answers.InventorySecrets, Subject: subject, Given: listing.Encode(digest(string(request.Key()), secretInputs)),
	}}
	if !b.prepared.Redact {
		request.Inventory = work
	}
	public, ok := b.ask(request)
	if !ok {
		b.incomplete = true
		return
	}
	whole := public
	if public.HasSecrets && !b.prepared.Redact {
		if known, ok := b.ask(work.SecretsOf(public, request)); ok {
			whole = known
		}
	}
	b.addListing(whole, plugin == nil, request.Pos)
	b.before = append(b.before, earlier{
		EarlierSource: answers.EarlierSource{Name: file.Abs(), Listing: &whole, IsScript: plugin == nil},
		file:          file, text: string(public.Canonical()),
	})
}

// ask returns a listing, if there is one. It is for the caller of Load to say that an answer is missing.
func (b *builder) ask(request answers.Request) (l listing.Listing, ok bool) {
	answer, state := b.prepared.Answers.Answer(request)
	if state != answers.Current {
		return l, false
	} else if json.Unmarshal(answer.Value, &l) != nil {
		b.report(diag.Errorf(request.Pos, "the recorded answer of this inventory is damaged").WithHint("run: rolec prepare --update"))
		return l, false
	}
	return l, true
}
