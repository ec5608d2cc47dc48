package fetch

import (
	"errors"
	"strings"

	"github.com/rolec/rolec/internal/shared/artifacts"
)

// Mirror replaces the start of a URL, or of an image's full name.
type Mirror struct{ from, to string }

// ParseMirror reads FROM=TO. Its error quotes neither, as TO may have a password.
func ParseMirror(text string) (Mirror, error) {
	from, to, _ := strings.Cut(text, "=")
	m := Mirror{strings.TrimSuffix(from, "/"), strings.TrimSuffix(to, "/")}
	switch {
	case m.from == "" || m.to == "":
		return m, errors.New("write a mirror as FROM=TO, as in https://github.com=https://mirror.example/github")
	case strings.Contains(m.from, "://") && !isWeb(m.to):
		return m, errors.New("the mirror of a URL must start with https:// or http://")
	}
	return m, nil
}

func isWeb(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), "://")
	return scheme == "https" || scheme == "http"
}

// mirrored applies the mirror whose start is the longest to fit.
func mirrored(mirrors []Mirror, name string) (result string, applied bool) {
	result, longest := name, 0
	for _, m := range mirrors {
		if rest, fits := artifacts.CutPrefix(name, m.from); fits && len(m.from) > longest {
			result, longest = m.to+rest, len(m.from)
		}
	}
	return result, longest > 0
}
