package settings

import (
	"errors"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// The settings that only a bundle needs.
const (
	imagesVariable         = "rolec_images"
	preinstalledVariable   = "rolec_preinstalled_packages"
	reachableVariable      = "rolec_reachable_urls"
	onlineOnlyVariable     = "rolec_online_only"
	packagesVariable       = "rolec_packages"
	repositoriesVariable   = "rolec_repositories"
	repositoryKeysVariable = "rolec_repository_keys"
)

// ReadOffline reads those settings.
func ReadOffline(v Variables, offline *ir.Offline) error {
	var problems []error
	var mayBeSecret bool
	each := func(variable, what string, use func(text string, pos diag.Pos)) {
		var items []value.Value
		var places []diag.Pos
		var err error
		mayBeSecret = v.ReadsSecret(func() { items, places, err = List(v, variable, what) })
		problems = append(problems, err)
		for i, item := range items {
			if text, isText := item.(value.String); isText && text != "" {
				use(string(text), places[i])
			} else if value.HoldsSecret(item) {
				use("", places[i])
			} else {
				problems = append(problems, diag.Errorf(places[i], "each item of %s must be a text that is not empty", variable).WithHint("put it in quotes"))
			}
		}
	}
	into := func(list *[]string) func(string, diag.Pos) {
		return func(text string, _ diag.Pos) { *list = append(*list, text) }
	}
	each(imagesVariable, "image", func(name string, pos diag.Pos) {
		offline.Images = append(offline.Images, ir.Image{Pos: pos, Name: name, MayBeSecret: mayBeSecret})
	})
	each(packagesVariable, "package", func(name string, pos diag.Pos) {
		offline.Packages = append(offline.Packages, ir.DeclaredPackage{Pos: pos, Name: name})
		offline.ReadsSecrets = offline.ReadsSecrets || mayBeSecret
	})
	each(repositoriesVariable, "repository", func(text string, pos diag.Pos) {
		offline.Repositories = append(offline.Repositories, ir.Repository{Pos: pos, Text: text})
		offline.ReadsSecrets = offline.ReadsSecrets || mayBeSecret
	})
	offline.NoRepositories = len(offline.Repositories) == 0 && !v.Node(repositoriesVariable).IsNull()
	each(repositoryKeysVariable, "key", into(&offline.RepositoryKeys))
	each(preinstalledVariable, "package", into(&offline.Preinstalled))
	each(reachableVariable, "URL", into(&offline.ReachableURLs))
	each(onlineOnlyVariable, "task", into(&offline.OnlineOnly))
	return errors.Join(problems...)
}
