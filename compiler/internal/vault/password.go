package vault

import (
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Identity is a file that holds a password, or a script that prints one.
type Identity struct {
	// ID is its label, as in prod@FILE.
	ID   string
	File project.Path
}

// SplitIdentity parts an entry such as prod@FILE. One with no @ has the label fallback.
func SplitIdentity(entry, fallback string) (id, file string) {
	if id, file, isLabelled := strings.Cut(entry, "@"); isLabelled {
		return id, file
	}
	return fallback, entry
}

// IsPrompt reports whether a file's name stands for asking on the terminal.
func IsPrompt(file string) bool { return file == "prompt" || file == "prompt_ask_vault_pass" }

// password reads the file, but runs nothing.
func (i Identity) password() (answers.Password, *diag.Diagnostic) {
	password := answers.Password{Name: i.File.String(), ID: i.ID}
	source, err := i.File.Read()
	if err != nil {
		return password, failure("%v", err).WithHint("name a file that holds the password with --vault-password-file")
	} else if i.File.IsProgram() {
		password.Command = []string{i.File.Abs()}
		if name := i.File.Base(); i.ID != "" && strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), "-client") {
			password.Command = append(password.Command, "--vault-id", i.ID)
		}
		return password, nil
	}
	password.Text = strings.Trim(source.Text, " \t\n\r\v\f")
	switch {
	case i.File.Mode()&0o111 != 0:
		return password, failure("the password file %s is executable, so Ansible would run it, and it is no program", i.File).
			WithHint("if it holds the password itself, chmod -x it; start a script with #!")
	case password.Text == "":
		return password, failure("the password file %s is empty", i.File).WithHint("put the vault password in it")
	}
	return password, nil
}
