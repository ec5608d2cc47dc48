package prepare

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/ansible"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/listing"
)

//go:embed inventory.py
var inventorySource string

// readInventory answers with the whole listing, in which the secrets are marked.
func readInventory(b *bench, request answers.Request) (answers.Answer, error) {
	read := readScript
	if request.Inventory.Plugin != nil {
		read = readPlugin
	}
	whole, err := read(b, request)
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return answers.Answer{}, diag.Errorf(request.Pos, "cannot read this inventory: %s", problem.Message).WithHint("%s", problem.Hint)
	} else if err != nil {
		return answers.Answer{}, diag.Errorf(request.Pos, "cannot read this inventory: %v", err).WithHint("put that right, and run this again")
	}
	return answers.Answer{Value: whole.Canonical()}, nil
}

func readScript(b *bench, request answers.Request) (listing.Listing, error) {
	listed, err := listing.FromScript(func(arguments ...string) ([]byte, error) {
		printed, err := b.converse(request.Dir, append([]string{request.Inventory.File}, arguments...))
		if err != nil {
			return nil, fmt.Errorf("with %s, it %w", strings.Join(arguments, " "), err)
		}
		return printed, nil
	})
	return listed.Marked(), err
}

// pluginCall is the arguments of inventory.py.
type pluginCall struct {
	File        string                  `json:"file"`
	PlaybookDir string                  `json:"playbook_dir"`
	Before      []answers.EarlierSource `json:"before"`
	ExtraVars   listing.Vars            `json:"extra_vars"`
	Passwords   []pluginPassword        `json:"passwords"`
}

type pluginPassword struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func readPlugin(b *bench, request answers.Request) (listing.Listing, error) {
	plugin := request.Inventory.Plugin
	python, err := request.Python()
	if err != nil {
		return listing.Listing{}, err
	}
	call := pluginCall{File: request.Inventory.File, PlaybookDir: python.PlaybookDir, Before: plugin.Before, ExtraVars: plugin.ExtraVars}
	for _, password := range plugin.Passwords {
		// As in Ansible, a script that fails matters only if a vault then stays shut. It has said why.
		if text, err := b.password(request.Dir, password); err == nil {
			call.Passwords = append(call.Passwords, pluginPassword{password.ID, text})
		}
	}
	var process ansible.Process // Each source has its own, since Ansible takes passwords and extra variables only once.
	defer process.Close()
	var result struct {
		// Listing is nil if Ansible has failed to read the source.
		Listing   *listing.Listing
		Decrypted []string
	}
	printed, err := process.Call(b.ctx, python, ansible.Operation{Name: "inventory", Source: inventorySource}, call, &result)
	fmt.Fprint(b.stderr, plugin.Recipe.Masked(printed, result.Decrypted))
	if err != nil {
		return listing.Listing{}, errors.New(plugin.Recipe.Masked(err.Error(), nil))
	} else if result.Listing == nil {
		return listing.Listing{}, errors.New("no plugin could, as Ansible says above")
	}
	return plugin.Recipe.Marked(*result.Listing, result.Decrypted)
}

// recordInventory keeps a listing's secrets apart from the rest.
func (p *Preparer) recordInventory(request answers.Request, answer answers.Answer) {
	var whole listing.Listing
	_ = json.Unmarshal(answer.Value, &whole) // It has just been written.
	public := whole.Public()
	secrets := request.Inventory.SecretsOf(public, request)
	// Only the latest is kept, so that a change to a script shows as one to its hosts.
	for _, record := range p.store.Records() {
		isOfSource := record.Subject == request.Subject && (record.Kind == request.Kind || record.Kind == secrets.Kind)
		if isOfSource && record.Key != request.Key() && (record.Key != secrets.Key() || !whole.HasSecrets) {
			p.store.Forget(record.Key)
		}
	}
	p.record(request, answers.Answer{Value: public.Canonical()}, nil)
	if whole.HasSecrets {
		p.record(secrets, answer, nil)
	}
}

// lacksSecrets reports whether an inventory has to be read again, though its public answer is there.
func (p *Preparer) lacksSecrets(request answers.Request, answer answers.Answer) bool {
	var public listing.Listing
	if request.Inventory == nil || json.Unmarshal(answer.Value, &public) != nil || !public.HasSecrets {
		return false
	}
	_, state := p.store.Answer(request.Inventory.SecretsOf(public, request))
	return state != answers.Current
}
