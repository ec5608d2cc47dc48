package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/app/rollout"
	"github.com/rolec/rolec/internal/testkit"
)

var exchangePlays = flag.Uint64("exchanges", 0, "how many plays TestRandomExchanges makes, if not as many as usual")

// TestRandomExchanges rolls out random plays whose hosts need each other. Undisturbed, each must end as under
// ansible-playbook. After a kill of a host's run or of the rollout, a later rollout must get there.
func TestRandomExchanges(t *testing.T) {
	t.Parallel()
	first, plays := *firstSeed, *exchangePlays
	if plays == 0 && testkit.Thorough {
		plays = 16
	} else if plays == 0 {
		first, plays = 2, 2 // These are short.
	}
	for seed := first; seed < first+plays; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := generateExchanges(seed)
			want := answerTo(t, g.files())
			on := []node{busyBox, redHat, debian}[seed%3]
			g.agreesWithAnsible(newFleet(t, on, g.files()), want)
			g.survivesKills(newFleet(t, on, g.files()), want)
		})
	}
}

func (g *exchanges) agreesWithAnsible(f *fleet, want answers) {
	flags := g.flags()
	report, printed := f.rollOut(flags...)
	got, expected := f.outcomes(report, want), want.ofRun("first")
	for host, seen := range got { // Ansible counts no failure for a host that another's has stopped. Its tree tells.
		seen.Success = expected[host].Success
		got[host] = seen
	}
	if diff := cmp.Diff(expected, got); diff != "" || !g.fails && !report.Succeeded() {
		f.t.Fatalf("%v (-Ansible +rolec):\n%s\n%s\n%s", flags, diff, printed, listing(g.files()))
	}
}

func (g *exchanges) survivesKills(f *fleet, want answers) {
	var log strings.Builder
	var report *rollout.Report
	roll := func(flags ...string) {
		// A run that has lost its rollout keeps the lock for a moment.
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(300 * time.Millisecond) {
			var printed string
			report, printed = f.rollOut(flags...)
			if !strings.Contains(printed, "another rollout holds this host") {
				fmt.Fprintf(&log, "==== %v\n%s", flags, printed)
				return
			} else if time.Now().After(deadline) {
				f.t.Fatalf("a run hangs:\n%s%s\n%s", &log, printed, listing(g.files()))
			}
		}
	}
	wire, victim := filepath.Join(f.base, "wire"), pick(g, "run", "rollout")
	testkit.Write(f.t, wire, fmt.Sprintln(pick(g, g.wires...), victim))
	flags := g.flags()
	if g.changesOnce { // If another host took over from the first, that would never learn of the change.
		flags = append(flags, "-e", "tolerated=0")
	}
	roll(flags...)
	if err := os.Remove(wire); err == nil {
		f.t.Logf("the %s was not killed, as the task was not reached", victim)
	}
	if roll(g.flags()...); g.fails { // Work that a failed host owes is done later than Ansible would.
		return
	}
	for host, seen := range f.outcomes(report, want) {
		if diff := cmp.Diff(want[host]["first"].Tree, seen.Tree); diff != "" || !report.Succeeded() {
			f.t.Fatalf("%s after a kill of the %s (-Ansible +rolec):\n%s\n%s\n%s", host, victim, diff, &log, listing(g.files()))
		}
	}
	if left, _ := filepath.Glob(filepath.Join(f.base, "state-*", "journal")); len(left) > 0 {
		f.t.Errorf("a rollout has succeeded, and left %v:\n%s\n%s", left, &log, listing(g.files()))
	}
}

// exchanges is a random play. Its end state is the same however often its tasks run.
type exchanges struct {
	*rand.Rand
	hosts    []string
	playbook strings.Builder
	// fails says that some host does, and changesOnce that others act on a run_once task's change.
	fails, changesOnce bool
	// inBatches says that the present play has serial.
	inBatches bool
	// tasks counts them. values and changes list those whose results other hosts may read, and wires those that can kill.
	tasks                  int
	values, changes, wires []int
	handlers               []int
}

// trip kills the run that it is part of, or the rollout, if the test has asked for that at this task.
const trip = `box=${0%/*}/..
{ read -r task victim <"$box/wire" && [ "$task" = "$1" ] && rm "$box/wire"; } 2>/dev/null || exit 0
if [ "$victim" = run ]; then kill -KILL 0; else kill -KILL "$(cat "$box/rollout.pid")"; fi
`

func pick[T any](g *exchanges, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *exchanges) files() map[string][]byte {
	return map[string][]byte{
		"site.yml": []byte(g.playbook.String()), "hosts.ini": []byte(strings.Join(g.hosts, "\n") + "\n"), "trip": []byte(trip), "via-rollout": nil,
	}
}

func (g *exchanges) flags() []string {
	flags := []string{"--forks", strconv.Itoa(1 + g.IntN(len(g.hosts)))}
	if !g.fails && g.IntN(3) == 0 { // A failure would keep the others from restarting.
		flags = append(flags, "--restart-serial", "1")
	}
	return flags
}

func generateExchanges(seed uint64) *exchanges {
	g := &exchanges{Rand: rand.New(rand.NewPCG(seed, 21)), fails: seed%2 == 0}
	g.hosts = []string{"one", "two", "three", "four"}[:3+g.IntN(2)]
	g.playbook.WriteString("- hosts: all\n  gather_facts: false\n  tasks:\n")
	g.task(`file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}`)
	g.ownValue()
	g.ownChange()
	g.writeHandlers()
	for range 1 + g.IntN(2) {
		g.play()
	}
	return g
}

func (g *exchanges) play() {
	hosts, serial := pick(g, "all", "all", "all:!"+pick(g, g.hosts...)), pick(g, "0", "0", "2", "[1, 2]")
	fmt.Fprintf(&g.playbook, "- hosts: '%s'\n  gather_facts: false\n  serial: %s\n  max_fail_percentage: \"{{ tolerated | default(100) }}\"\n  tasks:\n", hosts, serial)
	g.inBatches = serial != "0"
	kinds := []func(){g.ownValue, g.ownChange, g.delegated, g.delegated, g.delegatedLoop, g.once, g.onceChange, g.gathered, g.gathered, g.gatheredChange, g.throttled}
	count := 4 + g.IntN(3)
	failsAt := g.IntN(count)
	for i := range count {
		if g.fails && i == failsAt {
			g.failure()
		}
		pick(g, kinds...)()
	}
	g.task(g.writes("done", "yes"))
	g.writeHandlers()
}

func (g *exchanges) writeHandlers() {
	if len(g.handlers) > 0 {
		g.playbook.WriteString("  handlers:\n")
	}
	for _, n := range g.handlers {
		g.task(fmt.Sprintf("name: h%d", n), g.writes(fmt.Sprintf("handled-%d", n), "yes"), pick(g, "", "", "throttle: 1"))
	}
	g.handlers = nil
}

// task writes one, with # for the number of the present group of tasks.
func (g *exchanges) task(lines ...string) {
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	g.playbook.WriteString(strings.ReplaceAll("    - "+strings.Join(lines, "\n      ")+"\n", "#", strconv.Itoa(g.tasks)))
}

func (g *exchanges) writes(name, content string) string {
	return fmt.Sprintf(`copy: {dest: "{{ root }}/{{ inventory_hostname }}/%s", content: "%s\n"}`, name, content)
}

// shell begins a group of tasks with one that can kill, after its command.
func (g *exchanges) shell(command string) string {
	g.tasks++
	g.wires = append(g.wires, g.tasks)
	return "shell: " + command + "; sh {{ playbook_dir }}/trip #"
}

func (g *exchanges) notifies() string {
	g.handlers = append(g.handlers, g.tasks)
	return "notify: h#"
}

// condition leaves out a host, which the compiler or only the node can tell.
func (g *exchanges) condition() string {
	host := pick(g, g.hosts...)
	return pick(g, "", "when: inventory_hostname != '"+host+"'", "when: r1.stdout != '"+host+"'")
}

func (g *exchanges) ownValue() {
	command, condition := "echo $NODE", ""
	if g.tasks > 0 {
		command, condition = "echo value-#-of-$NODE", g.condition()
	}
	g.task(g.shell(command), "register: r#", "changed_when: false", condition)
	g.values = append(g.values, g.tasks)
}

func (g *exchanges) ownChange() {
	g.task(g.shell("touch {{ root }}/$NODE/own-#"), `args: {creates: "{{ root }}/{{ inventory_hostname }}/own-#"}`, "register: r#", g.notifies())
	g.changes = append(g.changes, g.tasks)
}

func (g *exchanges) delegated() {
	to := pick(g, g.hosts...)
	g.task(g.shell("cp {{ root }}/$NODE/own-2 {{ root }}/$NODE/from-#-{{ inventory_hostname }}"), `args: {creates: "{{ root }}/`+to+`/from-#-{{ inventory_hostname }}"}`,
		"delegate_to: "+to, "register: r#", g.notifies(), g.condition(), pick(g, "", "", "throttle: 1"))
	g.task(g.writes("answered-#", "yes"), "when: r# is changed")
	if !g.inBatches { // The delegate goes on only when all have been served.
		g.task("shell: cd {{ root }}/$NODE && echo from-#-* >seen-#", "changed_when: false")
	}
}

func (g *exchanges) delegatedLoop() {
	g.task(g.shell("echo $NODE-for-{{ r1.stdout }}"), `delegate_to: "{{ item }}"`, "register: r#", "changed_when: false",
		pick(g, `loop: "{{ groups.all }}"`, `loop: "{{ (r1.stdout ~ ' `+pick(g, g.hosts...)+`').split() }}"`))
	g.task(g.writes("loop-#", "{{ r#.results | map(attribute='stdout') | join(' ') }}"))
}

func (g *exchanges) once() {
	g.task(g.shell("echo $NODE-for-{{ inventory_hostname }}"), "run_once: true", "register: r#", "changed_when: false", g.condition(),
		pick(g, "", "delegate_to: "+pick(g, g.hosts...)))
	g.task(g.writes("once-#", "{{ r#.stdout | default('skipped') }}"))
}

func (g *exchanges) onceChange() {
	g.changesOnce = true
	g.task(g.shell("touch {{ root }}/$NODE/led-#"), `args: {creates: "{{ root }}/{{ inventory_hostname }}/led-#"}`, "run_once: true", "register: r#", g.notifies())
	g.task(g.writes("followed-#", "yes"), "when: r# is changed")
}

func (g *exchanges) gathered() {
	g.tasks++
	read := fmt.Sprintf(".r%d.stdout | default('none') }}", pick(g, g.values...))
	g.task(g.writes("gathered-#", pick(g, "{% for h in groups.all %}{{ hostvars[h]"+read+" {% endfor %}", "{{ hostvars."+pick(g, g.hosts...)+read)))
}

func (g *exchanges) gatheredChange() {
	g.tasks++
	g.task(g.writes("noticed-#", "yes"), fmt.Sprintf("when: hostvars.%s.r%d.changed | default(false)", pick(g, g.hosts...), pick(g, g.changes...)))
}

func (g *exchanges) throttled() {
	g.tasks++
	g.task("shell: mkdir {{ root }}/busy-# && sleep 0.05 && rmdir {{ root }}/busy-#", "throttle: 1", "changed_when: false")
}

func (g *exchanges) failure() {
	g.tasks++
	failing := fmt.Sprintf(`{command: "test {{ inventory_hostname }} != %s", changed_when: false%s}`, pick(g, g.hosts...),
		pick(g, "", "", ", run_once: true", ", delegate_to: "+pick(g, g.hosts...)))
	g.task("block: ["+failing+"]", pick(g, "", "", "rescue: [{"+g.writes("rescued-#", "yes")+"}]", "always: [{"+g.writes("always-#", "yes")+"}]"))
}
