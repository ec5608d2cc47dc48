package ignition

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/coreos/ignition/v2/config/shared/parse"
	"github.com/vincent-petithory/dataurl"

	"github.com/rolec/rolec/internal/base/memo"
)

// outlineOf returns a config less what its files and units say, which is all
// that most hosts of a fleet differ in. If Ignition passes an outline, it passes
// the config too, because each stand-in gives the same answers as what it
// stands for, and whatever is in doubt is left as it is.
func outlineOf(config []byte) string {
	return string(replaceValues(replaceValues(config, "source", outlineOfSource), "contents", outlineOfUnit))
}

// replaceValues replaces each string that a key has in compact JSON. Both old
// and new are as they stand between the quotes.
func replaceValues(text []byte, key string, replace func(old []byte) []byte) []byte {
	start := []byte(`"` + key + `":"`) // Inside a string, these quotes would be escaped.
	var out []byte
	for {
		before, after, found := bytes.Cut(text, start)
		out = append(out, before...)
		if !found {
			return out
		}
		end := closingQuote(after)
		out, text = append(append(out, start...), replace(after[:end])...), after[end:]
	}
}

func closingQuote(text []byte) int {
	for end := 0; ; end++ {
		end += bytes.IndexByte(text[end:], '"')
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return end
		}
	}
}

// outlineOfSource empties a data URL. Ignition asks that one decodes, and in some
// lists that it differs from the others, which emptying can only make less so.
func outlineOfSource(source []byte) []byte {
	if decodes(source) {
		return []byte(escapedURL)
	}
	return source
}

// decodes reports whether source is a sound data URL of a kind that an encoder writes.
func decodes(source []byte) bool {
	if data, ok := bytes.CutPrefix(source, []byte(base64URL)); ok {
		_, err := base64.StdEncoding.AppendDecode(nil, data)
		return err == nil
	}
	data, ok := bytes.CutPrefix(source, []byte(escapedURL))
	if !ok || slices.ContainsFunc(data, func(b byte) bool { return escapedSizes[b] > 1 && b != '%' }) {
		return false
	}
	_, err := dataurl.Unescape(string(data))
	return err == nil
}

func outlineOfUnit(contents []byte) []byte { return []byte(unitOutlines.Get(string(contents))) }

// unitOutlines keeps what Ignition asks of a unit file or a drop-in: that it
// parses, whether it has any setting, and whether one is in [Install].
var unitOutlines = memo.New(func(escaped string) string {
	var contents string
	if json.Unmarshal([]byte(`"`+escaped+`"`), &contents) != nil {
		return escaped
	}
	settings, err := parse.ParseUnitContents(&contents)
	if err != nil || len(settings) == 0 {
		return escaped
	}
	for _, setting := range settings {
		if setting.Section == "Install" {
			return `[Install]\nKey=value`
		}
	}
	return `[Unit]\nKey=value`
}, func(escaped, _ string) int { return len(escaped) })
