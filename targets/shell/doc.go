// Package shell compiles a program to a script for dash, bash and BusyBox sh:
// POSIX, with "local". A script is the runtime functions that it uses, a
// function for each play, and a last line that starts the run, so that a script
// cut short does nothing.
//
// # Adding an action
//
// One Go file registers an emitter, which turns the step into one call:
//
//	func init() {
//		action(func(e *emitter, d *ir.Directory) {
//			e.call("directory", e.option("path", d.Path), e.option("mode", d.Mode), flag("recurse", d.Recurse))
//		})
//	}
//
// call.go has all that an emitter needs. One file in runtime/ has the function:
//
//	# directory path= [mode=] [recurse=1]
//	directory() {
//		local path= mode= recurse= "$@"
//		[ ! -d "$path" ] || return 0
//		changing || return 0
//		try mkdir -- "$path" || return
//		[ -z "$recurse" ] || descend "$path" #if directory.recurse
//	}
//
// An expression is added in the same way, with [expression], and an operator to
// package awk. compute.go says which operators the shell does by itself.
//
// # The runtime's conventions
//
// A function runs in the script's own shell, with LC_ALL=C, "set -f" (no
// globbing) and no "set -e". It returns 0, or another status with the reason in
// $message. It never exits, and declares its variables local, where they must
// not hide those that runtime/task.sh lists. It hands back text in $r, which
// costs no fork and keeps final line ends.
//
//	changing || return 0   before the first change: counts the change, puts it in
//	                       the journal, and is false in check mode
//	[ "$check" ]           check mode; set skipped=1 if it keeps the action from running
//	fail MESSAGE           sets $message and is false: `test || fail "why" || return`
//	detail=TEXT            is printed after $message, and is no part of Call.Message
//	raise MESSAGE          fail, in an expression: failed_when and retries do not apply
//	try PROGRAM ARG...     runs a program under Call.User and Call.Env, leaving all that
//	                       it printed in $message
//	launch PROGRAM ARG...  the same by exec, so only in (...), $(...) or a pipeline. It is
//	                       how to write as Call.User, who is $become_user if not empty
//	scratch                $r is a new path in a private folder that goes when the run ends
//	read_text PATH         $r is the file's content; fails if that has a NUL
//	print_content          prints what emitter.content passed: declare content= and encoded=
//	store NAME VALUE       sets the variable that emitter.into passed, if there is one
//	say TEXT               shows text under the task's line, unless the task is sensitive or it may quote a secret
//	show_diff LABEL OLD NEW   under --diff, compares two files; a missing one is empty
//	record_file PATH created|replaced   after writing a whole file
//	reload_systemd [force] pays the debt of Task.ReloadsSystemd, if it is owed
//	spread LIST COMMAND... runs the command with the list's items as further arguments
//	push TEXT              adds an item to the list in $r
//
// A Bool is 1 or empty, and an Int is decimal. A List is its items, each followed
// by $US, and Data is JSON. $NL is a line feed.
//
// What outlives a run is in runtime/journal.sh, and package journal works out what that must be.
//
// A task that finds all in order should start no program. survey.go says which
// actions can be answered from one look at many paths, and for how long.
//
// # What a script includes
//
// The top level of a runtime file holds only functions and assignments. A
// function is included if included code has its name as an unquoted word, and a
// variable if included code expands it. runtime/NAME.awk is the variable
// $NAME_awk, and likewise NAME.py. The boot script has no comments or indentation, and shorten.go
// gives short names to what only its runtime mentions.
//
// A line that ends in "#if FEATURE", or the lines between "#if FEATURE" and
// "#end", are left out unless the script has that feature; "#if !FEATURE" is the
// reverse, and "#if A B" needs either. The features are:
//
//	apply       this is apply.sh and not the boot script
//	check       check mode can be on: in apply.sh, or for a task that asks for it
//	FUNCTION    the script includes that function, such as "become"
//	FUNCTION.OPTION   some call passes that option
//
// and whatever an emitter enables, by a literal name. Any other name fails marks_test.go.
//
// # Testing
//
// harness_test.go runs hand-built steps under each shell:
//
//	eachNode(t, func(t *testing.T, n *testNode) {
//		step := &ir.Directory{Path: n.text("etc")}
//		n.apply(task(step)).want("ok=1 changed=1 failed=0")
//		n.apply(task(step)).want("ok=1 changed=0 failed=0")
//	})
package shell
