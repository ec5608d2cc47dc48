package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"rolec": main}) }

// TestScripts runs the command as a user would. The wording of messages is held in golden/.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "resave": resave, "handshake": handshake, "makeca": makeCA, "mode": mode,
		},
	})
}

// exits STATUS PROGRAM ARG... runs a program that must fail with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	failure, failed := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !failed || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", failure, args[0])
	}
}

// resave crlf|bom|utf16 FILE... saves files as an editor on Windows might.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		var saved []byte
		switch text := ts.ReadFile(name); args[0] {
		case "crlf":
			for _, b := range []byte(text) {
				if b == '\n' {
					saved = append(saved, '\r')
				}
				saved = append(saved, b)
			}
		case "bom":
			saved = []byte("\ufeff" + text)
		case "utf16":
			for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
				saved = append(saved, byte(unit), byte(unit>>8))
			}
		default:
			ts.Fatalf("no form %q", args[0])
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), saved, 0o644))
	}
}
