package bundle

import (
	_ "embed"
)

// SignatureNamespace keeps what a key has signed for another purpose, such as a commit, from passing for a bundle.
const SignatureNamespace = "rolec-bundle"

const (
	sumsFile      = "SHA256SUMS"
	signatureFile = sumsFile + ".sig"
)

//go:embed signature.sh
var signatureScript []byte

// Sign adds a signature of the list of all other files, and changes none of them.
func (b *Bundle) Sign(sign func(message []byte) (signature []byte, err error)) error {
	signature, err := sign(b.files[sumsFile].content.Bytes())
	if err == nil {
		b.addText(signatureFile, plainMode, signature)
	}
	return err
}
