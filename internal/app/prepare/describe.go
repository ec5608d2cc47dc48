package prepare

import (
	"fmt"

	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
)

// describe says what a piece of work is, in a line that holds no secret.
func describe(request answers.Request) string {
	what := request.Shown
	switch {
	case request.Kind == answers.Task && what != "" && what != request.Subject: // A title is always shown.
		what = request.Subject + ": " + what
	case what != "":
	case request.Kind == answers.Task || !request.Secret:
		what = request.Subject
	default:
		what = "at " + request.Pos.String()
	}
	if request.Host != "" && request.Kind == answers.Task {
		what += " (for " + request.Host + ")"
	}
	return secrecy.Masked(fmt.Sprintf("%-9s %s", request.Kind, what))
}
