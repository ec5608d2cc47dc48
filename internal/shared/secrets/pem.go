package secrets

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
)

const rsaBits = 2048

func newKey(wantRSA bool) (crypto.Signer, error) {
	if wantRSA {
		return rsa.GenerateKey(rand.Reader, rsaBits)
	}
	return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
}

func newKeyFile(wantRSA bool) (crypto.Signer, []byte, error) {
	key, err := newKey(wantRSA)
	if err != nil {
		return nil, nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return key, encodePEM("PRIVATE KEY", der), err
}

func publicFileOf(key crypto.Signer) ([]byte, error) {
	der, err := x509.MarshalPKIXPublicKey(key.Public())
	return encodePEM("PUBLIC KEY", der), err
}

func encodePEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

func sameKey(a, b crypto.PublicKey) bool {
	key, ok := a.(interface{ Equal(crypto.PublicKey) bool })
	return ok && key.Equal(b)
}

// blocks returns the PEM blocks in a file whose type ends in a suffix. There is at least one.
func blocks(text []byte, suffix string) ([]*pem.Block, error) {
	var found []*pem.Block
	unread := bytes.Count(text, []byte("-----BEGIN "))
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		unread--
		if strings.HasSuffix(block.Type, suffix) {
			found = append(found, block)
		}
	}
	switch {
	case bytes.HasPrefix(text, []byte("$ANSIBLE_VAULT;")):
		return nil, errors.New("it is encrypted with Ansible Vault")
	case unread > 0:
		return nil, errors.New("its PEM is corrupt or cut short")
	case len(found) == 0:
		return nil, fmt.Errorf("it has no %s in PEM form", strings.ToLower(suffix))
	}
	return found, nil
}

func parseCertificates(text []byte) ([]*x509.Certificate, error) {
	// Whoever gets a certificate would get the key too.
	if bytes.Contains(text, []byte("PRIVATE KEY-----")) {
		return nil, errors.New("it holds a private key, which belongs in the .key file")
	}
	found, err := blocks(text, "CERTIFICATE")
	certificates := make([]*x509.Certificate, len(found))
	for i, block := range found {
		if certificates[i], err = x509.ParseCertificate(block.Bytes); err != nil {
			return nil, fmt.Errorf("its certificate is corrupt (%w)", err)
		}
	}
	return certificates, err
}

func parseKey(text []byte) (crypto.Signer, error) {
	found, err := blocks(text, "PRIVATE KEY")
	if err != nil {
		return nil, err
	}
	var key any
	switch block := found[0]; {
	case block.Type == "ENCRYPTED PRIVATE KEY" || block.Headers["DEK-Info"] != "":
		return nil, errors.New("its key is encrypted with a passphrase")
	case block.Type == "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	case block.Type == "EC PRIVATE KEY":
		key, err = x509.ParseECPrivateKey(block.Bytes)
	case block.Type == "PRIVATE KEY":
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	}
	switch key.(type) {
	case *rsa.PrivateKey, *ecdsa.PrivateKey:
		if err == nil {
			return key.(crypto.Signer), nil
		}
	}
	if err != nil {
		return nil, errors.New("its key is corrupt") // The parser's own words may quote the key.
	}
	return nil, errors.New("its key is not an RSA or ECDSA key in PKCS#1, SEC1 or PKCS#8 form")
}

func parsePublicKey(text []byte) (crypto.PublicKey, error) {
	found, err := blocks(text, "PUBLIC KEY")
	if err != nil {
		return nil, err
	}
	key, err := publicKeyIn(found[0])
	if err != nil {
		return nil, errors.New("its public key is corrupt")
	}
	return key, nil
}

func publicKeyIn(block *pem.Block) (crypto.PublicKey, error) {
	if block.Type == "RSA PUBLIC KEY" {
		return x509.ParsePKCS1PublicKey(block.Bytes)
	}
	return x509.ParsePKIXPublicKey(block.Bytes)
}

// load parses a file. It returns the zero T if there is none.
func load[T any](s *Store, file string, parse func([]byte) (T, error)) (parsed T, err error) {
	text, err := s.read(file)
	if text == nil {
		return parsed, err
	}
	if parsed, err = parse(text); err != nil {
		return parsed, diag.Errorf(diag.Pos{}, "cannot use %s: %v", s.show(file), err).
			WithHint("put plain PEM there, from your backup if need be; rolec will not overwrite the file")
	}
	return parsed, nil
}

func isRSA(key crypto.Signer) bool {
	_, is := key.(*rsa.PrivateKey)
	return is
}
