package shell

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	action((*emitter).aptSource)
	action((*emitter).signingKey)
	action(func(e *emitter, k *ir.KeyFile) {
		e.enable("response")
		e.call("key_file", e.option("url", k.URL), e.pathOption("stem", k.Stem), e.download(ir.Transfer{}, k.Pin), e.into("written", k.Written))
	})
	action(func(e *emitter, a *ir.Answer) {
		e.need("debconf-show", "debconf-set-selections")
		e.call("debconf_answer", e.option("package", a.Package), e.option("question", a.Question), "kind="+e.literal(a.Kind),
			flag("any_order", a.AnyOrder), flag("unseen", a.Unseen), e.option("value", a.Value))
	})
}

func (e *emitter) aptSource(s *ir.AptSource) {
	var refresh word
	if s.Refresh != nil {
		e.need("apt-get")
		refresh = e.refreshOptions(s.Refresh)
	}
	e.call("apt_source", e.option("line", s.Line), flag("absent", s.Absent), refresh, e.pathOption("path", s.Path), e.attributes(ir.Attributes{Mode: s.Mode}))
}

func (e *emitter) signingKey(k *ir.SigningKey) {
	var transfer, content word
	if e.mayDownload(k.From) {
		transfer = e.download(k.Transfer, k.Pin)
	}
	if k.Content != nil {
		content = together("given=1", e.content(k.Content))
	}
	e.call("signing_key", word(managerPrefixes[k.Manager]), e.option("from", k.From), e.option("keyserver", k.Keyserver), e.option("id", k.ID),
		e.option("fingerprints", k.Fingerprints), e.pathOption("keyring", k.Keyring), flag("absent", k.Absent), transfer, content)
	e.include(managerPrefixes[k.Manager] + "_key")
}

// mayDownload reports whether a place could be a URL, and if so lets "obtain" download.
func (e *emitter) mayDownload(place ir.Expr) bool {
	text, known := ir.Known(place)
	if place == nil || known && !strings.Contains(text, "://") {
		return false
	}
	e.enable("response")
	e.enable("obtain_url")
	return true
}
