package playbook

import (
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Need is an entry of "images", "packages" or "programs" in a role's meta/rolec.yml.
type Need struct {
	// Name may render to a list. Namespace is nil unless an image gives one.
	Name, Namespace *yaml.Node
	When            []*yaml.Node
}

// Declaration is an entry of "downloads", or the value of "containerd".
type Declaration struct {
	*yaml.Node
	When []*yaml.Node
}

var (
	downloadKeys, optionalDownloadKeys     = []string{"url", "dest"}, []string{"checksum", "when"}
	containerdKeys, optionalContainerdKeys = []string{"socket", "root", "ctr"}, []string{"when"}

	needKeys            = []string{"name"}
	optionalImageKeys   = []string{"namespace", "when"}
	optionalPackageKeys = []string{"when"}
)

// needs reads a list whose entries are names, or mappings with a name and the optional keys.
func (p *parser) needs(list *yaml.Node, key string, optional []string) []*Need {
	var needs []*Need
	for _, node := range p.items(list, key) {
		if node.Kind != yaml.Mapping {
			needs = append(needs, &Need{Name: node})
		} else if p.checkKeys(node, "an entry of "+key, needKeys, optional) {
			needs = append(needs, &Need{node.Get("name"), node.Get("namespace"), oneOrMany(node.Get("when"))})
		}
	}
	return needs
}

// offline reads what only a bundle needs of a role's meta/rolec.yml.
func (p *parser) offline(own *yaml.Node, role *Role) {
	role.Images = p.needs(own.Get("images"), "images", optionalImageKeys)
	role.Packages = p.needs(own.Get("packages"), "packages", optionalPackageKeys)
	role.Programs = p.needs(own.Get("programs"), "programs", optionalPackageKeys)
	for _, node := range p.items(own.Get("downloads"), "downloads") {
		if p.checkKeys(node, "an entry of downloads", downloadKeys, optionalDownloadKeys) {
			role.Downloads = append(role.Downloads, &Declaration{node, oneOrMany(node.Get("when"))})
		}
	}
	if node := own.Get("containerd"); !node.IsNull() && p.checkKeys(node, "containerd", containerdKeys, optionalContainerdKeys) {
		role.Containerd = &Declaration{node, oneOrMany(node.Get("when"))}
	}
}
