package cli

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"
)

func newRoot() *cobra.Command { return (&app{stdout: io.Discard, stderr: io.Discard}).rootCommand() }

// eachCommand runs test for a command and for all below it.
func eachCommand(t *testing.T, command *cobra.Command, test func(*testing.T, *cobra.Command)) {
	t.Run(command.CommandPath(), func(t *testing.T) { test(t, command) })
	for _, sub := range command.Commands() {
		eachCommand(t, sub, test)
	}
}

// printed returns the standard output of a command line that must succeed.
func printed(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := Run(args, &stdout, &stderr); status != exitDone {
		t.Fatalf("rolec %s: exit status %d\n%s", strings.Join(args, " "), status, &stderr)
	}
	return stdout.String()
}

func TestEveryHelpHasAnExampleAndFits(t *testing.T) {
	eachCommand(t, newRoot(), func(t *testing.T, command *cobra.Command) {
		path := strings.Fields(command.CommandPath())[1:]
		text := printed(t, append(path, "--help")...)
		if command.Example == "" || !strings.Contains(text, "Examples:\n"+command.Example+"\n") {
			t.Errorf("there is no example:\n%s", text)
		}
		for line := range strings.SplitSeq(text, "\n") {
			if len(line) > helpWidth || strings.Contains(line, "true|false") || strings.Contains(line, "`") {
				t.Errorf("this line is too long or has markup: %s", line)
			}
		}
		if topic := printed(t, append([]string{"help"}, path...)...); topic != text {
			t.Errorf("rolec help prints another text:\n%s", topic)
		}
	})
}

func TestExamplesParse(t *testing.T) {
	eachCommand(t, newRoot(), func(t *testing.T, command *cobra.Command) {
		shown := false
		for _, args := range rolecCalls(t, command.Example) {
			called, err := parseCall(args)
			if err != nil {
				t.Errorf("rolec %s: %v", strings.Join(args, " "), err)
			}
			shown = shown || strings.HasPrefix(called.CommandPath(), command.CommandPath())
		}
		if !shown {
			t.Errorf("no example runs this command:\n%s", command.Example)
		}
	})
}

// rolecCalls returns the arguments of each rolec command in a piece of shell.
func rolecCalls(t *testing.T, script string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "example")
	if err != nil {
		t.Fatal(err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 && call.Args[0].Lit() == "rolec" {
			var args []string
			for _, word := range call.Args[1:] {
				args = append(args, strings.Trim(script[word.Pos().Offset():word.End().Offset()], `'"`))
			}
			calls = append(calls, args)
		}
		return true
	})
	return calls
}

// parseCall does all that comes before running a command.
func parseCall(args []string) (*cobra.Command, error) {
	command, rest, err := newRoot().Find(args)
	if err != nil {
		return command, err
	} else if err := command.ParseFlags(rest); err != nil {
		return command, err
	} else if err := command.ValidateFlagGroups(); err != nil {
		return command, err
	}
	return command, command.ValidateArgs(command.Flags().Args())
}

func TestUnknownTopicOrShellIsWrongUsage(t *testing.T) {
	for _, line := range []string{"help biuld", "help secrets absent", "completion tcsh"} {
		var stdout strings.Builder
		if status := Run(strings.Fields(line), &stdout, io.Discard); status != exitUsage || stdout.Len() > 0 {
			t.Errorf("rolec %s: exit status %d, with the output %q", line, status, &stdout)
		}
	}
}

func TestCompletion(t *testing.T) {
	// The last line of an answer tells the shell which paths to add.
	const anyFile, noFile, byExtension, folders = ":0", ":4", ":8", ":16"
	for _, test := range []struct{ line, offers, omits, paths string }{
		{"", "build secrets help", "__complete", noFile},
		{"build ", "yml", "", byExtension},
		{"build --target ", "shell ignition nocloud", "", noFile},
		{"build --target shell,", "shell,ignition", "shell,shell", noFile},
		{"build -i ", "", "", anyFile},
		{"build -l ", "", "", noFile},
		{"build -o ", "", "", folders},
		{"build -C ", "", "", folders},
		{"check --platform ", "flatcar debian-13", "", noFile},
		{"check --format ", "json github", "mermaid", noFile},
		{"plan --format ", "mermaid", "github", noFile},
		{"prepare ", "yml", "", byExtension},
		{"prepare --update=", "public all task", "look", noFile},
		{"init ", "", "", folders},
		{"init --example ", "etcd kubernetes", "", noFile},
		{"roles show ", "etcd containerd", "", noFile},
		{"roles eject etcd ", "containerd", "", noFile},
		{"secrets ", "renew list", "yml", noFile},
		{"help secrets ", "renew", "build", noFile},
	} {
		var offers []string
		for line := range strings.Lines(printed(t, append([]string{"__completeNoDesc"}, strings.Split(test.line, " ")...)...)) {
			offers = append(offers, strings.TrimSpace(line))
		}
		lacks := slices.ContainsFunc(strings.Fields(test.offers), func(want string) bool { return !slices.Contains(offers, want) })
		if lacks || slices.Contains(offers, test.omits) || offers[len(offers)-1] != test.paths {
			t.Errorf("got %q, want %+v", offers, test)
		}
	}
}
