package vault

import (
	"errors"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/memo"
)

// Keyring opens vaults with the passwords in some files, each vault only once.
// It reads the files when it first needs them, so a project that has no vault
// for these hosts needs no password. It is safe for concurrent use.
type Keyring struct {
	files  []project.Path
	opened memo.Map[string, string, *diag.Diagnostic]
}

// NewKeyring returns a keyring that tries the files' passwords in turn.
func NewKeyring(files ...project.Path) *Keyring { return &Keyring{files: files} }

// Open returns what a vault holds. Its errors stand at pos, and call the vault what.
func (k *Keyring) Open(text, what string, pos diag.Pos) (string, *diag.Diagnostic) {
	plain, cause := k.opened.Get(text, func() (string, *diag.Diagnostic) { return k.open(text) })
	if cause == nil {
		return plain, nil
	}
	problem := diag.Errorf(pos, "cannot decrypt %s: %s", what, cause.Message).WithHint("%s", cause.Hint)
	problem.Public = true
	return "", problem
}

func (k *Keyring) open(text string) (string, *diag.Diagnostic) {
	envelope, err := Parse(text)
	if err != nil {
		return "", damaged(err)
	} else if len(k.files) == 0 {
		return "", failure("no vault password is given").
			WithHint("name a file that holds it with --vault-password-file; rolec plan and rolec build --redact need none")
	}
	var tried []string
	var unusable *diag.Diagnostic
	for _, file := range k.files {
		password, problem := readPassword(file)
		if problem != nil {
			unusable = problem
			continue
		}
		plain, err := envelope.Open(password)
		if err == nil {
			return plain, nil
		} else if !errors.Is(err, ErrPassword) {
			return "", damaged(err)
		}
		tried = append(tried, file.String())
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

func failure(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Pos{}, format, args...)
}

func damaged(cause error) *diag.Diagnostic {
	return failure("%v", cause).WithHint("restore it from version control, or encrypt it again with ansible-vault")
}

func readPassword(file project.Path) (string, *diag.Diagnostic) {
	source, err := file.Read()
	if err != nil {
		return "", failure("%v", err).WithHint("name a file that holds the password with --vault-password-file")
	}
	password := strings.Trim(source.Text, " \t\n\r\v\f")
	switch {
	case file.Mode()&0o111 != 0:
		return "", failure("the password file %s is executable, so Ansible would run it, and compiling runs no programs", file).
			WithHint("run it yourself and save what it prints in a file for --vault-password-file; if it holds the password itself, chmod -x it")
	case password == "":
		return "", failure("the password file %s is empty", file).WithHint("put the vault password in it")
	}
	return password, nil
}
