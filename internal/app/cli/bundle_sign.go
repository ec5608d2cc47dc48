package cli

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/targets/bundle"
)

// sign has ssh-keygen make a signature, since that knows agents, hardware tokens and passphrases.
func (a *app) sign(key string, message []byte) ([]byte, error) {
	// With the message in a file, standard input is free for a passphrase or a PIN.
	dir, err := os.MkdirTemp("", "rolec-sign-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	name := filepath.Join(dir, "message")
	if err := os.WriteFile(name, message, 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command("ssh-keygen", "-q", "-Y", "sign", "-n", bundle.SignatureNamespace, "-f", key, name)
	cmd.Stdin, cmd.Stderr = os.Stdin, a.stderr
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return nil, diag.Errorf(diag.Pos{}, "cannot sign the bundle without ssh-keygen").WithHint("install OpenSSH's client, 8.2 or later")
	} else if err != nil {
		return nil, diag.Errorf(diag.Pos{}, "ssh-keygen cannot sign with %s, so no bundle was written", key).
			WithHint("name a private key, or the public one of a key that ssh-agent holds")
	}
	return os.ReadFile(name + ".sig")
}

// readSigners reads the file of --signers.
func readSigners(name string) (string, error) {
	text, err := os.ReadFile(name)
	if err == nil && (len(bytes.TrimSpace(text)) == 0 || bytes.ContainsRune(text, 0) || bytes.Contains(text, []byte("PRIVATE KEY-----"))) {
		err = errors.New(name + " is no list of public keys")
	}
	if err != nil {
		return "", diag.Errorf(diag.Pos{}, "cannot read the signers: %v", err).WithHint("give a file with lines such as: release@example.com ssh-ed25519 AAAA...")
	}
	return string(text), nil
}
