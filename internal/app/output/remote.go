package output

import (
	"net/url"

	"github.com/rolec/rolec/internal/base/secrecy"
)

// Public returns a URL as it may be shown, with a word in place of its password and of each token.
func Public(address *url.URL) string {
	shown := *address
	if _, has := address.User.Password(); has {
		shown.User = url.UserPassword(address.User.Username(), hiddenWord)
	}
	return secrecy.Replace(shown.String(), func(_, _ string) string { return hiddenWord })
}

// hiddenWord is what package url uses, and leaves a URL valid.
const hiddenWord = "xxxxx"
