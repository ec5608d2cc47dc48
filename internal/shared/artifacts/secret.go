package artifacts

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/placeholder"
)

// DropSecretNames removes the downloads and images whose names would tell a secret, or let
// one be guessed, and returns an error for each. A name is public if the programs that redacted
// returns have it too. That is called only if some name is in doubt.
func DropSecretNames(all []*Needs, redacted func() []*ir.Program) (problems diag.List) {
	var public map[string]bool
	isSecret := func(name string) bool {
		if public == nil {
			public = publicNames(redacted())
		}
		return !public[name]
	}
	for _, needs := range all {
		needs.Downloads = slices.DeleteFunc(needs.Downloads, func(d *Download) bool {
			drops := d.Site.Task.SecretURL && d.Checksum.Hex == "" && isSecret(WithoutCredentials(d.URL))
			if drops {
				problems.Add(d.Errorf("this URL is made from a secret, so it cannot be the name of a pin in rolec.lock").
					WithHint("download it with get_url and a checksum, which then names the pin; or give the secret as url_password or in headers"))
			}
			return drops
		})
		needs.Images = slices.DeleteFunc(needs.Images, func(image *Image) bool {
			at := slices.IndexFunc(needs.Program.Offline.Images, func(declared ir.Image) bool {
				return declared.MayBeSecret && declared.Pos == image.Pos && isSecret(declared.Name)
			})
			if at >= 0 {
				problems.Add(ForHost(needs.Program.Host, diag.Errorf(image.Pos, "the name of this image is made from a secret, so it cannot be pinned in rolec.lock").
					WithHint("take it from a plain variable; for another registry, use --mirror")))
			}
			return at >= 0
		})
	}
	return problems
}

func publicNames(redacted []*ir.Program) map[string]bool {
	names := map[string]bool{}
	for _, program := range redacted {
		needs, _ := List(placeholder.Program(program)) // The real programs have the same problems.
		for _, d := range needs.Downloads {
			names[WithoutCredentials(d.URL)] = true
		}
		for _, image := range program.Offline.Images {
			names[image.Name] = true
		}
	}
	return names
}
