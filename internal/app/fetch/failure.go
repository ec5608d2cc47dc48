package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/rolec/rolec/internal/shared/artifacts"
)

// refusal is a failure that another attempt would not mend, with a remedy of its own.
type refusal struct{ message, hint string }

func (r *refusal) Error() string { return r.message }

func refuse(hint, format string, args ...any) error {
	return &refusal{fmt.Sprintf(format, args...), hint}
}

// transient is a failure that another attempt may mend.
type transient struct {
	error
	// after is how long the server asks to be left alone.
	after time.Duration
}

// hintFor returns the remedy for a failure.
func hintFor(err error) string {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.hint
	} else if _, ok := errors.AsType[*fs.PathError](err); ok {
		return "make room for the cache, or name another folder in " + artifacts.CacheVariable
	}
	return "try again, name a mirror with --mirror, or " + byHand
}
