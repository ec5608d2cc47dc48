package playbook

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// Secret is an entry of "secrets" in a role's meta/rolec.yml.
type Secret struct {
	Kind ir.SecretKind
	// Node is the entry, which has the keys of its kind and no others.
	*yaml.Node
	When []*yaml.Node
}

// secretShape is the keys of one kind of entry, besides its name, "when" and "rotation".
type secretShape struct {
	kind               ir.SecretKind
	required, optional []string
}

var secretShapes = []secretShape{
	{ir.SecretCA, nil, []string{"common_name", "organization", "days", "algorithm"}},
	{ir.SecretCertificate, []string{"issuer", "common_name", "usage"}, []string{"organization", "sans", "days", "algorithm", "kubeconfig"}},
	{ir.SecretKeyPair, nil, []string{"algorithm"}},
	{ir.SecretToken, nil, []string{"format", "bytes"}},
}

var kubeconfigKeys = []string{"cluster", "server"}

// rotationKeys returns the keys of "rotation". Only a CA and a key pair have steps.
func rotationKeys(kind ir.SecretKind) []string {
	if kind == ir.SecretCA || kind == ir.SecretKeyPair {
		return []string{"refused", "before_issuing", "before_dropping"}
	}
	return []string{"refused"}
}

func (p *parser) secrets(list *yaml.Node) []*Secret {
	var secrets []*Secret
	for _, node := range p.items(list, "secrets") {
		before := len(p.problems)
		if secret := p.secret(node); len(p.problems) == before {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

func (p *parser) secret(node *yaml.Node) *Secret {
	index := slices.IndexFunc(secretShapes, func(shape secretShape) bool { return !node.Get(string(shape.kind)).IsNull() })
	if index < 0 {
		p.report(diag.Errorf(node.Pos, "this entry names no secret").
			WithHint(`start it with "ca: NAME", "certificate: NAME", "key_pair: NAME" or "token: NAME"`))
		return nil
	}
	shape := secretShapes[index]
	p.checkKeys(node, "a "+string(shape.kind), shape.required, slices.Concat(shape.optional, []string{"when", "rotation", string(shape.kind)}))
	if kubeconfig := node.Get("kubeconfig"); kubeconfig != nil && shape.kind == ir.SecretCertificate {
		p.checkKeys(kubeconfig, "a kubeconfig", kubeconfigKeys, nil)
	}
	if rotation := node.Get("rotation"); rotation != nil {
		p.checkKeys(rotation, "a "+string(shape.kind)+"'s rotation", nil, rotationKeys(shape.kind))
	}
	return &Secret{Kind: shape.kind, Node: node, When: oneOrMany(node.Get("when"))}
}
