package awk

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// interpreter is the command of one awk.
type interpreter []string

func eachAwk(t *testing.T, test func(*testing.T, interpreter)) {
	for _, argv := range []interpreter{{"mawk"}, {"gawk"}, {"busybox", "awk"}} {
		t.Run(argv[0], func(t *testing.T) {
			t.Parallel()
			testkit.Need(t, argv[0])
			test(t, argv)
		})
	}
}

func wholeLibrary() string { return Library(slices.Collect(maps.Keys(definedAt()))...) }

// failed starts the answer for an input that has raised an error.
const failed = "error: "

// answers returns what an expression makes of each input, which it finds in $0. The whole library is loaded.
func (argv interpreter) answers(t *testing.T, expression string, inputs []string) []string {
	t.Helper()
	program := wholeLibrary() + fmt.Sprintf(`
BEGIN { RS = "\377" }
{ Error = ""; Answer = %s; printf "%%s\377", (Error == "" ? Answer : %q Error) }
`, expression, failed)
	for _, name := range []string{"text", "matcher", "replace", "words", "digits"} {
		source, err := os.ReadFile("../../../internal/base/regex/awk/" + name + ".awk")
		if err != nil {
			t.Fatal(err)
		}
		program = string(source) + program
	}
	path := filepath.Join(t.TempDir(), "program.awk")
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	cmd := exec.Command(argv[0], slices.Concat(argv[1:], []string{"-f", path})...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), "LC_ALL=C"), strings.NewReader(strings.Join(inputs, "\xff")+"\xff"), &complaints
	out, err := cmd.Output()
	answers := strings.Split(string(out), "\xff")
	if err != nil || complaints.Len() > 0 || len(answers) != len(inputs)+1 {
		t.Fatalf("%d of %d answers: %v\n%s", len(answers)-1, len(inputs), err, &complaints)
	}
	return answers[:len(inputs)]
}

// expect checks the answer for each key of a table.
func (argv interpreter) expect(t *testing.T, expression string, table map[string]string) {
	t.Helper()
	inputs := slices.Sorted(maps.Keys(table))
	for i, got := range argv.answers(t, expression, inputs) {
		if want := table[inputs[i]]; got != want {
			t.Errorf("%.80q\n got %.200q\nwant %.200q", inputs[i], got, want)
		}
	}
}

// exists reports whether an operator has a signature.
func exists(op ir.Op) (found bool) {
	defer func() { _ = recover() }()
	return op.String() != ""
}

func TestEveryOperatorHasAForm(t *testing.T) {
	op := ir.Op(0)
	for ; exists(op); op++ {
		_, isDefined := definedAt()[functions[op]]
		isSpecial := op == ir.OpData || op == ir.OpList || op == ir.OpChecking || !Has(&ir.Apply{Op: op})
		if !isDefined && !isSpecial && formats[op] == "" && separators[op] == "" {
			t.Errorf("operator %d, %s, has no form", op, op)
		}
		for _, call := range regexp.MustCompile(`(\w+)\(`).FindAllStringSubmatch(formats[op], -1) {
			if _, ok := definedAt()[call[1]]; !ok {
				t.Errorf("%s calls %s, which the library lacks", op, call[1])
			}
		}
	}
	if op <= ir.OpWithout {
		t.Errorf("only %d operators have a signature", op)
	}
}

func TestTheLinkerSeesAllOfTheLibrary(t *testing.T) {
	files, _ := fs.Glob(libraryFiles, "library/*.awk")
	for _, file := range files {
		text, _ := libraryFiles.ReadFile(file)
		for line := range strings.Lines(definitionSyntax.ReplaceAllString(string(text), "")) {
			if line != "\n" && !strings.HasPrefix(line, "#") {
				t.Errorf("%s: %q is in no definition", file, line)
			}
		}
	}
}

func TestTheWholeLibraryLoads(t *testing.T) {
	eachAwk(t, func(t *testing.T, awk interpreter) {
		awk.expect(t, "toText(fromJSON($0))", map[string]string{`[1, "a", null]`: "[1, 'a', None]"})
	})
}

// The node knows only part of Unicode, and must fail on the rest.
func TestLettersAreRightOrRefused(t *testing.T) {
	const mustKnow = "éÿßŁőșЯїΩάếשمहก日あ한€→☃😀"
	letters := strings.Split(mustKnow, "")
	for r := rune(0x80); r < 0x20000; r += 1 + r/0x3100*12 {
		if !unicode.Is(unicode.Cs, r) {
			letters = append(letters, string(r))
		}
	}
	lower, upper := cases.Lower(language.Und), cases.Upper(language.Und)
	wanted := map[string][]string{}
	for _, letter := range letters {
		r, repr := []rune(letter)[0], letter
		if !unicode.IsPrint(r) && r < 0x100 {
			repr = fmt.Sprintf(`\x%02x`, r)
		} else if !unicode.IsPrint(r) {
			repr = fmt.Sprintf(`\u%04x`, r)
		}
		for expression, want := range map[string]string{"changeCase($0, 0)": lower.String(letter), "changeCase($0, 1)": upper.String(letter), "textRepr($0)": "'" + repr + "'"} {
			wanted[expression] = append(wanted[expression], want)
		}
	}
	awk := interpreter{testkit.Need(t, "mawk")}
	for expression, want := range wanted {
		for i, got := range awk.answers(t, expression, letters) {
			if got != want[i] && (strings.Contains(mustKnow, letters[i]) || !strings.HasPrefix(got, failed+"the node cannot")) {
				t.Errorf("%s of %+q is %+q, want %+q", expression, letters[i], got, want[i])
			}
		}
	}
}

func TestLongTextsAreCutWithoutHarm(t *testing.T) {
	text := strings.Repeat("é, 日本😀,", 900) + strings.Repeat("a", 5000) + ", , É"
	eachAwk(t, func(t *testing.T, awk interpreter) {
		for expression, want := range map[string]string{
			"textLength($0)":          fmt.Sprint(len([]rune(text))),
			`replaced($0, ", ", "-")`: strings.ReplaceAll(text, ", ", "-"),
			`replaced($0, "aaa", "")`: strings.ReplaceAll(text, "aaa", ""),
			"changeCase($0, 1)":       strings.ToUpper(text),
		} {
			awk.expect(t, expression, map[string]string{text: want})
		}
		awk.expect(t, "checkUTF8($0)", map[string]string{text: "", text + "\xc3" + text: failed + "the text is not UTF-8", "\xc3é\xa9": failed + "the text is not UTF-8"})
	})
}

// The compiler's integers end at 64 bits, so these answers are Python's.
func TestLongIntegers(t *testing.T) {
	eachAwk(t, func(t *testing.T, awk interpreter) {
		awk.expect(t, `toText(operated($2, "i" $1, "i" $3))`, map[string]string{
			"99999999999999999999 + 1":                      "100000000000000000000",
			"1 - 100000000000000000000":                     "-99999999999999999999",
			"-123456789012345678901 * 98765432109876543210": "-12193263113702179522473403443222511812210",
			"-123456789012345678901 // 97":                  "-1272750402189130711",
			"123456789012345678901 % -98765432109876543":    "-1124999999849",
			"3 ** 0":                            "1",
			"7 ** 40":                           "6366805760909027985741435139224001",
			"9007199254740993 / 3":              "3002399751580331.0",
			"-1700000000123456789 / 1000000000": "-1700000000.1234567",
			"1 / 123456789012345678901":         "8.1000000729e-21",
		})
	})
}
