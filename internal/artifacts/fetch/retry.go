package fetch

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// maxPause bounds the wait before a retry, whatever the server asks for.
const maxPause = time.Minute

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

// retrying repeats an attempt while it fails transiently, and doubles the pause each time.
func (f *fetcher) retrying(ctx context.Context, attempt func() error) error {
	for made, pause := 1, f.Pause; ; made, pause = made+1, min(2*pause, maxPause) {
		err := attempt()
		failure, isTransient := errors.AsType[*transient](err)
		if !isTransient || f.Retries == 0 {
			return err
		} else if made > f.Retries {
			return fmt.Errorf("%w (%d attempts)", err, made)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(pause, failure.after), maxPause)):
		}
	}
}
