package prepare

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/answers"
)

// deriveVaultKeys answers with the keys of one vault. The password stays in this process.
func deriveVaultKeys(b *bench, request answers.Request) (answers.Answer, error) {
	var reasons []string
	for _, script := range request.Vault.Scripts {
		password, err := b.password(request.Dir, script)
		if err != nil {
			reasons = append(reasons, fmt.Sprintf("%s %v", script.Name, err))
		} else if keys := request.Vault.Keys(password); keys != nil {
			return answers.Answer{Value: keys, Secret: true}, nil
		} else {
			reasons = append(reasons, "the vault password from "+script.Name+" is wrong")
		}
	}
	return answers.Answer{}, diag.Errorf(request.Pos, "cannot decrypt %s: %s", request.Vault.What, strings.Join(reasons, ", and ")).
		WithHint("have the script print the password that it was encrypted with, and run: rolec prepare")
}

// scriptPassword is what a script has come to.
type scriptPassword struct {
	text string
	err  error
}

// password runs a script only once, as that may ask the user. Its error is a predicate of the script.
func (b *bench) password(dir string, password answers.Password) (string, error) {
	if password.Command == nil {
		return password.Text, nil
	}
	key := strings.Join(password.Command, "\x00")
	known, hasRun := b.passwords[key]
	if !hasRun {
		printed, err := b.converse(dir, password.Command)
		known = scriptPassword{strings.Trim(string(printed), "\r\n"), err}
		if err == nil && known.text == "" {
			known.err = errors.New("has printed no password")
		}
		b.passwords[key] = known
	}
	return known.text, known.err
}
