package cli

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/creack/pty"
)

// stream returns a new stream of a kind, and what ends it and gives all that was written to it.
func stream(t *testing.T, kind string) (*os.File, func() string) {
	open := map[string]func() (*os.File, *os.File, error){"terminal": pty.Open, "pipe": os.Pipe}[kind]
	reader, writer, err := open()
	if err != nil {
		t.Fatal(err)
	}
	text := make(chan string)
	go func() {
		defer reader.Close()
		all, _ := io.ReadAll(reader) // A terminal ends with an error.
		text <- strings.ReplaceAll(string(all), "\r\n", "\n")
	}()
	return writer, func() string {
		writer.Close()
		return <-text
	}
}

func TestColour(t *testing.T) {
	t.Chdir(t.TempDir())
	playbook := func(task string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("- hosts: all\n  tasks: [" + task + "]\n")}
	}
	if err := os.CopyFS(".", fstest.MapFS{
		"old/site.yml": playbook("copy: {content: old, dest: /etc/motd}"),
		"new/site.yml": playbook("copy: {content: new, dest: /etc/motd}"),
		"bad/site.yml": playbook("absent: {}"),
	}); err != nil {
		t.Fatal(err)
	}
	printed(t, "build", "-C", "old", "-i", "a,", "--redact", "--target", "shell", "-o", "../new/out")

	colour := regexp.MustCompile(`\x1b\[[\d;]*m`)
	for _, command := range []struct {
		line           string
		stdout, stderr bool // These have colour where they may.
	}{
		{"diff old new -i a,", true, false},
		{"diff old new -i a, --format markdown", false, false},
		{"diff old bad -i a,", false, true},
		{"build -C new -i a, --redact --verify --target shell", true, true},
		{"check -C bad -i a,", false, true},
		{"check -C bad -i a, --format json", false, false},
		{"biuld", false, true},
	} {
		var plainOut, plainErr strings.Builder
		Run(strings.Fields(command.line), &plainOut, &plainErr)
		for _, setting := range []struct {
			stdout, stderr, term, noColour string
			allows                         bool
		}{
			{"terminal", "terminal", "xterm", "", true},
			{"terminal", "pipe", "xterm", "", true},
			{"pipe", "terminal", "xterm", "", true},
			{"terminal", "terminal", "xterm", "1", false},
			{"terminal", "terminal", "dumb", "", false},
			{"terminal", "terminal", "", "", false},
		} {
			t.Setenv("TERM", setting.term)
			t.Setenv("NO_COLOR", setting.noColour)
			stdout, endOut := stream(t, setting.stdout)
			stderr, endErr := stream(t, setting.stderr)
			Run(strings.Fields(command.line), stdout, stderr)
			expect := func(got, plain string, coloured bool) {
				if colour.MatchString(got) != coloured || colour.ReplaceAllString(got, "") != plain {
					t.Errorf("rolec %s with %+v printed %q, want %q with colour %v", command.line, setting, got, plain, coloured)
				}
			}
			expect(endOut(), plainOut.String(), command.stdout && setting.allows && setting.stdout == "terminal")
			expect(endErr(), plainErr.String(), command.stderr && setting.allows && setting.stderr == "terminal")
		}
	}
}

func TestNotEveryDeviceIsATerminal(t *testing.T) {
	t.Setenv("TERM", "xterm")
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	if isTerminal(null) {
		t.Errorf("%s passes for a terminal", os.DevNull)
	}
}
