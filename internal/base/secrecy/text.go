package secrecy

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Span is a secret within a text.
type Span struct {
	Start, End int
	Name       string
}

// Gap stands, in a text that is searched, for a part that is not known.
const Gap = "\x1a"

// A look is one way to tell a secret by its text.
type look struct {
	name string
	// A text is searched only if it has one of cues, which is much faster to tell.
	cues []string
	// pattern's last group is the secret, or for a private key its first.
	pattern *regexp.Regexp
	// confirms, if set, is given the groups.
	confirms func(groups []string) bool
}

const (
	keyLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	scheme   = `[a-zA-Z0-9\x1a]://`
	// stops end a word of a command, of YAML or of Jinja.
	stops = `\s"'{}<>\x00`
)

var looks = []look{
	{
		name: PrivateKey, cues: []string{"PRIVATE KEY"},
		pattern:  regexp.MustCompile(`(-----BEGIN ` + keyLabel + `(?:([^{}"'$\x00]*?)-----END ` + keyLabel + `|((?:\s+[A-Za-z0-9+/=]{16,})+)))`),
		confirms: func(groups []string) bool { return hasLetters.MatchString(groups[2] + groups[3]) },
	},
	{
		// The same in base64, as in a kubeconfig.
		name: PrivateKey, cues: []string{"LS0tLS1CRUdJTi"},
		pattern: regexp.MustCompile(`(LS0tLS1CRUdJTi[A-Za-z0-9+/=]{30,}(?:\n *[A-Za-z0-9+/=]{16,})*)`),
		confirms: func(groups []string) bool {
			text, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(groups[1]), "")) // What comes before a fault counts.
			return strings.Contains(string(text), "PRIVATE KEY")
		},
	},
	{name: PrivateKey, cues: []string{"AGE-SECRET-KEY-1"}, pattern: regexp.MustCompile(`(AGE-SECRET-KEY-1[A-Z0-9]{20,})`)},
	{
		// WireGuard's.
		name: PrivateKey, cues: []string{"PrivateKey", "PresharedKey"},
		pattern: regexp.MustCompile(`(?:Private|Preshared)Key *= *([A-Za-z0-9+/]{43}=)`),
	},
	{
		name: URLCredential, cues: []string{"@"},
		// Digits before a slash are a port. Any other slash is one that should have been escaped.
		pattern:  regexp.MustCompile(scheme + `(?:[^` + stops + `/:?#\[]|\{\{[^{}]*\}\})*:([^` + stops + `/,]+|\d*[^` + stops + `\d/?#,@\x1a][^` + stops + `@,]*)@`),
		confirms: isNoExample,
	},
	{
		// A token in the place of the user.
		name: URLCredential, cues: []string{"@"},
		pattern: regexp.MustCompile(`https?://([\w-]{20,})(?::|:x-oauth-basic)?@`),
	},
	{
		name: URLCredential, cues: []string{"?"},
		pattern: regexp.MustCompile(`[?&]([\w-]+)=([^` + stops + `&#]+)`),
		confirms: func(groups []string) bool {
			return isNoExample(groups) && (IsCredential(groups[1]) || signature.MatchString(groups[1]) && len(groups[2]) >= minSignature)
		},
	},
	{
		name: Authorization, cues: []string{"uthorization", "UTHORIZATION"},
		pattern:  regexp.MustCompile(`(?i)\bauthorization["']?[:= ] *["']?(?:basic|bearer|token|apikey|negotiate) +([^` + stops + `\\]+)`),
		confirms: isNoExample,
	},
	{
		// Any such header that curl or wget is given.
		name: Authorization, cues: []string{"-H", "--header"},
		pattern:  regexp.MustCompile(`(?:-H|--header)[ =]*["']?([\w-]+): *(?:(?i:basic|bearer|token) +|\b)([^"'{}\n\\]*)`),
		confirms: func(groups []string) bool { return IsCredential(groups[1]) && isNoExample(groups) },
	},
}

const minSignature = 6

var (
	hasLetters = regexp.MustCompile(`[A-Za-z0-9]{4}`)
	signature  = regexp.MustCompile(`(?i)^(?:.*signature|sig|jwt|auth|key|code)$`)
	// example is what manuals, formats and scripts have in a secret's place.
	example = regexp.MustCompile(`^(?:(?i:pass|passwd|password|token)|\$\w*|\$\(.*|%[sv]|\\\d|\[.*|[*.x\x1a]*)$`)
)

func isNoExample(groups []string) bool { return !example.MatchString(groups[len(groups)-1]) }

// Find returns the secrets that a text shows by their looks, in order.
func Find(text string) []Span {
	if len(text) < len("a://:b@") {
		return nil
	}
	var spans []Span
	for _, l := range looks {
		switch {
		case !l.mayBeIn(text):
		case l.name == PrivateKey:
			spans = append(spans, l.find(text, 0)...)
		case !strings.Contains(text, "\x00"): // A program has such texts among its messages.
			start := 0
			for line := range strings.Lines(text) {
				if l.mayBeIn(line) {
					spans = append(spans, l.find(line, start)...)
				}
				start += len(line)
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func (l look) mayBeIn(text string) bool {
	return slices.ContainsFunc(l.cues, func(cue string) bool { return strings.Contains(text, cue) }) &&
		(l.name != URLCredential || strings.Contains(text, "://") || strings.Contains(text, Gap))
}

// find searches a text that begins at start in a larger one.
func (l look) find(text string, start int) (spans []Span) {
	for _, at := range l.pattern.FindAllStringSubmatchIndex(text, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			groups[i] = text[max(at[2*i], 0):max(at[2*i+1], 0)]
		}
		secret := at[len(at)-2:]
		if l.name == PrivateKey {
			secret = at[2:]
		}
		if l.confirms == nil || l.confirms(groups) {
			spans = append(spans, Span{start + secret[0], start + secret[1], l.name})
		}
	}
	return spans
}

// Replace returns a text with something else for each secret that Find sees in it.
func Replace(text string, by func(name, secret string) string) string {
	for _, span := range slices.Backward(Find(text)) {
		text = text[:span.Start] + by(span.Name, text[span.Start:span.End]) + text[span.End:]
	}
	return text
}

// Masked returns a text with a placeholder for each secret that Find sees in it.
func Masked(text string) string {
	return Replace(text, func(name, _ string) string { return "<secret " + name + ">" })
}

// minKeySize is that of the shortest real key in PEM, Ed25519's.
const minKeySize = 115

// SpanFingerprint returns the fingerprint of what Find has found. A real private key
// cannot be guessed, so it has one with no Key.
func (k Key) SpanFingerprint(name, secret string) string {
	if k == nil && name == PrivateKey && len(secret) >= minKeySize {
		return fmt.Sprintf("%.6x", sha256.Sum256([]byte(secret)))
	}
	return k.Fingerprint(secret)
}

var (
	// rendersBlocks matches the statements that can make something else of a template's plain text.
	rendersBlocks = regexp.MustCompile(`\{%[-+]?\s*end(?:filter|set|macro|call)`)
	// namedLiteral matches a literal that Jinja gives to a key, an argument or a variable.
	namedLiteral = regexp.MustCompile(`([A-Za-z_][\w-]*)(?:["']\s*:|\s*=)\s*(?:'([^']*)'|"([^"]*)")`)
)

// InCode names a secret in the source of a template, if it has one that may come out in another form.
func InCode(source string) string {
	isInTag := func(offset int) bool {
		last := func(a, b string) int {
			return max(strings.LastIndex(source[:offset], a), strings.LastIndex(source[:offset], b))
		}
		return last("{{", "{%") > last("}}", "%}")
	}
	for _, span := range Find(source) {
		if isInTag(span.Start) || rendersBlocks.MatchString(source) {
			return span.Name
		}
	}
	for _, at := range namedLiteral.FindAllStringSubmatchIndex(source, -1) {
		name, literal := source[at[2]:at[3]], source[max(at[4], at[6]):max(at[5], at[7])]
		// One that ends in a space, as "Bearer " does, only leads up to a secret.
		if IsCredential(name) && CouldBeCredential(literal) && !strings.HasSuffix(literal, " ") && isInTag(at[0]) {
			return name
		}
	}
	return ""
}
