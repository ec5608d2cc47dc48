package wording

import (
	"encoding/json"
	"strings"
)

// JSON returns a document of strings, numbers, lists and records, indented and with a final line end.
func JSON[T any](document T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		panic(err) // Such types always encode.
	}
	return out.String()
}
