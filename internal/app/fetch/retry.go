package fetch

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// maxPause bounds the wait before a retry, whatever the server asks for.
const maxPause = time.Minute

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
