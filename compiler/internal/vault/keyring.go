package vault

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Keyring opens vaults with the passwords in some files, each vault only once.
// It reads the files when it first needs them, so a project that has no vault
// for these hosts needs no password. It is safe for concurrent use.
//
// It runs no script. For a vault that only one can open, it asks for the keys that "rolec prepare" has derived.
type Keyring struct {
	Identities []Identity
	Answers    answers.Source
	// Dir is the absolute path of the folder that scripts run in.
	Dir    string
	opened memo.Map[string, string, *diag.Diagnostic]
}

// Open returns what a vault holds. Its errors stand at pos, and call the vault what.
func (k *Keyring) Open(text, what string, pos diag.Pos) (string, *diag.Diagnostic) {
	plain, cause := k.opened.Get(text, func() (string, *diag.Diagnostic) { return k.open(text, what, pos) })
	if cause == nil {
		return plain, nil
	}
	problem := diag.Errorf(pos, "cannot decrypt %s: %s", what, cause.Message).WithHint("%s", cause.Hint)
	problem.Public = true
	return "", problem
}

// Passwords returns those that can be used.
func (k *Keyring) Passwords() (usable []answers.Password) {
	for _, identity := range k.Identities {
		if password, problem := identity.password(); problem == nil {
			usable = append(usable, password)
		}
	}
	return usable
}

func (k *Keyring) open(text, what string, pos diag.Pos) (string, *diag.Diagnostic) {
	envelope, err := Parse(text)
	if err != nil {
		return "", damaged(err)
	} else if len(k.Identities) == 0 {
		return "", failure("no vault password is given").
			WithHint("name a file that holds it with --vault-password-file; rolec plan and rolec build --redact need none")
	}
	var tried []string
	var scripts []answers.Password
	var unusable *diag.Diagnostic
	lacksFile := false // It may be a script that only the machine which has prepared has.
	for _, identity := range k.Identities {
		password, problem := identity.password()
		if problem != nil {
			unusable, lacksFile = problem, lacksFile || !identity.File.IsFile()
		} else if password.Command != nil {
			scripts = append(scripts, password)
		} else if plain, err := envelope.Open(password.Text); err == nil {
			return plain, nil
		} else if !errors.Is(err, ErrPassword) {
			return "", damaged(err)
		} else {
			tried = append(tried, password.Name)
		}
	}
	if scripts != nil || lacksFile {
		if plain, ok := k.openPrepared(envelope, Fingerprint(text), what, scripts, pos); ok {
			return plain, nil
		} else if scripts != nil {
			return "", failure("its keys are not prepared").WithHint("run: rolec prepare")
		}
	}
	if unusable != nil {
		return "", unusable
	}
	wanted := "the password that it was encrypted with"
	if envelope.ID != "" {
		wanted = "the password of the vault id " + envelope.ID
	}
	return "", failure("the vault password in %s is wrong", strings.Join(tried, " and in ")).
		WithHint("give %s with --vault-password-file; if this is that password, the encrypted text was changed", wanted)
}

// openPrepared opens a vault with its recorded keys. Any change to it, as by a new password, makes another question.
func (k *Keyring) openPrepared(envelope Envelope, fingerprint, what string, scripts []answers.Password, pos diag.Pos) (plain string, ok bool) {
	open := func(answer answers.Answer) (string, error) {
		var derived []byte
		if err := json.Unmarshal(answer.Value, &derived); err != nil {
			return "", err
		}
		return envelope.openWith(derived)
	}
	request := answers.Request{
		Question: answers.Question{Kind: answers.VaultKeys, Subject: fingerprint, Given: fmt.Appendf(nil, `"%x"`, envelope.signature)},
		Secret:   true, Pos: pos, Dir: k.Dir, OnlyRecorded: scripts == nil,
		Holds: func(answer answers.Answer) bool {
			_, err := open(answer)
			return err == nil
		},
	}
	request.Shown = what
	if pos.Source != nil {
		request.Shown = pos.Source.Name
	}
	if scripts != nil {
		request.Vault = &answers.VaultWork{What: what, Scripts: labelledFirst(scripts, envelope.ID), Keys: envelope.keysFor}
	}
	answer, state := k.Answers.Answer(request)
	plain, err := open(answer)
	return plain, state == answers.Current && err == nil
}

// keysFor serves as answers.VaultWork.Keys.
func (e Envelope) keysFor(password string) json.RawMessage {
	derived, err := derive(password, e.salt)
	if err != nil {
		return nil
	} else if _, err := e.openWith(derived); err != nil {
		return nil
	}
	keys, _ := json.Marshal(derived) // Any bytes can be.
	return keys
}

// labelledFirst spares the other scripts, which may prompt, where one has the vault's label.
func labelledFirst(scripts []answers.Password, id string) []answers.Password {
	var labelled, others []answers.Password
	for _, script := range scripts {
		if script.ID == id {
			labelled = append(labelled, script)
		} else {
			others = append(others, script)
		}
	}
	return append(labelled, others...)
}

func failure(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Pos{}, format, args...)
}

func damaged(cause error) *diag.Diagnostic {
	return failure("%v", cause).WithHint("restore it from version control, or encrypt it again with ansible-vault")
}
