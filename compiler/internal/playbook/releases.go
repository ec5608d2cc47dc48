package playbook

import "github.com/rolec/rolec/compiler/internal/yaml"

// Release is an entry of "releases" in a role's meta/rolec.yml.
type Release struct {
	Name, Version, Installed *yaml.Node
	// LimitName and LimitCommand are those of at_most, or nil.
	LimitName, LimitCommand *yaml.Node
	When                    []*yaml.Node
}

var (
	releaseKeys         = []string{"name", "version", "installed"}
	optionalReleaseKeys = []string{"at_most", "when"}
	releaseLimitKeys    = []string{"name", "installed"}
)

func (p *parser) releases(list *yaml.Node) []*Release {
	var releases []*Release
	for _, node := range p.items(list, "releases") {
		limit := node.Get("at_most")
		if p.checkKeys(node, "a release", releaseKeys, optionalReleaseKeys) && (limit == nil || p.checkKeys(limit, "at_most", releaseLimitKeys, nil)) {
			releases = append(releases, &Release{
				Name: node.Get("name"), Version: node.Get("version"), Installed: node.Get("installed"),
				LimitName: limit.Get("name"), LimitCommand: limit.Get("installed"), When: oneOrMany(node.Get("when")),
			})
		}
	}
	return releases
}
