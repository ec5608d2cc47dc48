package jinja

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/internal/value"
)

// This file is what a template can do with Python's datetime and timedelta.

func isTemporal(v value.Value) bool { return v.TypeName() == "datetime" || v.TypeName() == "timedelta" }

// timeArithmetic applies an operator to operands of which one is temporal.
func timeArithmetic(operator string, a, b value.Value) (value.Value, error) {
	if _, isTime := b.(value.Time); isTime && operator == "+" {
		a, b = b, a
	}
	start, aIsTime := a.(value.Time)
	length, aIsDuration := a.(value.Duration)
	if earlier, ok := b.(value.Time); ok && aIsTime && operator == "-" {
		return start.Since(earlier)
	}
	step, bIsDuration := b.(value.Duration)
	if operator == "-" {
		step = -step
	}
	switch adds := bIsDuration && (operator == "+" || operator == "-"); {
	case adds && aIsDuration && max(length+step, -length-step) < 4_000_000*value.Day:
		return length + step, nil
	case adds && aIsTime:
		start.Clock += int64(step)
		if start.Calendar().Year() < 1000 || start.Calendar().Year() > 9999 {
			return nil, value.Refuse("the time must lie between the years 1000 and 9999")
		}
		return start, nil
	}
	return nil, value.Refuse("%s is not supported between %s and %s", operator, a.TypeName(), b.TypeName()).
		WithHint("subtract two times, and compute with total_seconds() of that")
}

// timeField returns an attribute of a time or a duration that is no method, or nil.
func timeField(of value.Value, name string) value.Value {
	var fields map[string]int64
	switch of := of.(type) {
	case value.Time:
		t := of.Calendar()
		fields = map[string]int64{
			"year": int64(t.Year()), "month": int64(t.Month()), "day": int64(t.Day()),
			"hour": int64(t.Hour()), "minute": int64(t.Minute()), "second": int64(t.Second()), "microsecond": int64(t.Nanosecond() / 1000),
		}
	case value.Duration:
		days, seconds, microseconds := of.Parts()
		fields = map[string]int64{"days": days, "seconds": seconds, "microseconds": microseconds}
	}
	if number, ok := fields[name]; ok {
		return value.Int(number)
	}
	return nil
}

func timeMethods() map[string]Function {
	sinceMonday := func(c *Call) value.Int { return value.Int(c.Operand.(value.Time).Calendar().Weekday()+6) % 7 }
	return map[string]Function{
		"weekday":    {Run: func(c *Call) (value.Value, error) { return sinceMonday(c), nil }},
		"isoweekday": {Run: func(c *Call) (value.Value, error) { return sinceMonday(c) + 1, nil }},
		"isoformat": {Params: []Param{Optional("sep", value.String("T"))}, Run: func(c *Call) (value.Value, error) {
			return value.String(c.Operand.(value.Time).ISO(c.String("sep"))), nil
		}},
		"strftime": {Params: []Param{Required("format")}, Run: formatTime},
		"timestamp": {Run: func(c *Call) (value.Value, error) {
			if t := c.Operand.(value.Time); t.Zoned {
				return value.Float(t.Instant()) / value.Float(value.Second), nil
			}
			return nil, errLocalTime
		}},
	}
}

func durationMethods() map[string]Function {
	return map[string]Function{"total_seconds": {Run: func(c *Call) (value.Value, error) {
		return value.Float(c.Operand.(value.Duration)) / value.Float(value.Second), nil
	}}}
}

var errLocalTime = value.Refuse("these seconds since 1970 depend on the time zone of the machine that compiles").
	WithHint("parse the time with %%z and use timestamp(), or subtract another time")

func formatTime(c *Call) (value.Value, error) {
	t := c.Operand.(value.Time)
	return Strftime(c.String("format"), t.Calendar(), func(letter byte) (string, bool, error) {
		switch {
		case letter == 'f':
			return fmt.Sprintf("%06d", t.Calendar().Nanosecond()/1000), true, nil
		case letter == 's':
			return "", true, errLocalTime
		case letter == 'Z' && t.Zoned:
			return strings.TrimSuffix("UTC"+t.Calendar().Format("-07:00"), "+00:00"), true, nil
		}
		return "", !t.Zoned && (letter == 'z' || letter == 'Z'), nil
	})
}

// timeLayouts are Go's spellings of the directives of strftime, in the C locale.
var timeLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06", 'e': "_2",
	'F': time.DateOnly, 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04", 'p': "PM", 'R': "15:04", 'S': "05",
	'T': time.TimeOnly, 'x': "01/02/06", 'X': time.TimeOnly, 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "GMT",
	'n': "\n", 't': "\t", '%': "%",
}

var directive = regexp.MustCompile(`(?s)%-?.?`)

// Strftime formats a time as C does. own, if not nil, is asked first for the text of each directive.
func Strftime(format string, moment time.Time, own func(letter byte) (text string, ok bool, err error)) (value.Value, error) {
	var err error
	formatted := directive.ReplaceAllStringFunc(format, func(written string) string {
		if own != nil && len(written) == 2 {
			if text, ok, ownErr := own(written[1]); ok {
				err = cmp.Or(err, ownErr)
				return text
			}
		}
		text, ok := directiveText(moment, written[len(written)-1])
		unpadded := len(written) == 3
		if _, notNumber := strconv.ParseUint(strings.TrimSpace(text), 10, 64); !ok || len(written) == 1 || own != nil && written == "%-s" || unpadded && notNumber != nil {
			err = value.Refuse("the directive %s of strftime is not supported", written).WithHint("use those of the C standard")
		} else if unpadded {
			return strings.TrimLeft(text[:len(text)-1], "0 ") + text[len(text)-1:]
		}
		return text
	})
	return value.String(formatted), err
}

func directiveText(moment time.Time, letter byte) (string, bool) {
	year, week := moment.ISOWeek()
	sinceSunday := int(moment.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	switch letter {
	case 's':
		return fmt.Sprint(moment.Unix()), true
	case 'w':
		return fmt.Sprint(sinceSunday), true
	case 'u':
		return fmt.Sprint(sinceMonday + 1), true
	case 'U':
		return fmt.Sprintf("%02d", (moment.YearDay()+6-sinceSunday)/7), true
	case 'W':
		return fmt.Sprintf("%02d", (moment.YearDay()+6-sinceMonday)/7), true
	case 'V':
		return fmt.Sprintf("%02d", week), true
	case 'G':
		return fmt.Sprint(year), true
	}
	layout, ok := timeLayouts[letter]
	return moment.Format(layout), ok
}
