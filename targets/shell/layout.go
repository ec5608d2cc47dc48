package shell

import (
	"strings"

	"github.com/rolec/rolec/targets/internal/node"
)

// The fixed texts of apply.sh, which are for the operator who opens it.

// applyGuide follows the line that names the host. The runtime's --help prints
// the lines of the flags, and the first empty line ends it.
const applyGuide = `#
# Usage: sh apply.sh [--check] [--diff] [--prune] [--play N] [--stage | --resume] [--attended] [--force] [--status]
#   --check   report what would change, and change nothing
#   --diff    show how each file changes
#   --prune   first remove the files that the playbook made and no longer has
#   --play N  run only that play
#   --stage   stop before the first restart
#   --resume  go on from where --stage or a reboot stopped
#   --attended  stop before a reboot, and leave it to the caller to go on with --resume
#   --force   apply a revision that skips a release, or a step of a rotation
#   --status  show the last run, and the handlers and tasks that are owed
# It exits with 0, with 1 for a failure, 2 for wrong usage, and 3 for a reboot, after which it goes on.
# It is safe to run again, also after a failure. Its state is in $ROLEC_STATE_DIR, or ` + node.StateDir + `.
#
# It has three parts: the plays, the settings, and the runtime that the plays call. In a play:
#   task NAME FILE:LINE ...   runs and reports a task; notify= makes handlers owed if it changes anything
#   call ACTION NAME=VALUE    runs a module; call_for does so for one item of a loop
#   calls, steps, verdict     are the next task's calls, one call's actions, and its changed_when and failed_when
#   pay HANDLER FUNCTION      runs a handler if it is owed; at the "final" flush, also by an earlier run
#   noting_change, keeping    put a call's change, or its result, in the journal for the work that depends on it
#   dependent, computing      run such work, with the values saved for changes that it has not yet answered
#   compute PROGRAM NAME=...  works out the expression in the comment above it, in awk; from_cell takes a loop's from its row
#   vs_*, vn_*, vb_*, vl_*    are strings, numbers, booleans (1 or empty), and lists or JSON; t1, t2 are temporary
#
# shellcheck disable=SC1007,SC1111,SC1112,SC2016,SC2034,SC2088,SC2119,SC2120,SC2154,SC2209,SC2317,SC2329,SC3043

`

const playsHeading = "# ---- The plays ----\n\n"

const settingsHeading = `
# ---- The settings ----

# A variable that the caller exported would pass this script's values to every program.
` + freeNames

// freeNames frees the names that a script may use. Its loop also meets the words
// of values, and the caller's locale may count "é" as a letter.
const freeNames = `set -f
for name in $(export -p); do
	case ${name%%=*} in
	"$name" | *_proxy | *[!abcdefghijklmnopqrstuvwxyz0123456789_]*) ;;
	[[:lower:]]*) unset -v "${name%%=*}" ;;
	esac
done`

// bootClearing also drops what tells a program that it is a service of systemd.
var bootClearing = strings.ReplaceAll(freeNames, "\t", "") + `
unset INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MEMORY_PRESSURE_WATCH MEMORY_PRESSURE_WRITE`

const runtimeHeading = `
# ---- The runtime ----
#
# These are the functions that the plays need. Nothing runs until the last line calls main.
# A function answers in $r, or fails with the reason in $message. Its options are its local variables.
#   changing   comes before each change: it counts it, notes it in the journal, and is false under --check
#   try        runs a program as the task's user, and keeps its output in $message
#   a debt     is a handler that is owed, kept in the journal until it has succeeded
#   $work      is this run's private folder; $NL is a line feed, and $US ends each item of a list
`
