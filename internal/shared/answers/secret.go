package answers

import (
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/internal/base/secrecy"
)

// looksSecret reports whether anything in a record is a secret by its looks or its name.
func (r *Record) looksSecret() bool {
	return slices.ContainsFunc([]string{r.Subject, string(r.Given), string(r.Value), r.Failure}, holdsSecret)
}

// holdsSecret searches a text, which may be JSON, as may each string in that.
func holdsSecret(text string) bool {
	if start := strings.TrimSpace(text); start != "" && !isBare(start[:1]) && json.Valid([]byte(text)) {
		return anyNode(tree([]byte(text)), isSecret)
	}
	return len(secrecy.Find(text)) > 0 || secrecy.AssignsCredential(text)
}

func isSecret(node *yaml.Node) bool {
	if node.Kind != yaml.MappingNode {
		return holdsSecret(node.Value)
	}
	couldBe := func(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && secrecy.CouldBeCredential(n.Value) }
	var isLabelled, hasValue bool
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0].Value, pair[1]
		isNamed := secrecy.IsCredential(name) || secrecy.IsCredentials(name)
		ofItems := value.Kind == yaml.SequenceNode || secrecy.IsCredentials(name)
		if isNamed && (couldBe(value) || ofItems && slices.ContainsFunc(value.Content, couldBe)) {
			return true
		}
		isLabelled = isLabelled || slices.Contains(secrecy.Labels, strings.ToLower(name)) && secrecy.IsCredential(value.Value)
		hasValue = hasValue || strings.EqualFold(name, "value") && couldBe(value)
	}
	return isLabelled && hasValue
}
