package declare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
	"github.com/rolec/rolec/internal/shared/walk"
)

// ChooseDelivery keeps a CA's key out of a provider's user-data, unless
// rolec_secrets is set. It goes by names, which are the same with no secret at hand.
func (h *Host) ChooseDelivery(program *ir.Program, setting settings.Delivery) (problems diag.List) {
	host := &program.Host
	keys, destinations := h.authorityKeysAmong(snippetSecrets(program), program.Redacted), authorityKeysInSnippets(program)
	for task := range walk.Each[*ir.Task](walk.Plays(program)) {
		keys = append(keys, h.authorityKeysAmong(task.Secrets, program.Redacted)...)
		eachAuthorityKeyWritten(task, func(name, content string) {
			if len(task.Secrets) > 0 {
				destinations = append(destinations, name)
			} else if host.Provider != "" && setting != settings.Embed && strings.Contains(content, "PRIVATE KEY-----") {
				problems.Add(diag.Errorf(task.Origin.Pos, "%s would go into user-data, as this CA key is neither below secrets/ nor in a vault", name).
					WithNote(host.ProviderPos, "on a cloud, any process on a machine can read its user-data").
					WithHint("move the key to either place, and it is delivered after the boot begins; or set rolec_secrets to embed"))
			}
		})
	}
	slices.Sort(keys)
	if len(keys)+len(destinations) > 0 {
		host.AuthorityKey = append(keys, destinations...)[0]
	}
	host.DeliversByDefault = setting == "" && host.Provider != "" && host.AuthorityKey != ""
	host.DeliverSecrets = host.DeliversByDefault || setting == settings.Deliver
	return problems
}

func snippetSecrets(program *ir.Program) (names []string) {
	for _, snippet := range slices.Concat(program.Butane, program.CloudConfig) {
		names = append(names, snippet.Secrets...)
	}
	if program.NetworkConfig != nil {
		names = append(names, program.NetworkConfig.Secrets...)
	}
	return names
}

// authorityKeysAmong returns the CA keys among some secrets. A folder that is not at
// hand is one secret, and stands for the files that are pinned or declared in it.
func (h *Host) authorityKeysAmong(names []string, redacted bool) (keys []string) {
	for _, name := range names {
		if secrets.IsAuthorityKey(name) {
			keys = append(keys, name)
		} else if redacted {
			keys = append(keys, h.authorityKeysBelow(name)...)
		}
	}
	return keys
}

func (h *Host) authorityKeysBelow(folder string) []string {
	files := slices.Clone(h.Catalog.authorityKeys)
	for _, d := range h.Declared {
		if d.Kind == ir.SecretCA {
			files = append(files, secrets.Files(d)...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(file, folder+"/") || !secrets.IsAuthorityKey(file) })
}

var pathInText = regexp.MustCompile(`/[\w./-]+`)

// authorityKeysInSnippets finds the snippets that have both a secret and the path of a CA key.
func authorityKeysInSnippets(program *ir.Program) (names []string) {
	for _, snippet := range slices.Concat(program.Butane, program.CloudConfig) {
		if len(snippet.Secrets) > 0 && slices.ContainsFunc(pathInText.FindAllString(snippet.YAML, -1), secrets.IsAuthorityKey) {
			names = append(names, "of "+snippet.Pos.String())
		}
	}
	return names
}

// eachAuthorityKeyWritten visits the files that a task writes under the name of a CA key, with their contents if these are known.
func eachAuthorityKeyWritten(task *ir.Task, visit func(name, content string)) {
	check := func(path, content ir.Expr) {
		name := knownEnd(path)
		if !secrets.IsAuthorityKey(name) {
			return
		}
		if task.SecretArguments { // The path may itself be a secret.
			name = "of " + task.Origin.Pos.String()
		}
		text, _ := ir.Known(content)
		visit(name, text)
	}
	for step := range walk.Each[ir.Action](task.Steps) {
		switch step := step.(type) {
		case *ir.File:
			if step.Content != nil {
				check(step.Path, step.Content)
				check(step.Name, step.Content)
			}
		case *ir.Edit:
			check(step.Path, nil)
		}
	}
}

// knownEnd returns a path, or what follows the last part of it that only the node knows.
func knownEnd(path ir.Expr) string {
	if apply, ok := path.(*ir.Apply); ok && (apply.Op == ir.OpConcat || apply.Op == ir.OpExpand) {
		return knownEnd(apply.Args[len(apply.Args)-1])
	}
	end, _ := ir.Known(path)
	return end
}
