package packed

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestATextComesBackWhole(t *testing.T) {
	for _, text := range []string{"", "\n", "a", "a\n\nb\x00\xff\r\n", numbered(1000), numbered(1000) + "no end"} {
		if packed := Of([]byte(text)); string(packed.Bytes()) != text || packed.Len() != len(text) {
			t.Errorf("%q came back as %q, of length %d", text, packed.Bytes(), packed.Len())
		}
	}
}

func TestTextsShareAllButTheirDifferences(t *testing.T) {
	text := numbered(1000)
	first, second := Of([]byte(text)), Of([]byte("a new line\n"+strings.Replace(text, "line 500\n", "", 1)))
	own := 0
	for _, piece := range second.pieces {
		if !slices.Contains(first.pieces, piece) {
			own += len(piece.Value())
		}
	}
	if own == 0 || own > len(text)/20 {
		t.Errorf("two changed lines take %d bytes of %d", own, len(text))
	}
}

func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintln(&text, "line", i)
	}
	return text.String()
}
