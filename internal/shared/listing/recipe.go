package listing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// Recipe says how a plugin makes variables and groups of other variables. Ansible evaluates
// that, so what derives from a secret can only be told by the names in the expressions.
type Recipe struct {
	// Compose has the expression of each variable, and Keys those that name groups.
	Compose map[string]string
	Keys    []string
	// Seen are the variables that the plugin can read, besides its own.
	Seen []Vars
	// Options are what its file says besides.
	Options Vars
}

// Marked is [Listing.Marked] for what the plugin has listed, and also marks what derives from
// a secret. decrypted has what the plugin has read of vaults.
func (r Recipe) Marked(l Listing, decrypted []string) (Listing, error) {
	t := taintOf(r.Seen...)
	// A lookup may read the environment or any file, and the others any variable.
	for _, function := range []string{"lookup", "query", "q", "vars", "hostvars"} {
		t.secret[pathOf(function)] = true
	}
	l = l.marked(r.secrets(decrypted))
	l.rewritten(t.note)
	for name, expression := range r.Compose {
		t.reads[pathOf(name)] = append(t.reads[pathOf(name)], mentions(expression)...)
	}
	t.spread()
	for _, key := range r.Keys {
		if read := t.among(mentions(key)); read != "" {
			return Listing{}, fmt.Errorf("keyed_groups names groups after %s, which has a secret in it, and their names would be stored for all to read",
				strings.TrimSuffix(string(read), "."))
		}
	}
	derived := map[string]bool{}
	for name, expression := range r.Compose {
		derived[name] = t.among(mentions(expression)) != ""
		l.HasSecrets = l.HasSecrets || derived[name]
	}
	return l.rewritten(func(name string, value Value) Value {
		if members, _ := AsObject(value); derived[name] && members.Get(Secret) == nil {
			return AsSecret(name, value)
		}
		return value
	}), nil
}

// secrets returns the texts of those that the plugin was given.
func (r Recipe) secrets(decrypted []string) []string {
	return lists.Distinct(slices.Concat(taintOf(r.Seen...).texts, taintOf(r.Options).texts, decrypted))
}

// Masked returns what the plugin has printed, less the secrets that can be told.
func (r Recipe) Masked(printed string, decrypted []string) string {
	if printed == "" {
		return ""
	}
	for _, secret := range slices.Backward(r.secrets(decrypted)) { // Of two that start alike, the longer is first.
		if len(secret) >= minPart {
			printed = strings.ReplaceAll(printed, secret, "<hidden>")
		}
	}
	return secrecy.MaskedOutput(printed)
}

// path is a variable and the keys below it, each with a dot after it. It ends at a list.
type path string

func pathOf(name string) path { return path(name + ".") }

var (
	subscript = regexp.MustCompile(`\.get\(\s*['"]([^'"]*)['"]\s*[,)]|\[\s*['"]([^'"]*)['"]\s*\]|\.([A-Za-z_]\w*)(\s*\()?`)
	mention   = regexp.MustCompile(`([A-Za-z_]\w*)((?:` + subscript.String() + `)*)`)
	word      = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// HasTemplate reports whether a text may have a template in it.
func HasTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%")
}

// Names lists the variables that an expression or a template may read, and more.
func Names(text string) []string { return word.FindAllString(text, -1) }

// mentions lists all that an expression or a template may read, and more.
func mentions(text string) (found []path) {
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		read := pathOf(match[1])
		for _, step := range subscript.FindAllStringSubmatch(match[2], -1) {
			if isMethod := step[4] != ""; isMethod {
				break
			}
			read += pathOf(step[1] + step[2] + step[3])
		}
		found = append(found, read)
	}
	return found
}

// taint finds the paths that have a secret for any host.
type taint struct {
	secret map[path]bool
	// reads has what the templates and expressions at a path mention.
	reads map[path][]path
	// texts are those of the secrets.
	texts []string
}

func taintOf(variables ...Vars) *taint {
	t := &taint{secret: map[path]bool{}, reads: map[path][]path{}}
	for _, vars := range variables {
		vars.Marked().rewritten(t.note)
	}
	return t
}

// note takes in a marked variable, and returns it.
func (t *taint) note(name string, value Value) Value {
	t.walk(value, pathOf(name), false)
	return value
}

func (t *taint) walk(value Value, at path, inList bool) {
	members, _ := AsObject(value)
	items, _ := AsList(value)
	if text, isText := AsText(value); isText && members == nil && HasTemplate(text) {
		t.reads[at] = append(t.reads[at], mentions(text)...)
	} else if members.Get(Secret) != nil {
		t.secret[at] = true
		if text, isText := AsText(members.Get(SecretValue)); isText {
			t.texts = append(t.texts, text)
		}
		return
	}
	for _, item := range items {
		t.walk(item, at, true)
	}
	for _, member := range members {
		if inList || strings.HasPrefix(member.Key, KeyPrefix) {
			t.walk(member.Value, at, true)
		} else {
			t.walk(member.Value, at+pathOf(member.Key), false)
		}
	}
}

// spread adds all that derives from the secrets.
func (t *taint) spread() {
	for at, reads := range t.reads {
		t.reads[at] = lists.Distinct(reads)
	}
	for before := 0; before < len(t.secret); {
		before = len(t.secret)
		for at, reads := range t.reads {
			if !t.secret[at] && t.among(reads) != "" {
				t.secret[at] = true
			}
		}
	}
}

// among returns the first of some paths that is a secret, is part of one or holds one.
func (t *taint) among(reads []path) path {
	i := slices.IndexFunc(reads, func(read path) bool {
		for secret := range t.secret {
			if strings.HasPrefix(string(read), string(secret)) || strings.HasPrefix(string(secret), string(read)) {
				return true
			}
		}
		return false
	})
	if i < 0 {
		return ""
	}
	return reads[i]
}
