package lookup

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/shlex"
	"github.com/rolec/rolec/compiler/internal/value"
)

var (
	sequenceOptions = []string{"start", "end", "count", "stride", "format"}
	// shortSequence is [start-]end[/stride][:format].
	shortSequence = regexp.MustCompile(`^(?:(\w+)-)?(\w+)(?:/(-?\w+))?(?::(.+))?$`)
	// numberFormat has one conversion that Go and Python write alike.
	numberFormat = regexp.MustCompile(`^((?:[^%]|%%)*%[-+0 ]?\d{0,3})([dioxXs])((?:[^%]|%%)*)$`)
)

func sequence(r request) (value.Value, error) {
	terms, err := knownTexts(r.terms)
	if err != nil {
		return nil, err
	}
	if len(terms) == 0 {
		terms = []string{""}
	}
	numbers := value.NewList()
	for _, term := range terms {
		settings, err := r.sequenceSettings(term)
		if err == nil {
			err = appendSequence(numbers, settings)
		}
		if err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func (r request) sequenceSettings(term string) (map[string]string, error) {
	settings := map[string]string{"start": "1", "stride": "1", "format": "%d"}
	for key, v := range r.options.All() {
		var err error
		settings[string(key.(value.String))], err = value.KnownText(v, "an option of sequence")
		if err != nil {
			return nil, err
		}
	}
	if short := shortSequence.FindStringSubmatch(term); short != nil {
		for i, name := range []string{"start", "end", "stride", "format"} {
			if short[i+1] != "" {
				settings[name] = short[i+1]
			}
		}
		return settings, nil
	}
	words, err := shlex.Split(term)
	for _, word := range words {
		name, text, _ := strings.Cut(word, "=")
		settings[name] = text
		if !slices.Contains(sequenceOptions, name) {
			return nil, value.Raise("sequence has no option %q", name).WithHint("its options are %s", strings.Join(sequenceOptions, ", "))
		}
	}
	return settings, err
}

func appendSequence(numbers *value.List, settings map[string]string) error {
	given := map[string]int64{}
	for _, name := range []string{"start", "end", "count", "stride"} {
		if text, ok := settings[name]; ok {
			number, err := strconv.ParseInt(text, 10, 48)
			given[name] = number
			if err != nil {
				return value.Raise("%s of sequence must be a whole number, not %q", name, text).WithHint("write it in decimal")
			}
		}
	}
	start, stride := given["start"], given["stride"]
	end, hasEnd := given["end"]
	count, hasCount := given["count"]
	switch {
	case hasEnd == hasCount:
		return value.Raise("sequence needs one of end and count").WithHint("give exactly one of them")
	case stride == 0 || hasCount && count == 0:
		return nil
	case hasEnd && (stride > 0 && end < start || stride < 0 && end > start) || count < 0:
		return value.Raise("this sequence never reaches its end").WithHint("to count down, give a negative stride")
	case hasEnd:
		count = (end-start)/stride + 1
	}
	format := numberFormat.FindStringSubmatch(settings["format"])
	if format == nil {
		return value.Refuse("rolec cannot use the format %q", settings["format"]).WithHint("use one of %%d, %%x or %%o, with any width")
	} else if count > maxItems-int64(numbers.Len()) {
		return errTooMany
	}
	layout := format[1] + strings.NewReplacer("i", "d", "s", "d").Replace(format[2]) + format[3]
	for i := range count {
		numbers.Append(value.String(fmt.Sprintf(layout, start+i*stride)))
	}
	return nil
}
