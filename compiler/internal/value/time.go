package value

import (
	"fmt"
	"strings"
	"time"
)

// Time is Python's datetime. It is always known.
type Time struct {
	// Clock is the date and the time of day, in microseconds since 1970 began.
	Clock int64
	// Zoned says that the clock is known to be Offset seconds ahead of UTC.
	Zoned  bool
	Offset int
}

// Duration is Python's timedelta, in microseconds.
type Duration int64

// The units of a Duration.
const (
	Second Duration = 1_000_000
	Day             = 24 * 60 * 60 * Second
)

func (Time) TypeName() string     { return "datetime" }
func (Duration) TypeName() string { return "timedelta" }

// Calendar returns the time for reading its fields.
func (t Time) Calendar() time.Time {
	return time.UnixMicro(t.Instant()).In(time.FixedZone("", t.Offset))
}

// Instant returns the microseconds since 1970 began in UTC, if t is Zoned.
func (t Time) Instant() int64 { return t.Clock - int64(t.Offset)*int64(Second) }

// Since returns t - earlier.
func (t Time) Since(earlier Time) (Duration, error) {
	if t.Zoned != earlier.Zoned {
		return 0, Raise("a time with a time zone cannot be compared with one without").WithHint("parse both with %%z, or neither")
	}
	return Duration(t.Instant() - earlier.Instant()), nil
}

// ISO returns the time in the form of ISO 8601, with a separator before the hour.
func (t Time) ISO(separator string) string {
	layout := time.TimeOnly
	if t.Clock%int64(Second) != 0 {
		layout += ".000000"
	}
	if t.Zoned {
		layout += "-07:00"
	}
	return t.Calendar().Format(time.DateOnly) + separator + t.Calendar().Format(layout)
}

// Parts returns the fields of a timedelta, of which only days can be negative.
func (d Duration) Parts() (days, seconds, microseconds int64) {
	rest := (d%Day + Day) % Day
	return int64((d - rest) / Day), int64(rest / Second), int64(rest % Second)
}

// String returns the duration as Python prints it.
func (d Duration) String() string {
	days, seconds, microseconds := d.Parts()
	text := strings.TrimSuffix(fmt.Sprintf("%d:%02d:%02d.%06d", seconds/3600, seconds/60%60, seconds%60, microseconds), ".000000")
	switch days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", days, text)
	}
	return fmt.Sprintf("%d days, %s", days, text)
}

// timeBetween returns a - b for two times or two durations.
func timeBetween(a, b Value) (difference Duration, ok bool, err error) {
	switch a := a.(type) {
	case Time:
		if b, ok := b.(Time); ok {
			difference, err = a.Since(b)
			return difference, true, err
		}
	case Duration:
		if b, ok := b.(Duration); ok {
			return a - b, true, nil
		}
	}
	return 0, false, nil
}
