package plugin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Roles pass a token to the lookup url if the environment has one. So the options that may hold credentials are evaluated
// apart: if they come to nothing, the answer is public, and a review finds it though it is not told of the environment.

const urlVariable = "ansible_lookup_url_"

var (
	// urlSettings are the options that a variable can set too, with the end of its name.
	urlSettings = map[string]string{
		"ca_path": "ca_path", "follow_redirects": "follow_redirects", "force": "force", "force_basic_auth": "force_basic_auth",
		"http_agent": "agent", "timeout": "timeout", "use_netrc": "use_netrc",
		"ciphers": "ciphers", "unix_socket": "unix_socket", "unredirected_headers": "unredir_headers", "use_gssapi": "use_gssapi",
	}
	// rareOptions are left to Ansible's own lookup.
	rareOptions = []string{"ciphers", "unix_socket", "unredirected_headers", "use_gssapi"}
	// plainHeaders are never credentials.
	plainHeaders = []string{"Accept", "Accept-Encoding", "Accept-Language", "Cache-Control", "Content-Type", "User-Agent", "X-Github-Api-Version"}
)

// URL is a call of the lookup url.
type URL struct {
	Context
	Terms   []value.Value
	Options *value.Dict
	// Settings are the defaults that Ansible's settings give to options.
	Settings map[string]string
	Pos      diag.Pos
	// err is the first that an option has had.
	err error
}

// IsPlain reports whether Run can do it. Any other takes Ansible's own lookup.
func (u *URL) IsPlain() bool {
	isOtherScheme := func(term value.Value) bool {
		text, isText := term.(value.String)
		return isText && !strings.HasPrefix(string(text), "http://") && !strings.HasPrefix(string(text), "https://")
	}
	return !slices.ContainsFunc(u.Terms, isOtherScheme) && !slices.ContainsFunc(rareOptions, func(name string) bool { return u.option(name) != nil })
}

// option returns nil for one that is not set.
func (u *URL) option(name string) value.Value {
	v, _ := u.Options.Get(value.String(name))
	if v == nil && urlSettings[name] != "" {
		v = u.Variable(urlVariable + urlSettings[name])
	}
	if text, isSet := u.Settings[name]; v == nil && isSet {
		v = value.String(text)
	}
	if v = jinja.Evaluated(v); v == (value.None{}) || v == (value.Omit{}) {
		return nil
	}
	return v
}

func (u *URL) text(name, fallback string) string {
	v := u.option(name)
	if v == nil {
		return fallback
	}
	text, err := value.KnownText(v, "the option "+name+" of the lookup url")
	u.err = cmp.Or(u.err, err)
	return text
}

func (u *URL) flag(name string, fallback bool) bool {
	on, err := value.Boolean(cmp.Or[value.Value](u.option(name), value.Bool(fallback)))
	u.err = cmp.Or(u.err, err)
	return on
}

// Run returns the results.
func (u *URL) Run() (value.Value, error) {
	fetch := answers.Fetch{
		Headers:    map[string]string{"User-Agent": u.text("http_agent", usualAgent)},
		ForceLogin: u.flag("force_basic_auth", false), Insecure: !u.flag("validate_certs", true), NoProxy: !u.flag("use_proxy", true), NoNetrc: !u.flag("use_netrc", true),
	}
	if u.flag("force", false) {
		fetch.Headers["Cache-Control"] = "no-cache"
	}
	if file := u.text("ca_path", ""); file != "" {
		fetch.CAFile = u.Root().Join(file).Abs()
	}
	switch redirects := u.text("follow_redirects", "all"); redirects {
	case "none", "no", "False":
		fetch.NoRedirects = true
	case "all", "safe", "urllib2", "yes", "True":
	default:
		return nil, cmp.Or[error](u.err, value.Raise("follow_redirects cannot be %q", redirects).WithHint("write all, safe, urllib2 or none"))
	}
	seconds, err := strconv.ParseFloat(u.text("timeout", "10"), 64)
	if err != nil || !(seconds > 0 && seconds < 1e9) {
		return nil, cmp.Or[error](u.err, value.Raise("the timeout of the lookup url must be a number above 0").WithHint("write the seconds, as in timeout=30"))
	}
	fetch.Timeout = time.Duration(seconds * float64(time.Second))
	splits, login := u.flag("split_lines", true), u.readLogin(&fetch)
	if u.err != nil {
		u.Depend(login.read)
		return nil, u.err
	}
	if login.withheld && (!u.Redacts() || !slices.ContainsFunc(login.read.Names(), isOfEnvironment)) {
		u.Depend(login.read)
		return login.read.Secret(""), nil
	}
	return eachTerm("url", u.Terms, func(address string) ([]string, value.Value, error) {
		fetch.URL = address
		body, withheld, err := consultForText(u, u.request(fetch, login))
		if splits {
			return lines(body), withheld, err
		}
		return []string{body}, withheld, err
	})
}

const usualAgent = "ansible-httpget"

// login is what the options for credentials have come to.
type login struct {
	// offered says that the call has such an option, and withheld that a review cannot see all of them.
	offered, withheld bool
	read              marks.Set
	// headers are the names of those that are credentials.
	headers []string
}

// readLogin adds the headers, the user and the password to a request.
func (u *URL) readLogin(fetch *answers.Fetch) (l login) {
	for _, name := range templar.CredentialOptions {
		_, isGiven := u.Options.Get(value.String(name))
		l.offered = l.offered || isGiven
	}
	known := func(v value.Value, what string) string {
		if v == nil || v == (value.Omit{}) {
			return ""
		} else if value.HoldsSecret(v) {
			l.withheld = true
			return ""
		}
		text, err := value.KnownText(v, what+" of the lookup url")
		u.err = cmp.Or(u.err, err)
		return text
	}
	headers := map[string]string{}
	l.read = u.Apart(func() {
		fetch.User, fetch.Password = known(u.option("username"), "the username"), known(u.option("password"), "the password")
		given := cmp.Or[value.Value](u.option("headers"), value.NewDict())
		dict, err := value.AsDict(given)
		if err != nil && value.HoldsSecret(given) {
			l.withheld = true
			return
		} else if u.err = cmp.Or(u.err, err); err != nil {
			return
		}
		for name, text := range dict.All() {
			headers[http.CanonicalHeaderKey(known(name, "a header"))] = known(text, "a header")
		}
	})
	for name, text := range headers {
		isNamed := strings.HasSuffix(name, "Authorization") || name == "Cookie" || secrecy.IsCredential(strings.ReplaceAll(name, "-", "_"))
		if fetch.Headers[name] = text; text != "" && !slices.Contains(plainHeaders, name) && (isNamed || l.read.Any()) {
			l.headers = append(l.headers, name)
		}
	}
	return l
}

// isOfMachine reports whether all the credentials come from the environment, which is another on the next machine.
func (l login) isOfMachine() bool {
	return l.read.Any() && !slices.ContainsFunc(l.read.Names(), func(name string) bool { return !isOfEnvironment(name) })
}

func isOfEnvironment(secret string) bool { return strings.HasPrefix(secret, "env ") }

// urlGiven is the part of the question beside the URL.
type urlGiven struct {
	Headers     map[string]string `json:"headers,omitempty"`
	NoRedirects bool              `json:"no_redirects,omitempty"`
	// Offered keeps apart a call that never has credentials.
	Offered bool `json:"with_options_for_login,omitempty"`
	// Digest stands for what is a secret.
	Digest string `json:"digest,omitempty"`
}

func (u *URL) request(fetch answers.Fetch, l login) answers.Request {
	asked, credentials := urlGiven{Headers: map[string]string{}, NoRedirects: fetch.NoRedirects, Offered: l.offered}, map[string]string{}
	for name, text := range fetch.Headers {
		if slices.Contains(l.headers, name) {
			credentials[name] = text
		} else if text != "" && text != usualAgent {
			asked.Headers[name] = text
		}
	}
	if fetch.User != "" {
		credentials[""] = fetch.User + ":" + fetch.Password
	}
	parsed, err := url.Parse(fetch.URL)
	isHidden := err != nil || parsed.User != nil || secrecy.Masked(fetch.URL) != fetch.URL || u.HasReadSecret()
	ask := func(keyedBy map[string]string) answers.Request {
		subject, asked := fetch.URL, asked
		if isHidden {
			subject = "url"
		}
		if isHidden || len(keyedBy) > 0 {
			asked.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", fetch.URL, keyedBy)))
		}
		request := newRequest(answers.URL, subject, asked, u.Pos)
		if request.Secret = isHidden || len(credentials) > 0; !isHidden {
			request.Shown = fetch.URL
		}
		return request
	}
	request, own := ask(nil), record{}
	if len(credentials) > 0 {
		// Those of the environment stay out of the question, unless the same URL has been read with others.
		own.Login = strings.Join(l.read.Names(), ", ")
		answer, _ := u.Recorded(request)
		if earlier, _ := recordIn(answer); !l.isOfMachine() || earlier.Login != "" && earlier.Login != own.Login {
			request = ask(credentials)
		}
	}
	request.Call = &answers.Call{Fetch: &fetch, Keep: keepOutput(own)}
	return request
}
