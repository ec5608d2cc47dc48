package journal_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of TestInterruptedRuns' first play")
	plays     = flag.Uint64("plays", 1, "how many plays TestInterruptedRuns makes for each shell")
)

// In these templates, S is the number of a task that changes something, and D that of one that
// depends on it. A line of the log that starts with "item" is a step of its own within its task.
var (
	sources = []string{
		`{copy: {dest: made/S, content: x}, register: rS NOTIFY}`,
		`{copy: {dest: ‹made/S¦kept›, content: x}, register: rS NOTIFY}`,
		`{copy: {dest: made/S, content: x}, register: rS, when: not beforeS.stat.exists NOTIFY}`,
		`{shell: sh mark once-S && echo token-S && touch made/S, args: {creates: made/S}, register: rS NOTIFY}`,
	}
	loopSources = []string{
		`{copy: {dest: "{{ item }}", content: x}, loop: [made/Sa, kept, made/Sb], register: rS NOTIFY}`,
		`{copy: {dest: "{{ item }}", content: x}, loop: "{{ ['kept', 'made/Sa', 'made/Sb'] + nothing.stdout_lines }}", register: rS NOTIFY}`,
		`{file: {path: "old/S/{{ item }}", state: absent}, loop: "{{ oldS.stdout_lines }}", register: rS NOTIFY}`,
	}
	dependents = []string{
		`{command: sh mark D, when: ‹rS is changed¦rS.changed or rT.changed¦rS.changed and not beforeS.stat.exists›}`,
		`{command: "sh mark D {{ rS.stdout | default('') }}", when: rS is changed}`,
		`{command: sh mark D, when: rS is changed, notify: shared, changed_when: ‹true¦false›}`,
		`{command: "sh mark item-D {{ item }}", loop: ‹[1, 2]¦"{{ [1, 2] | map('string') | list + nothing.stdout_lines }}"›, when: rS is changed}`,
		`{set_fact: {needD: ‹"{{ rS is changed }}"}¦true}, when: rS is changed›}
- {command: sh mark D-1, when: needD | default(false)}
- {command: sh mark D-2, when: needD | default(false)}`,
		`{shell: sh mark D-1 && echo value-D, register: dD, when: rS is changed}
- {command: "sh mark D-2 {{ dD.stdout }}", when: ‹rS¦dD› is changed}`,
		`{shell: echo failing-D >>../log; exit 3, register: dD, ignore_errors: true, when: rS is changed}
- {command: "sh mark D-2 {{ dD.rc }}", when: dD is failed}`,
		`{include_tasks: two.yml, vars: {which: D}, when: rS is changed}`,
		`{include_tasks: two.yml, vars: {which: "D-{{ item }}"}, loop: "{{ ['a'] + nothing.stdout_lines }}", when: rS is changed}`,
		`when: rS is changed
  block: [{command: sh mark D-1}, {command: sh mark D-2}]
  ‹always: [{command: sh mark cleanup-D}]¦rescue: [{command: sh mark cleanup-D}, {fail: {msg: again}}]›`,
	}
	loopDependents = []string{
		`{command: "sh mark ITEMD {{ item.item }}", loop: "{{ rS.results }}", when: item is changed}`,
		`{command: "sh mark D {{ rS.results | map(attribute='item') | sort | join(',') }}", when: rS is changed}`,
		`{command: "sh mark D {{ item }}", loop: "{{ rS.results | select('changed') | map(attribute='item') | list }}"}`,
	}
	handlers = `
handlers:
- {name: shared, command: sh mark shared-P}`
	included = map[string]string{
		"two.yml":  `[{command: "sh mark {{ which }}-1"}, {command: "sh mark {{ which }}-2"}]`,
		"pair.yml": `[{file: {path: "old/{{ which }}/{{ item }}", state: absent}, register: gone}, {command: "sh mark pair-{{ which }} {{ item }}", when: gone is changed}]`,
	}
)

// randomPlays returns one or two plays, each of which ends with the handlers that it has made up.
func randomPlays(random *rand.Rand) (playbook string, count int) {
	var made, loops []string
	knownLoop := map[string]bool{}
	count = 1 + random.IntN(2)
	for number := range count {
		tasks, own := "", ""
		add := func(to *string, template, source, dependent string) {
			other := made[random.IntN(len(made))]
			item := map[bool]string{true: "item-"}[knownLoop[source]]
			*to += "\n- " + strings.NewReplacer("ITEM", item, "S", source, "T", other, "D", dependent).Replace(template)
		}
		depend := func(to *string, source, name, prefix string) {
			templates := dependents
			if slices.Contains(loops, source) {
				templates = slices.Concat(dependents[:1], loopDependents, loopDependents)
			} else if prefix != "" {
				templates = dependents[:2]
			}
			template := testkit.Expand(random, templates...)
			if prefix != "" { // Which of two changes notify a handler is no matter for this test.
				template = strings.Replace(template, " or rT.changed", "", 1)
			}
			add(to, strings.Replace(template, "{", "{"+prefix, 1), source, name)
		}
		if number == 0 {
			tasks = "\n- {command: 'true', register: nothing, changed_when: false}"
		}
		for step := range 4 / count {
			id := strconv.Itoa(number*10 + step + 1)
			switch choice := random.IntN(10); {
			case len(made) == 0 || choice < 3:
				made = append(made, id)
				template := testkit.Expand(random, slices.Concat(sources, loopSources)...)
				if strings.Contains(template, "loop:") {
					loops, knownLoop[id] = append(loops, id), strings.Contains(template, "loop: [")
				}
				add(&tasks, `{stat: {path: made/S}, register: beforeS}`, id, "")
				if strings.Contains(template, "oldS") {
					add(&tasks, `{command: ls old/S, register: oldS, changed_when: false}`, id, "")
				}
				notify := testkit.Expand(random, "‹¦, notify: shared¦, notify: own"+id+"¦, notify: [own"+id+", shared]›")
				add(&tasks, strings.Replace(template, " NOTIFY", notify, 1), id, "")
				if strings.Contains(notify, "own") {
					depend(&own, id, "own"+id, "name: own"+id+", ")
				}
			case choice == 3:
				tasks += "\n- meta: flush_handlers"
			case choice == 4:
				add(&tasks, "{command: ls old/S, register: oldS, changed_when: false}\n"+`- {include_tasks: pair.yml, vars: {which: S}, loop: "{{ oldS.stdout_lines }}"}`, id, "")
			default:
				depend(&tasks, made[random.IntN(len(made))], "d"+id, "")
			}
		}
		playbook += play(tasks + strings.Replace(handlers, "P", strconv.Itoa(number), 1) + own)
	}
	return playbook, count
}

// way is how a playbook is run to its end.
type way struct {
	name string
	// first and again run it from the start, and from where an interruption left it.
	first, again func(*node) (output string, ok bool)
}

func randomWay(t *testing.T, random *rand.Rand, playbook string, count int) way {
	files := map[string]string{"site.yml": playbook}
	for name, content := range included {
		files[name] = content
	}
	program := compile(t, files, compiler.Options{})
	script, bootScript := withTicks(scriptOf(t, shell.Apply, program)), withTicks(scriptOf(t, shell.Boot, program))
	inTurn := func(runs ...[]string) func(*node) (string, bool) {
		return func(n *node) (all string, ok bool) {
			for _, flags := range runs {
				output, ok := n.run(script, flags...)
				if all += output; !ok {
					return all, false
				}
			}
			return all, true
		}
	}
	boot := func(n *node) (string, bool) {
		if n.has("state/booted") { // As its unit does.
			return n.run(script, "--play", "9")
		}
		return n.run(bootScript)
	}
	var byPlay, staged [][]string
	for play := range count {
		number := strconv.Itoa(play + 1)
		byPlay = append(byPlay, []string{"--play", number})
		staged = append(staged, []string{"--stage", "--play", number}, []string{"--resume", "--play", number})
	}
	ways := []way{
		{"apply.sh", inTurn(nil), inTurn(nil)},
		{"a boot", boot, boot},
		{"a boot, and then apply.sh", boot, inTurn(nil)},
		{"a play at a time", inTurn(byPlay...), inTurn(byPlay...)},
		{"staged", inTurn(staged...), inTurn(staged...)},
	}
	return ways[random.IntN(len(ways))]
}

func preparedNode(t *testing.T, shell testkit.Shell) *node {
	n := newNode(t, shell)
	n.write("kept", "x")
	n.write("made/.keep", "")
	for _, id := range []string{"1", "2", "3", "4", "11", "12"} {
		n.write("old/"+id+"/a", "")
		n.write("old/"+id+"/b", "")
	}
	return n
}

// interrupt runs a playbook until it is killed or fails at a point, and reports whether it has that point.
func (n *node) interrupt(run func(*node) (string, bool), how string, point int) bool {
	testkit.Write(n.t, n.path("interrupt"), fmt.Sprintln(how, point))
	output, ok := run(n)
	left, _ := strconv.Atoi(strings.Fields(testkit.Read(n.t, n.path("interrupt")) + " 0 0")[1])
	testkit.Succeed(n.t, os.Remove(n.path("interrupt")))
	if !ok && left > 0 {
		n.t.Fatalf("the run failed by itself:\n%s", output)
	}
	return left <= 0
}

// effects counts the lines of a log, and the times that each may be repeated because it was in flight.
func effects(log []string) (counts, excused map[string]int) {
	counts, excused = map[string]int{}, map[string]int{}
	var inTask, inCall []string
	failed := false
	for _, line := range log {
		switch line {
		case "!task":
			inTask, inCall, failed = nil, nil, false
		case "!call", "!call_for":
			inCall = nil
		case "!kill", "!fail":
			failed = true
			for _, begun := range inTask {
				if !strings.HasPrefix(begun, "item-") || slices.Contains(inCall, begun) {
					excused[begun]++
				}
			}
		default:
			counts[line]++
			inTask, inCall = append(inTask, line), append(inCall, line)
			if failed && !strings.HasPrefix(line, "item-") { // A loop goes on after an item has failed.
				excused[line]++
			}
		}
	}
	return counts, excused
}

// faults says how an interrupted run's log differs from an undisturbed one's.
func faults(undisturbed, log []string) (found []string) {
	want, _ := effects(undisturbed)
	got, excused := effects(log)
	for line := range want {
		if got[line] == 0 {
			found = append(found, "missing: "+line)
		}
	}
	for line, count := range got {
		// What cleans up after a failure in a block does so each time, and what has failed is tried again.
		mayRepeat := strings.HasPrefix(line, "cleanup-") && slices.Contains(log, "!fail") || strings.HasPrefix(line, "failing-")
		if count > want[line]+excused[line] && !mayRepeat {
			found = append(found, "too often: "+line)
		}
	}
	return found
}

// lostOutput reports whether a run has rightly refused to go on without the output of a command that was in flight.
func lostOutput(output string, log []string) bool {
	_, excused := effects(log)
	lost := regexp.MustCompile(`r(\d+)_stdout is lost`).FindStringSubmatch(output)
	return lost != nil && excused["once-"+lost[1]] > 0
}

// pointStep is the distance between the points of interruption that are tried. "make test" takes a sample.
func pointStep() int {
	if testkit.Thorough || *plays > 1 {
		return 1
	}
	return 5
}

// It interrupts random plays at every point, and half of the time the next run too.
func TestInterruptedRuns(t *testing.T) {
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		for i := range *plays {
			seed := *firstSeed + 3*i + map[string]uint64{"bash": 1, "busybox": 2}[shell.Name]
			t.Run(fmt.Sprint(seed), func(t *testing.T) { interruptEverywhere(t, shell, rand.New(rand.NewPCG(seed, 0))) })
		}
	})
}

func interruptEverywhere(t *testing.T, shell testkit.Shell, random *rand.Rand) {
	playbook, count := randomPlays(random)
	way := randomWay(t, random, playbook, count)
	undisturbed := preparedNode(t, shell)
	if output, ok := way.first(undisturbed); !ok {
		t.Fatalf("%s fails:\n%s\n%s", way.name, output, playbook)
	}
	for _, how := range []string{"kill", "fail"} {
		for point := 1; ; point += pointStep() {
			n := preparedNode(t, shell)
			if !n.interrupt(way.first, how, point) {
				t.Logf("%s: fewer than %d points to %s", way.name, point, how)
				break
			}
			if random.IntN(2) == 0 {
				n.interrupt(way.again, []string{"kill", "kill", "fail"}[random.IntN(3)], 1+random.IntN(point+3))
			}
			output, ok := way.again(n)
			if !ok && lostOutput(output, n.log()) {
				continue
			}
			found := faults(undisturbed.log(), n.log())
			if diff := cmp.Diff(undisturbed.files("home"), n.files("home")); !ok || diff != "" || len(found) > 0 {
				t.Fatalf("%s, %s at point %d: %q\n%s\n%s\nThe log: %q\nThe last run:\n%s", way.name, how, point, found, diff, playbook, n.log(), output)
			}
		}
	}
}
