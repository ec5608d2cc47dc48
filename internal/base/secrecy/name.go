package secrecy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/memo"
)

var (
	word = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	// credentialEnds also end words that are run together, such as PGPASSWORD.
	credentialEnds = strings.Fields("password passwd passphrase secret token apikey authkey accesskey secretkey privatekey privkey")
	// lastWords mean a credential only at the end of a name.
	lastWords = strings.Fields("pass pw pwd psk credential credentials creds authorization cookie")
	// keyKinds are the words that make one of "key", as "ssh" and "public" do not.
	keyKinds = strings.Fields(`api secret private access auth license licence encryption encrypt signing master shared preshared
		gossip app application session account activation subscription unseal jwt hmac`)
	// aboutWords, after a credential, make the name one for something about it, as in token_ttl.
	aboutWords = strings.Fields(`file files filename path paths dir directory folder location src dest url uri endpoint host port
		name names id ids user username owner group mode type kind format method algorithm scheme encryption provider backend
		store engine mount namespace ref field header prefix suffix ttl timeout lifetime duration period interval age days
		expire expires expiry expiration validity length len size bits bytes rounds min max count limit chars policy
		complexity history lock enabled enable disabled required auth authentication login prompt audience audiences issuer
		scope scopes usages command cmd script template version description label regex pattern source env var`)
	// verbs, before one, make it a switch or another sense of the word, as in update_password and proxy_pass.
	verbs = strings.Fields("update use enable disable allow permit require ask generate proxy fastcgi uwsgi scgi grpc first second")

	namings memo.Values[string, naming]
)

// naming is what a name says of its value.
type naming struct{ one, several bool }

// IsCredential reports whether a name says that its value is a password, a token or a key.
func IsCredential(name string) bool { return namingOf(name).one }

// IsCredentials reports whether a name says so of each item of its value, as db_passwords does.
func IsCredentials(name string) bool { return namingOf(name).several }

func namingOf(name string) naming {
	return namings.Get(name, func() naming { return readName(name) })
}

func readName(name string) naming {
	words := lists.Map(word.FindAllString(name, -1), strings.ToLower)
	found := naming{one: namesCredential(words)}
	if last := len(words) - 1; last >= 0 && strings.HasSuffix(words[last], "s") {
		words[last] = strings.TrimSuffix(words[last], "s")
		found.several = !found.one && namesCredential(words) && !namesCredential(words[:last])
	}
	return found
}

func namesCredential(words []string) bool {
	for i, word := range slices.Backward(words) {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		switch {
		case slices.ContainsFunc(credentialEnds, func(end string) bool { return strings.HasSuffix(word, end) }):
			return before == "proxy" || !slices.Contains(verbs, before)
		case word == "key" && slices.Contains(keyKinds, before), word == "string" && before == "auth":
			return true
		case i == len(words)-1 && slices.Contains(lastWords, word):
			return !slices.Contains(verbs, before)
		case slices.Contains(aboutWords, word):
			return false
		}
	}
	return false
}

// Labels are the keys that say what the key "value" beside them is, as in {name: DB_PASSWORD, value: ...}.
var Labels = []string{"name", "key", "option", "question", "vtype"}

var (
	// aSwitch is a boolean, a small number, or the "!" or "*" of an account with no password.
	aSwitch = regexp.MustCompile(`^(?i:yes|no|true|false|on|off|none|null|-?\d{1,3}|[!*\s]*)$`)
	aPath   = regexp.MustCompile(`^(?:(?:~|\.\.?|secrets|/(?:etc|var|usr|opt|home|root|run|srv|tmp|mnt|data|boot|dev|Users))/[\w./@-]*|[\w./-]+\.(?:key|pem|crt|pub|p12|jks|json|txt))$`)
)

// IsSwitch reports whether a text is too plain to be a secret, wherever it stands.
func IsSwitch(text string) bool { return aSwitch.MatchString(text) }

// CouldBeCredential reports whether a text under a credential's name is one, and not a switch or a path.
func CouldBeCredential(text string) bool { return !IsSwitch(text) && !aPath.MatchString(text) }
