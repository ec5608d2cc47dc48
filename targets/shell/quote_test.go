package shell

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// FuzzQuote lets the real shells judge that a word is the text it was made from,
// alone and where it is joined to others.
func FuzzQuote(f *testing.F) {
	var everyByte []byte
	for b := range 255 {
		everyByte = append(everyByte, byte(b+1))
	}
	for _, seed := range []string{"", "a=b", "~", "'", `\`, "$(exit 1) `x` ${y}", "{a,b}", "*", "#", "a\r\n\n", "!x", "é\x81\\\x01", string(everyByte)} {
		f.Add(seed)
	}
	shells := [][]string{{testkit.Need(f, "dash")}, {testkit.Need(f, "bash")}, {testkit.Need(f, "busybox"), "sh"}}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\x00", "")
		w := string(quote(text))
		for _, argv := range shells {
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Dir = t.TempDir()
			cmd.Stdin = strings.NewReader(`f() { local v= "$2"; printf '%s|' "$#" "$1" "$v" "$x"; }; x=` + w + "; f " + w + " v=" + w + w + "\n")
			got, err := cmd.CombinedOutput()
			if want := "2|" + text + "|" + text + text + "|" + text + "|"; err != nil || string(got) != want {
				t.Errorf("%s: got %q (%v), want %q", argv[0], got, err, want)
			}
		}
	})
}
