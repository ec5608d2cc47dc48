package rollout

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// board has all that hosts have published in this rollout. It is never written down: the next rollout starts from the top.
type board struct {
	mutex sync.Mutex
	// notes are in the order of their positions. A host may be ahead of a reader, who must not see its later values.
	notes map[subject][]note
}

// subject is a host's variable.
type subject struct {
	host *host
	name string
}

type note struct {
	at    position
	value string
}

func (b *board) publish(of subject, at position, value string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.notes[of] = append(b.notes[of], note{at, value})
}

// latest returns the last note from before a position.
func (b *board) latest(of subject, before position) (note, bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, n := range slices.Backward(b.notes[of]) {
		if n.at.before(before) {
			return n, true
		}
	}
	return note{}, false
}

// asJSON returns a script's Data on one line, or false if it is not one whole value. That is JSON,
// with more kinds of keys and numbers, unless the script holds it as a list of strings.
func asJSON(data string) (string, bool) {
	const itemEnd = "\x1f"
	if data == "" {
		return "[]", true
	} else if items, isList := strings.CutSuffix(data, itemEnd); isList {
		return jsonText(strings.Split(items, itemEnd)), true
	}
	return strings.ReplaceAll(data, "\n", " "), isOneValue(data)
}

func jsonText[T string | []string](value T) string {
	text, _ := json.Marshal(value) // Strings cannot fail.
	return string(text)
}

// isOneValue keeps a host's value from reaching out of its place among those of others.
func isOneValue(text string) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			return false
		}
	}
	return depth == 0 && !inString
}
