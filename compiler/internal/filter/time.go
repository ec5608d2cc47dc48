package filter

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var timeFilters = table{
	"strftime":    {Params: params{optional("second", none), optional("utc", no)}, Run: onString(strftime)},
	"to_datetime": {Params: params{optional("format", value.String("%Y-%m-%d %H:%M:%S"))}, Run: onString(toDatetime)},
}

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
	return jinja.Strftime(format, time.Unix(int64(math.Floor(seconds)), 0).UTC(), nil)
}

var monthNames = strings.Fields("january february march april may june july august september october november december")

// parsedFields has what each directive of to_datetime matches.
var parsedFields = map[byte]string{
	'Y': `\d{4}`, 'y': `\d\d`, 'm': `1[0-2]|0?[1-9]`, 'd': `3[01]|[12]\d|[0 ]?[1-9]`, 'f': `\d{1,6}`,
	'H': `2[0-3]|[01]?\d`, 'I': `1[0-2]|0?[1-9]`, 'M': `[0-5]?\d`, 'S': `6[01]|[0-5]?\d`, 'p': `am|pm`,
	'b': `jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`, 'B': strings.Join(monthNames, "|"),
	'a': `mon|tue|wed|thu|fri|sat|sun`, 'A': `(?:mon|tues|wednes|thurs|fri|satur|sun)day`,
	'z': `[+-](?:[01]\d|2[0-3]):?[0-5]\d|(?-i:Z)`, 'Z': `utc|gmt`,
}

var formatPart = regexp.MustCompile(`(?s)%.?|\s+|[^%\s]+`)

// timeFields returns what a text has for each directive of a format.
func timeFields(text, format string) (map[byte]string, error) {
	var letters []byte
	source := "(?i)^"
	for _, part := range formatPart.FindAllString(format, -1) {
		switch letter := part[len(part)-1]; {
		case part == "%%":
			source += "%"
		case strings.TrimSpace(part) == "":
			source += `\s+`
		case part[0] != '%':
			source += regexp.QuoteMeta(part)
		case parsedFields[letter] == "" || slices.Contains(letters, letter):
			return nil, value.Refuse("to_datetime does not support the directive %s here", part).WithHint("use each of %%Y %%y %%m %%b %%B %%d %%a %%A %%H %%I %%p %%M %%S %%f %%z %%Z at most once")
		default:
			letters, source = append(letters, letter), source+"("+parsedFields[letter]+")"
		}
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, value.Raise("the format of to_datetime is not text")
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil || len(match[0]) < len(text) {
		return nil, value.Raise("%q does not have the format %q", text, format)
	}
	fields := map[byte]string{}
	for i, letter := range letters {
		fields[letter] = strings.ToLower(strings.TrimSpace(match[i+1]))
	}
	return fields, nil
}

func toDatetime(c *jinja.Call, text string) (value.Value, error) {
	fields, err := timeFields(text, c.String("format"))
	if err != nil {
		return nil, err
	}
	number := func(digits, fallback string) int {
		n, _ := strconv.Atoi(cmp.Or(digits, fallback)) // Only digits have matched.
		return n
	}
	year, month, day, hour := number(fields['Y'], "1900"), number(fields['m'], "1"), number(fields['d'], "1"), number(fields['H'], "0")
	if short := fields['y']; short != "" {
		year = 1969 + (number(short, "")+31)%100
	}
	if name := cmp.Or(fields['B'], fields['b']); name != "" {
		month = 1 + slices.IndexFunc(monthNames, func(full string) bool { return strings.HasPrefix(full, name) })
	}
	if fields['I'] != "" {
		hour = number(fields['I'], "")%12 + map[string]int{"pm": 12}[fields['p']]
	}
	second, micro := number(fields['S'], "0"), number((fields['f'] + "000000")[:6], "")
	clock := time.Date(year, time.Month(month), day, hour, number(fields['M'], "0"), second, micro*1000, time.UTC)
	if clock.Day() != day || clock.Second() != second {
		return nil, value.Raise("there is no such time as %q", text)
	} else if year < 1000 || fields['z'] != "" && fields['Z'] != "" {
		return nil, value.Refuse("to_datetime supports the years from 1000 on, and only one of %%z and %%Z")
	}
	parsed := value.Time{Clock: clock.UnixMicro(), Zoned: fields['z'] != ""}
	if zone := strings.ReplaceAll(fields['z'], ":", ""); len(zone) > 1 {
		parsed.Offset = number(zone[:3], "")*3600 + number(zone[:1]+zone[3:], "")*60
	}
	return parsed, nil
}
