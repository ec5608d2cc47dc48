package awk

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the random JSON")
	texts = flag.Int("texts", 800, "how many random texts to read as JSON")
)

// rewritten reads $0, and writes it as json.dumps does.
const rewritten = `toJSON(fromJSON($0), None, ", ", ": ", 0, 1)`

// Go's reader differs from Python's in these, so the answers are Python's.
func TestJSONIsReadAsInPython(t *testing.T) {
	eachAwk(t, func(t *testing.T, awk interpreter) {
		awk.expect(t, rewritten, map[string]string{
			`[NaN, Infinity, -Infinity, 1e999, -1e999, 1e-999]`: `[NaN, Infinity, -Infinity, Infinity, -Infinity, 0.0]`,
			`[-0, -0.0, 1E2, 1.10, 1e16, 0.00001]`:              `[0, -0.0, 100.0, 1.1, 1e+16, 1e-05]`,
			`123456789012345678901234567890`:                    `123456789012345678901234567890`,
			`{"b": 1, "a": 2, "\u0062": 3}`:                     `{"b": 3, "a": 2}`,
			`{"1": 1, "1.0": 2, "01": 3, "": 4}`:                `{"1": 1, "1.0": 2, "01": 3, "": 4}`,
			`["\uD83D\uDE00", "\ud83d", "\ude00\ud83dx"]`:       `["\ud83d\ude00", "\ud83d", "\ude00\ud83dx"]`,
			`{"\u0000": "a\u0000b"}`:                            `{"\u0000": "a\u0000b"}`,
			`-NaN`:                                              failed + "the text is not JSON: unexpected -NaN",
		})
		awk.expect(t, `toText(sortOrder(fromJSON($0), 0))`, map[string]string{`["a", "\u0001", "\u0000b", "", "\u0000"]`: "[3, 4, 2, 1, 0]"})
	})
}

func TestTheLimitsOfJSON(t *testing.T) {
	const tooDeep = failed + "the data is nested more than 64 deep"
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	eachAwk(t, func(t *testing.T, awk interpreter) {
		awk.expect(t, rewritten, map[string]string{
			nested(64): nested(64), nested(65): tooDeep, strings.Repeat(`{"a":`, 50_000): tooDeep, strings.Repeat("[", 1_000_000): tooDeep,
		})
		numbers := "[" + strings.Repeat("[10, -2.5], ", 3000) + `"` + strings.Repeat("a,", 20_000) + `"]`
		awk.expect(t, rewritten, map[string]string{numbers: numbers})
		deepest := strings.Repeat(`{"a": `, 64) + "1" + strings.Repeat("}", 64)
		for expression, want := range map[string]string{
			`toJSON(fromJSON($0), None, ", ", ": ", 1, 1)`: deepest,
			"toText(fromJSON($0))":                         strings.ReplaceAll(deepest, `"`, "'"),
			"isSame(fromJSON($0), readHeld($0))":           "1",
			`shownText(combined(listOf(fromJSON(replaced($0, "1", "2")), readHeld($0)), 1, "replace"))`: deepest,
		} {
			awk.expect(t, expression, map[string]string{deepest: want})
		}
		// The text is no JSON, so the error shows that it has not been read.
		awk.expect(t, `fromJSON(substr(repeated("s" $0, 7), 2) $0 "?")`, map[string]string{strings.Repeat("?", 4<<20): failed + "the node reads at most 32 MiB of JSON or YAML"})
	})
}

var (
	scalars = strings.Fields(`null true false NaN Infinity -Infinity 0 -0 7 -12 0.5 -0.0 1e3 1E-2 2.5e+300 1e400 4.9e-324 0.1234567890123456789 9007199254740993 123456789012345678901234567890`)
	letters = append(strings.Fields(`a b 1 é 日 😀 \" \\ \/ \b \f \n \r \t \u0041 \u00e9 \u0000 \u001f \u005c \u0022 \ud83d\ude00 \uD800 \udc00 \uffff u { ] , : ' % & NaN`), " ", "\x7f")
	spaces  = []string{"", "", "", " ", "\n", "\t", "\r\n"}
	// The shell passes neither NUL nor \377.
	strays = append(strings.Split(`"\{}[],:.-+eE0u!?nix `, ""), "\n", "\x01", "\x0b", "\x0c", "\x1f", "\xc3", "\xa9", "\xc0\x80", "\xed\xa0\x80", "\ufeff", "\u00a0", "null", "1")
)

type randomText struct{ *rand.Rand }

func (r randomText) of(all []string) string { return all[r.IntN(len(all))] }

func (r randomText) several(separator string, item func() string) string {
	items := make([]string, r.IntN(4))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, separator)
}

func (r randomText) quoted() string {
	return `"` + r.several("", func() string { return r.of(letters) }) + `"`
}

func (r randomText) value(depth int) string {
	text := r.of(scalars)
	switch kind := r.IntN(2 + 3*min(depth, 1)); {
	case kind == 1:
		text = r.quoted()
	case kind == 2:
		text = "[" + r.several(",", func() string { return r.value(depth - 1) }) + r.of(spaces) + "]"
	case kind > 2:
		text = "{" + r.several(",", func() string { return r.of(spaces) + r.quoted() + r.of(spaces) + ":" + r.value(depth-1) }) + "}"
	}
	return r.of(spaces) + text + r.of(spaces)
}

// text returns JSON, half of the time with a byte or two changed.
func (r randomText) text() string {
	text := r.value(3)
	for range r.IntN(2) * (1 + r.IntN(2)) {
		at := r.IntN(len(text) + 1)
		text = text[:at] + r.of([]string{"", r.of(strays), r.of(strays)}) + text[min(at+r.IntN(2), len(text)):]
	}
	if r.IntN(10) == 0 { // The reader's first chunk then ends within it.
		text = strings.Repeat(" ", 33026-r.IntN(len(text)+1)) + text
	}
	return text
}

var stringOrWord = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// meaning returns the same for two texts if Go reads the same from them, and nothing for one that is not JSON.
func meaning(text string) string {
	text = stringOrWord.ReplaceAllStringFunc(text, func(word string) string {
		if number, ok := map[string]string{"NaN": " 4.04e404 ", "Infinity": " 1e999 ", "-Infinity": " -1e999 "}[word]; ok {
			return number
		}
		return word
	})
	if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
		return ""
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return nextMeaning(decoder)
}

func nextMeaning(decoder *json.Decoder) string {
	token, _ := decoder.Token() // The text is valid.
	switch token := token.(type) {
	case json.Number:
		if token == "4.04e404" {
			return "NaN"
		} else if whole, ok := new(big.Int).SetString(string(token), 10); ok {
			return whole.String()
		}
		number, _ := strconv.ParseFloat(string(token), 64)
		return fmt.Sprint("float ", number)
	case json.Delim:
		var keys, items []string
		for decoder.More() {
			key := strconv.Itoa(len(keys))
			if token == '{' {
				key = nextMeaning(decoder)
			}
			if i := slices.Index(keys, key); i >= 0 {
				items[i] = nextMeaning(decoder)
			} else {
				keys, items = append(keys, key), append(items, nextMeaning(decoder))
			}
		}
		end, _ := decoder.Token()
		return fmt.Sprint(token, keys, items, end)
	}
	return fmt.Sprintf("%#v", token)
}

func TestRandomJSONIsReadAsInGo(t *testing.T) {
	random := randomText{rand.New(rand.NewPCG(*seed, 0))}
	inputs, valid := make([]string, *texts), 0
	wanted := make([]string, len(inputs))
	for i := range inputs {
		inputs[i] = random.text()
		if wanted[i] = meaning(inputs[i]); wanted[i] != "" {
			valid++
		}
	}
	if valid < len(inputs)/4 || valid > len(inputs)*3/4 {
		t.Errorf("%d of %d texts are valid", valid, len(inputs))
	}
	eachAwk(t, func(t *testing.T, awk interpreter) {
		for i, got := range awk.answers(t, rewritten, inputs) {
			if meaning(got) != wanted[i] || wanted[i] == "" && !strings.HasPrefix(got, failed+"the text is not") {
				t.Errorf("%q\n got %s\nwant %s", strings.TrimLeft(inputs[i], " "), got, wanted[i])
			}
		}
	})
}
