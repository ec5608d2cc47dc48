package regex

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rolec/rolec/internal/testkit"
)

// The separators of the fields and records that tests and awk exchange.
const fieldEnd, recordEnd = "\x01", "\x02"

// awkRun evaluates an expression of the fields F[1], F[2]... for each record.
type awkRun func(files, expression string, records [][]string) ([]string, error)

func eachAwk(t *testing.T, test func(*testing.T, awkRun)) {
	for _, argv := range [][]string{{"mawk"}, {"gawk"}, {"busybox", "awk"}} {
		t.Run(argv[0], func(t *testing.T) {
			t.Parallel()
			path := testkit.Need(t, argv[0])
			test(t, func(files, expression string, records [][]string) ([]string, error) {
				program := `BEGIN { RS = ORS = "\002" } { split($0, F, "\001"); print (` + expression + ") }\n"
				for name := range strings.FieldsSeq("text " + files) {
					program += awkFile(t, name)
				}
				var input, problems strings.Builder
				for _, record := range records {
					input.WriteString(strings.Join(record, fieldEnd) + fieldEnd + recordEnd)
				}
				cmd := exec.Command(path, append(argv[1:], program)...)
				cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), "LC_ALL=C"), strings.NewReader(input.String()), &problems
				output, err := cmd.Output()
				if err != nil {
					return nil, fmt.Errorf("%w: %s", err, problems.String())
				}
				return strings.Split(string(output), recordEnd), nil
			})
		})
	}
}

func awkFile(t *testing.T, name string) string {
	text, err := Awk.ReadFile("awk/" + name + ".awk")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const (
	matcherFiles = "matcher replace words digits"
	substitution = `substitute(F[1] "", F[2] "", F[3] "")`
)

func program(t *testing.T, pattern string) string {
	portable, err := Prepare([]string{pattern}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return portable.Program().Parts[0]
}

func TestMatcherAgreesWithPython(t *testing.T) {
	var wants []answer
	var records, faulty [][]string
	for _, want := range answers(t) {
		if want.fault == "" {
			wants, records = append(wants, want), append(records, []string{program(t, want.pattern), want.replacement, want.text})
		} else if want.replacement != "" {
			faulty = append(faulty, []string{program(t, want.pattern), want.replacement})
		}
	}
	eachAwk(t, func(t *testing.T, run awkRun) {
		got, err := run(matcherFiles, substitution, records)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range wants {
			if got[i] != want.result {
				t.Errorf("%q gave %q, want %#v", records[i][0], got[i], want)
			}
		}
		for _, record := range faulty {
			if _, err := run(matcherFiles, substitution, [][]string{record}); !strings.Contains(fmt.Sprint(err), "the replacement") {
				t.Errorf("the replacement %q gave the error %v", record[1], err)
			}
		}
	})
}

// A long subject has pages, and is searched for where a match may begin. Each
// recorded text is put across the end of a page, and later in a line of its own.
func TestMatcherAgreesOnLongTexts(t *testing.T) {
	var wants []string
	var records [][]string
	cases := []answer{
		{pattern: `(?s)a(.*?)b`, replacement: `<\1>`, text: "b a"},
		{pattern: `(?sm)a(.+?)^b`, replacement: `<\1>`, text: "bb\nb a"},
		{pattern: `(?s)a(.*)b`, replacement: `<\1>`, text: "b a"},
		{pattern: `(?s)a(.*)(?:\b|c)`, replacement: `<\1>`, text: "b a"},
		{pattern: `(?m)^(.*)(end)`, replacement: `\2\1`, text: "\n" + strings.Repeat("é", 700) + "end\n"},
		{pattern: `.+end`, replacement: "-", text: "end\n" + strings.Repeat("é", 700) + "end\n"},
		{pattern: `(?s)a.*?c`, replacement: "-", text: "a"},
		{pattern: `(?m)^\s*(?:port|[\]^-]x)\b`, replacement: "-", text: "\n port\n^x\n-x\n]x\nports"},
	}
	for i, recorded := range answers(t) {
		if recorded.fault == "" && (i%23 == 0 || testkit.Thorough) && !mayBacktrackFar(recorded.pattern) {
			cases = append(cases, recorded)
		}
	}
	filler := strings.Repeat("%%%\n", 256)
	for i, answer := range cases {
		text := filler[:1024-i%11] + answer.text + filler + answer.text
		re, err := Compile(answer.pattern, 0)
		testkit.Succeed(t, err)
		want, err := re.Sub(text, answer.replacement, 0)
		testkit.Succeed(t, err)
		wants, records = append(wants, want), append(records, []string{program(t, answer.pattern), answer.replacement, text})
	}
	eachAwk(t, func(t *testing.T, run awkRun) {
		got, err := run(matcherFiles, substitution, records)
		testkit.Succeed(t, err)
		for i, want := range wants {
			if got[i] != want {
				t.Errorf("%q gave %q, want %q", records[i], got[i], want)
			}
		}
	})
}

// mayBacktrackFar is true of a pattern that has a repeat, and may match past the end of a line.
func mayBacktrackFar(pattern string) bool {
	return strings.ContainsAny(pattern, "*+{") && regexp.MustCompile(`\[\^|\\[WDsn]|\(\?\w*s`).MatchString(pattern)
}

func TestEREAgreesWithPython(t *testing.T) {
	var wants []answer
	var records [][]string
	for _, want := range answers(t) {
		if want.fault != "" || !utf8.ValidString(want.text) || strings.Contains(strings.TrimSuffix(want.text, "\n"), "\n") {
			continue
		}
		portable, _ := Prepare([]string{want.pattern}, 0)
		if ere, ok := portable.ERE(); ok {
			wants, records = append(wants, want), append(records, []string{ere, want.text})
		}
	}
	if len(records) < 300 {
		t.Fatalf("only %d cases have an ERE", len(records))
	}
	eachAwk(t, func(t *testing.T, run awkRun) {
		got, err := run("ere", `matchesEre(F[1] "", F[2] "")`, records)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range wants {
			if (got[i] == "1") != (want.result != want.text) {
				t.Errorf("%q gave %s, want %#v", records[i][0], got[i], want)
			}
		}
	})
}

func TestERESpelling(t *testing.T) {
	for pattern, want := range map[string]string{
		`^#?\s*Port `:      `^#?\s*Port `,
		`^(a|b-c)[ \t].*$`: `^(a|b-c)[\t ][^\n]*\n?$`,
		`\.x{2,3}`:         `\.xxx?`,
		`\d`:               "",
		`a^`:               "",
		`a(?=b)`:           "",
		`a{5000}`:          "",
	} {
		portable, _ := Prepare([]string{pattern}, 0)
		if got, ok := portable.ERE(); choose(ok, got, "") != want {
			t.Errorf("the ERE for %s is %q, %t; want %q", pattern, got, ok, want)
		}
	}
}

func TestMatcherFillsHoles(t *testing.T) {
	tests := []struct{ before, hole, after, text, want string }{
		{"^", "a.b c\\", `\s`, "a.b c\\ d", "-d"},
		{"^", "a.b", "", "axb", "axb"},
		{"x", "", "y", "xy", "-"},
		{"(?:", "é\n", ")+", "aé\né\nb", "a-b"},
		{"(?i)", "Host", "", "é hOST", "é -"},
		{"", "1", "", "01", "0-"},
	}
	var records [][]string
	for _, test := range tests {
		portable, err := Prepare([]string{test.before, test.after}, 0)
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, []string{strings.Join(portable.Program().Parts, Escape(test.hole)), "-", test.text})
	}
	caseless, _ := Prepare([]string{"", ""}, IgnoreCase)
	eachAwk(t, func(t *testing.T, run awkRun) {
		got, err := run(matcherFiles, substitution, records)
		if err != nil {
			t.Fatal(err)
		}
		for i, test := range tests {
			if got[i] != test.want {
				t.Errorf("got %q for %#v", got[i], test)
			}
		}
		_, err = run(matcherFiles, substitution, [][]string{{strings.Join(caseless.Program().Parts, "é"), "-", "É"}})
		if !strings.Contains(fmt.Sprint(err), "beyond ASCII") {
			t.Errorf("comparing é with É gave the error %v", err)
		}
	})
}

func TestMatcherBoundsItsWork(t *testing.T) {
	const limited = `(MaxRetries = 10000) && matchesProgram(F[1] "", F[2] "")`
	text := strings.Repeat("a", 2000)
	eachAwk(t, func(t *testing.T, run awkRun) {
		if got, err := run("matcher", limited, [][]string{{program(t, `(.*)b`), text}}); err != nil || got[0] != "0" {
			t.Errorf("a leading .* gave %q, %v", got, err)
		}
		if _, err := run("matcher", limited, [][]string{{program(t, `(a+)+b`), text}}); !strings.Contains(fmt.Sprint(err), ErrTooCostly.Error()) {
			t.Errorf("endless backtracking gave the error %v", err)
		}
	})
}

// The tables are fixed, so that a script does not change with Go's release. A
// later Unicode only adds to them.
func TestTablesAgreeWithUnicode(t *testing.T) {
	for name, in := range map[string]func(rune) bool{
		"digits": unicode.IsDigit,
		"words":  func(char rune) bool { return char == '_' || unicode.IsLetter(char) || unicode.IsNumber(char) },
	} {
		heading, table, _ := strings.Cut(awkFile(t, name), "\n")
		sameVersion, char := strings.Contains(heading, unicode.Version), rune(0)
		for i, run := range regexp.MustCompile(`\d+`).FindAllString(table, -1) {
			length, _ := strconv.Atoi(run)
			for range length {
				if inside := i%2 == 1; in(char) != inside && (inside || sameVersion) {
					t.Fatalf("%s is wrong about %U", name, char)
				}
				char++
			}
		}
	}
}
