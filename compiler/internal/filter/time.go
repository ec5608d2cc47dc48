package filter

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var timeFilters = table{
	"strftime": {Params: params{optional("second", none), optional("utc", no)}, Run: onString(strftime)},
}

// timeLayouts are Go's spellings of the directives of strftime, in the C locale.
var timeLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06", 'e': "_2",
	'F': time.DateOnly, 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04", 'p': "PM", 'R': "15:04", 'S': "05",
	'T': time.TimeOnly, 'x': "01/02/06", 'X': time.TimeOnly, 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "GMT",
	'n': "\n", 't': "\t", '%': "%",
}

var directive = regexp.MustCompile(`(?s)%-?.?`)

// The years 1000 to 9999, in which %Y has four digits.
const firstSecond, lastSecond = -30610224000, 253402300799

func strftime(c *jinja.Call, format string) (value.Value, error) {
	if c.IsNone("second") {
		return nil, value.Refuse("strftime reads the clock, so it would give other output on every build").WithHint("%s", clockRemedy)
	} else if !c.Bool("utc") {
		return nil, value.Refuse("strftime depends on the time zone of the machine that compiles").WithHint("add utc=true")
	}
	seconds, ok := asFloat(c.Arg("second"))
	if !ok {
		return nil, value.Raise("the time for strftime must be a number of seconds")
	} else if !(seconds >= firstSecond && seconds <= lastSecond) {
		return nil, value.Refuse("the time must lie between the years 1000 and 9999")
	}
	moment := time.Unix(int64(math.Floor(seconds)), 0).UTC()
	var err error
	formatted := directive.ReplaceAllStringFunc(format, func(written string) string {
		text, ok := timeField(moment, written[len(written)-1])
		unpadded := len(written) == 3
		if _, notNumber := strconv.ParseUint(strings.TrimSpace(text), 10, 64); !ok || len(written) == 1 || unpadded && notNumber != nil {
			err = value.Refuse("the directive %s of strftime is not supported", written).WithHint("use those of the C standard")
		} else if unpadded {
			return strings.TrimLeft(text[:len(text)-1], "0 ") + text[len(text)-1:]
		}
		return text
	})
	return value.String(formatted), err
}

func timeField(moment time.Time, letter byte) (string, bool) {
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
