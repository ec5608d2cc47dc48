package lower

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// loginOptions may tell a server who is asking.
var loginOptions = strings.Fields("headers url_username url_password client_cert client_key unix_socket")

// blankCredential matches one that was to come from a variable of the environment, which is not set.
var blankCredential = regexp.MustCompile(`^(?i:bearer|token|basic)?\s*$`)

// loginIn returns what stands for such an argument in the question of a GET. A credential
// from the environment goes by its task, since another machine need not have it.
func (c *localCall) loginIn(arg module.Arg) string {
	isOfEnvironment := slices.ContainsFunc(arg.Secrets, func(name string) bool { return strings.HasPrefix(name, "env ") && name != "env HOME" })
	isOfMachine := func(v value.Value) bool {
		text, isText := v.(value.String)
		return isOfEnvironment || isText && blankCredential.MatchString(string(text))
	}
	task, kept := c.step.Origin.Title()+" "+c.task.Register, value.NewDict()
	headers, isDict := arg.Value.(*value.Dict)
	if !isDict && isOfMachine(arg.Value) {
		return value.Fingerprint(task, kept)
	} else if !isDict {
		return value.Fingerprint("", mapTexts(arg.Value, func(text string) string { return c.here().moved(text, anywhere) }))
	}
	for key, text := range headers.All() {
		if name, _ := value.KnownText(key, ""); !isCredentialHeader(name) || !isOfMachine(text) {
			kept.Set(key, text)
		}
	}
	if kept.Len() < headers.Len() || kept.Len() == 0 {
		return value.Fingerprint(task, kept)
	} else if len(arg.Secrets) > 0 {
		return value.Fingerprint("", kept)
	}
	plain, _ := value.KnownText(kept, "")
	return plain
}

func isCredentialHeader(name string) bool {
	return secrecy.IsCredential(strings.ReplaceAll(name, "-", "_")) || strings.Contains(strings.ToLower(name), "auth") || strings.EqualFold(name, "cookie")
}
