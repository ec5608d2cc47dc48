package prepare

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Words of Options.Update. Any other is a kind, or the name of a task or a plugin, or a URL.
const (
	// Public chooses what can be asked again with no harm: public answers, and whatever was only fetched.
	Public = "public"
	// All chooses commands too, which may then make new keys.
	All = "all"
)

// UpdateWords returns those that are not a project's own.
func UpdateWords() []string {
	return append([]string{Public, All, string(answers.Pin)}, lists.Map(slices.Sorted(maps.Keys(kinds)), func(kind answers.Kind) string { return string(kind) })...)
}

// isToUpdate reports whether the user wants a recorded answer replaced, and it has not been yet.
func (p *Preparer) isToUpdate(request answers.Request, key answers.Key, recorded answers.Answer) (chosen bool) {
	if request.Kind == answers.Look {
		return false
	}
	for _, word := range p.options.Update {
		if chooses(word, request, recorded) {
			p.updated[word], chosen = true, true
		}
	}
	_, isOwn := p.replaced[key]
	return chosen && !isOwn
}

// IsToRepin reports whether the user wants a download pinned anew.
func (p *Preparer) IsToRepin(request answers.Request) bool {
	return p.isToUpdate(request, request.Key(), answers.Answer{})
}

func chooses(word string, request answers.Request, recorded answers.Answer) bool {
	if word == Public {
		return !recorded.Secret || kinds[request.Kind].fetches
	}
	// A title is "ROLE : NAME".
	return word == All || word == string(request.Kind) || word == request.Subject ||
		strings.HasPrefix(request.Subject, word+" : ") || strings.HasSuffix(request.Subject, " : "+word)
}

// checkUpdates refuses a name that has chosen nothing.
func (p *Preparer) checkUpdates() {
	for _, word := range p.options.Update {
		if !p.updated[word] && !slices.Contains(UpdateWords(), word) {
			p.problems.Add(diag.Errorf(diag.Pos{}, "no work on the controller is named %q", word).
				WithHint("see the names with: rolec prepare --update=all --dry-run"))
		}
	}
}
