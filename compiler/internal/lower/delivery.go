package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/secrets"
)

// chooseDelivery keeps a CA's key out of a provider's user-data, unless
// rolec_secrets is set. It goes by names, which are the same with no secret at hand.
func (l *lowerer) chooseDelivery(program *ir.Program) {
	host := &program.Host
	keys, destinations := l.authorityKeysAmong(snippetSecrets(program)), []string(nil)
	program.Walk(func(step ir.Step) bool {
		task, isTask := step.(*ir.Task)
		if !isTask {
			return true
		}
		keys = append(keys, l.authorityKeysAmong(task.Secrets)...)
		eachAuthorityKeyWritten(task, func(name string, file *ir.File) {
			content, _ := ir.Known(file.Content)
			if len(task.Secrets) > 0 {
				destinations = append(destinations, name)
			} else if host.Provider != "" && l.secretsSetting != embedSecrets && strings.Contains(content, "PRIVATE KEY-----") {
				l.report(task.Origin.Pos, diag.Errorf(task.Origin.Pos, "%s would go into user-data, as this CA key is neither below secrets/ nor in a vault", name).
					WithNote(host.ProviderPos, "on a cloud, any process on a machine can read its user-data").
					WithHint("move the key to either place, and it is delivered after the boot begins; or set rolec_secrets to embed"))
			}
		})
		return false
	})
	if slices.Sort(keys); len(keys)+len(destinations) > 0 {
		host.AuthorityKey = append(keys, destinations...)[0]
	}
	host.DeliversByDefault = l.secretsSetting == "" && host.Provider != "" && host.AuthorityKey != ""
	host.DeliverSecrets = host.DeliversByDefault || l.secretsSetting == deliverSecrets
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
func (l *lowerer) authorityKeysAmong(names []string) (keys []string) {
	for _, name := range names {
		if secrets.IsAuthorityKey(name) {
			keys = append(keys, name)
		} else if l.Redact || l.redacted {
			keys = append(keys, l.authorityKeysBelow(name)...)
		}
	}
	return keys
}

func (l *lowerer) authorityKeysBelow(folder string) []string {
	files := slices.Clone(l.Secrets.authorityKeys)
	for _, d := range l.declarations {
		if d.Kind == ir.SecretCA {
			files = append(files, secrets.Files(d)...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(file, folder+"/") || !secrets.IsAuthorityKey(file) })
}

// eachAuthorityKeyWritten visits the files that a task writes under the name of a CA key.
func eachAuthorityKeyWritten(task *ir.Task, visit func(name string, file *ir.File)) {
	if task.SecretArguments { // The path may itself be a secret.
		return
	}
	ir.Walk(task.Steps, func(step ir.Step) bool {
		if file, isFile := step.(*ir.File); isFile && file.Content != nil {
			dest, _ := ir.Known(file.Path)
			name, _ := ir.Known(file.Name)
			if secrets.IsAuthorityKey(dest) {
				visit(dest, file)
			} else if secrets.IsAuthorityKey(name) {
				visit(name, file)
			}
		}
		return true
	})
}
