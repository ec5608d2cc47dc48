package artifacts

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// hiddenScheme starts the name of a download whose URL may not be shown.
const hiddenScheme = "secret://"

var (
	// userInfo also matches a password with an unescaped slash, which leaves a port that is no number.
	userInfo = regexp.MustCompile(`^([^/]*://)(?:[^/?#]*|[^/?#:\[]*:\d*[^\d/?#][^@]*)@`)
	// credential matches the parameters that say who asks, and not what for.
	credential = regexp.MustCompile(`(?i)^(x-(amz|goog)-[^=]*|[^=]*(token|secret|passw(or)?d|signature|credentials?|(api|access|auth|license)[-_]?key(id)?)|` +
		`key-pair-id|sig|auth|authorization|jwt|pass|pwd|expires)=`)
	// ambiguous matches those that may say either, and so can be neither dropped nor shown.
	ambiguous = regexp.MustCompile(`(?i)[?&](key|code)=[^&]*`)
)

func withoutUser(url string) string { return userInfo.ReplaceAllString(url, "$1") }

// WithoutCredentials returns a URL less its user, password, fragment and the parameters that are credentials.
func WithoutCredentials(url string) string {
	url, _, _ = strings.Cut(withoutUser(url), "#")
	base, query, _ := strings.Cut(url, "?")
	if query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), credential.MatchString), "&"); query != "" {
		return base + "?" + query
	}
	return base
}

// name returns what the download is called. Where a secret may be any part of its URL, the
// name only tells it from others: by its checksum if it has one, as that says nothing of the URL.
func (d *Download) name() string {
	switch task := d.Site.Task; {
	case task.SecretURL && d.Checksum.Hex != "":
		return hashedName(d.Checksum.String())
	default:
		return PublicName(d.URL, d.IsHidden())
	}
}

// PublicName returns what a URL is called in rolec.lock and in messages. That of a hidden one shows no part of it.
func PublicName(url string, isHidden bool) string {
	if isHidden {
		return hashedName(WithoutCredentials(url))
	}
	return plainName(url)
}

// IsHashedName reports whether a download's name hides its URL.
func IsHashedName(name string) bool { return strings.HasPrefix(name, hiddenScheme) }

func hashedName(text string) string {
	return fmt.Sprintf("%s%.8x", hiddenScheme, sha256.Sum256([]byte(text)))
}

// FollowPins gives each download the name that it is pinned under, which stays when its URL becomes a secret or ceases to be one.
func (n *Needs) FollowPins(pins lockfile.Pins) {
	for _, d := range n.Downloads {
		names := []string{d.Name, plainName(d.URL), hashedName(WithoutCredentials(d.URL))}
		d.Name = names[max(slices.IndexFunc(names, func(name string) bool { return pins.Downloads[name].Digest != "" }), 0)]
	}
}

func plainName(url string) string {
	return ambiguous.ReplaceAllStringFunc(WithoutCredentials(url), func(parameter string) string {
		name, value, _ := strings.Cut(parameter, "=")
		return fmt.Sprintf("%s=~%.4x", name, sha256.Sum256([]byte(value)))
	})
}

// Clashes returns an error for each download that could be given another's file: a name
// leaves out who asks, and a server may answer each otherwise. A checksum settles that.
func Clashes(downloads []*Download) diag.List {
	var requests Requests
	requests.Add(downloads...)
	return requests.Clashes()
}

// Requests keeps as much of some downloads as it takes to tell their clashes, and nothing of their programs.
type Requests struct {
	first  map[string]string
	varies map[string]bool
	// unchecked are those that have no checksum.
	unchecked []uncheckedDownload
}

type uncheckedDownload struct {
	name, host string
	pos        diag.Pos
}

// Add notes some downloads.
func (r *Requests) Add(downloads ...*Download) {
	if r.first == nil {
		r.first, r.varies = map[string]string{}, map[string]bool{}
	}
	for _, d := range downloads {
		request := d.request()
		r.first[d.Name] = cmp.Or(r.first[d.Name], request)
		r.varies[d.Name] = r.varies[d.Name] || r.first[d.Name] != request
		if d.Checksum.Hex == "" && d.Sums == nil {
			r.unchecked = append(r.unchecked, uncheckedDownload{d.Name, d.Host.Name, d.Site.Task.Origin.Pos})
		}
	}
}

// Clashes is the function of that name, for all that were added.
func (r *Requests) Clashes() (problems diag.List) {
	for _, d := range r.unchecked {
		if r.varies[d.name] {
			problems.Add(ForHost(ir.Host{Name: d.host}, diag.Errorf(d.pos, "%s is asked for with different credentials or headers, and so may not be one file", d.name)).
				WithHint("if it is, use get_url with a checksum; if not, make the URLs differ, as with the parameter for={{ inventory_hostname }}"))
		}
	}
	return problems
}

// request returns all that the server could choose a file by. It has credentials.
func (d *Download) request() string {
	url, _, _ := strings.Cut(d.URL, "#")
	user, _ := ir.Known(d.Transfer.User)
	password, _ := ir.Known(d.Transfer.Password)
	headers, _ := ir.KnownList(d.Transfer.Headers)
	return fmt.Sprintf("%q %q %q %q", url, user, password, slices.Sorted(slices.Values(headers)))
}

// IsHidden reports whether no part of the URL may be shown.
func (d *Download) IsHidden() bool { return d.Site.Task.SecretURL || d.Site.Task.Sensitive }

// FileName returns the name that a URL suggests for its file, as the node reads it.
func FileName(url string) string {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	_, rest, _ := strings.Cut(url, "://")
	_, path, _ := strings.Cut(rest, "/")
	path = strings.TrimSuffix(path, "/")
	return cmp.Or(path[strings.LastIndexByte(path, '/')+1:], "index.html")
}

// CutPrefix removes the start of a URL or of an image's name, if it ends where a part of that does.
func CutPrefix(name, prefix string) (rest string, found bool) {
	rest, found = strings.CutPrefix(name, prefix)
	if found && prefix != "" && (rest == "" || strings.ContainsAny(prefix[len(prefix)-1:]+rest[:1], "/?")) {
		return rest, true
	}
	return name, false
}
