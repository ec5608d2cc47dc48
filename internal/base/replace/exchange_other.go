//go:build !linux && !darwin

package replace

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
