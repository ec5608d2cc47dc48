package declare

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/secrets"
)

const (
	defaultCADays, defaultLeafDays, maxDays = 3650, 365, 36500

	minTokenBytes, defaultTokenBytes, maxTokenBytes = 8, 32, 4096
)

// Renderer renders what a role's meta/rolec.yml says, with the role's variables.
type Renderer interface {
	// DeclaredTexts renders a text or a list of them. withheld says that it needs a secret which is not at hand.
	DeclaredTexts(node *yaml.Node, what string) (texts []string, withheld bool, err error)
	// MayReadSecret calls render, and reports whether what that renders may come from a secret.
	MayReadSecret(render func()) bool
}

// entryReader renders an entry of "secrets", and goes on after each problem.
type entryReader struct {
	Renderer
	*playbook.Secret
	problems []error
	// withheld says that some key depends on a secret that is not at hand.
	withheld bool
}

// Declare renders an entry. One with a problem is declared all the same, so
// that the tasks that read it do not echo the problem.
func (h *Host) Declare(entry *playbook.Secret, playDir project.Path, renderer Renderer) error {
	r := &entryReader{Renderer: renderer, Secret: entry}
	d := ir.Declaration{Pos: entry.Pos, Kind: entry.Kind, PlayDir: playDir.Abs()}
	inDoubt := r.MayReadSecret(func() { d.Name = r.name(string(entry.Kind), entry.Kind) })
	if len(r.problems) > 0 || r.withheld {
		return errors.Join(r.problems...)
	}
	if inDoubt {
		h.Catalog.Doubt("secret", d.Name, d.Pos)
	}
	d.RSA = r.choice("algorithm", "ecdsa", "rsa") == "rsa"
	switch entry.Kind {
	case ir.SecretCA:
		d.Certificate = r.subject(d.Name, defaultCADays)
	case ir.SecretCertificate:
		d.Certificate = r.certificate()
	case ir.SecretToken:
		d.Token = r.token()
	case ir.SecretKeyPair, ir.SecretPassword:
	}
	d.Rotation = r.rotation()
	d.Withheld = r.withheld
	h.Declared = append(h.Declared, d)
	return errors.Join(r.problems...)
}

// keep notes any problem, and reports whether there was none.
func (r *entryReader) keep(err error) bool {
	if err != nil {
		r.problems = append(r.problems, err)
	}
	return err == nil
}

// texts renders a key that takes one text or a list, and reports whether it could.
func (r *entryReader) texts(node *yaml.Node, key string) ([]string, bool) {
	if node.IsNull() {
		return nil, true
	}
	texts, withheld, err := r.DeclaredTexts(node, "a secret's "+key)
	r.withheld = r.withheld || withheld
	return texts, r.keep(err) && !withheld
}

func (r *entryReader) text(node *yaml.Node, key string) (string, bool) {
	texts, ok := r.texts(node, key)
	if len(texts) > 1 {
		ok = r.keep(diag.Errorf(node.Pos, "%s takes one value, not a list", key).WithHint("write an entry for each"))
	}
	return strings.Join(texts, ""), ok
}

// set renders a list in which order and repetition mean nothing. Each item goes through a function.
func (r *entryReader) set(key string, normal func(item string, pos diag.Pos) (string, error)) []string {
	items, _ := r.texts(r.Get(key), key)
	for i, item := range items {
		var err error
		items[i], err = normal(item, r.Get(key).Pos)
		r.keep(err)
	}
	return lists.Distinct(items)
}

func (r *entryReader) name(key string, kind ir.SecretKind) string {
	name, ok := r.text(r.Get(key), key)
	if ok {
		r.keep(secrets.CheckName(kind, name, r.Get(key).Pos))
	}
	return name
}

// choice renders a key that takes one of a few words, the first by default.
func (r *entryReader) choice(key string, among ...string) string {
	word, ok := r.text(r.Get(key), key)
	if !ok || word == "" {
		return among[0]
	}
	r.keep(checkChoice(key, word, r.Get(key).Pos, among...))
	return word
}

func checkChoice(key, word string, pos diag.Pos, among ...string) error {
	if slices.Contains(among, word) {
		return nil
	}
	return diag.Errorf(pos, "%q is no %s that rolec knows", word, key).WithHint("%s", wording.Hint(word, among, "write one of: "+strings.Join(among, ", ")))
}

func (r *entryReader) number(key string, least, fallback, most int) int {
	text, ok := r.text(r.Get(key), key)
	if !ok || text == "" {
		return fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		r.keep(diag.Errorf(r.Get(key).Pos, "%s cannot be %q", key, text).WithHint("write a whole number from %d to %d", least, most))
	}
	return n
}

func (r *entryReader) subject(fallbackName string, fallbackDays int) ir.CertificateSpec {
	spec := ir.CertificateSpec{Days: r.number("days", 1, fallbackDays, maxDays)}
	name, ok := r.text(r.Get("common_name"), "common_name")
	spec.CommonName = cmp.Or(name, fallbackName)
	if ok && spec.CommonName == "" {
		r.keep(diag.Errorf(r.Get("common_name").Pos, "common_name is empty").WithHint("name the user or the service that the certificate is for"))
	}
	spec.Organizations = r.set("organization", func(name string, pos diag.Pos) (string, error) {
		if name == "" {
			return "", diag.Errorf(pos, "an organization is empty").WithHint("leave it out of the list")
		}
		return name, nil
	})
	return spec
}

func (r *entryReader) certificate() ir.CertificateSpec {
	spec := r.subject("", defaultLeafDays)
	spec.Issuer, spec.SANs = r.name("issuer", ir.SecretCA), r.set("sans", normalSAN)
	usage := r.set("usage", func(word string, pos diag.Pos) (string, error) {
		return word, checkChoice("usage", word, pos, "server", "client")
	})
	spec.Server, spec.Client = slices.Contains(usage, "server"), slices.Contains(usage, "client")
	if kubeconfig := r.Get("kubeconfig"); kubeconfig != nil {
		spec.Cluster, _ = r.text(kubeconfig.Get("cluster"), "cluster")
		spec.URL, _ = r.text(kubeconfig.Get("server"), "server")
	}
	if len(r.problems) == 0 && !r.withheld {
		r.keep(r.checkPurpose(spec))
	}
	return spec
}

// checkPurpose returns an error for a certificate that nothing would accept.
func (r *entryReader) checkPurpose(spec ir.CertificateSpec) error {
	kubeconfig := r.Get("kubeconfig")
	server, err := url.Parse(spec.URL)
	switch {
	case !spec.Server && !spec.Client:
		return diag.Errorf(r.Get("usage").Pos, "usage is empty").WithHint("write server, client or both")
	case spec.Server && len(spec.SANs) == 0:
		return diag.Errorf(r.Pos, "a server's certificate needs sans").WithHint("list the names and addresses by which clients reach it: they ignore common_name")
	case kubeconfig == nil:
		return nil
	case !spec.Client:
		return diag.Errorf(kubeconfig.Pos, "a kubeconfig needs a client's certificate").WithHint("add client to usage")
	case spec.Cluster == "" || err != nil || server.Scheme != "https" || server.Host == "":
		return diag.Errorf(kubeconfig.Pos, "a kubeconfig needs the cluster's name and its server's https URL").
			WithHint(`write {cluster: NAME, server: "https://HOST:6443"}`)
	}
	return nil
}

var dnsName = regexp.MustCompile(`^(\*\.)?([a-z0-9_][a-z0-9_-]*\.)*[a-z0-9_][a-z0-9_-]*$`)

var dottedNumbers = regexp.MustCompile(`^[0-9]+(\.[0-9]+)+$`)

// normalSAN returns a name or an address in the one form that a certificate gives back.
func normalSAN(san string, pos diag.Pos) (string, error) {
	if address, err := netip.ParseAddr(san); err == nil && address.Zone() == "" {
		return address.Unmap().String(), nil
	}
	if name := strings.ToLower(strings.TrimSuffix(san, ".")); dnsName.MatchString(name) && !dottedNumbers.MatchString(name) {
		return name, nil
	}
	return san, diag.Errorf(pos, "%q in sans is neither a DNS name nor an IP address", san).
		WithHint("write each alone in a list, with no scheme, port, brackets or prefix length")
}

func (r *entryReader) token() ir.TokenSpec {
	format := ir.TokenFormat(r.choice("format", string(ir.TokenHex), string(ir.TokenBase64), string(ir.TokenBootstrap)))
	if format != ir.TokenBootstrap {
		return ir.TokenSpec{Format: format, Bytes: r.number("bytes", minTokenBytes, defaultTokenBytes, maxTokenBytes)}
	}
	if size := r.Get("bytes"); size != nil {
		r.keep(diag.Errorf(size.Pos, "a bootstrap token has only one size").WithHint("remove bytes"))
	}
	return ir.TokenSpec{Format: format}
}

func (r *entryReader) rotation() (spec ir.RotationSpec) {
	node := r.Get("rotation")
	if node == nil {
		return spec
	}
	// These are printed, so they are not rendered: no secret can get into them.
	lines := func(key string) string {
		text, ok := node.Get(key).Text()
		if !ok && !node.Get(key).IsNull() {
			r.keep(diag.Errorf(node.Get(key).Pos, "%s takes plain text", key).WithHint("write a line for each thing to say"))
		}
		return strings.TrimSpace(text)
	}
	return ir.RotationSpec{Pos: node.Pos, Refused: lines("refused"), BeforeIssuing: lines("before_issuing"), BeforeDropping: lines("before_dropping")}
}
