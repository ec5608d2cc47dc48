package conformance

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/rolec/rolec/internal/testkit"
)

// generator writes a random project that crosses keywords, omit, blocks, loops, includes, handlers, errors and check mode.
// Its tasks log that they ran, and a last play writes down all that they registered and set.
type generator struct {
	random *rand.Rand
	files  map[string][]byte
	// count numbers the tasks, and results has the names that they have registered so far.
	count   int
	results []string
	// hasMeta allows meta tasks. Ansible gives up if a condition of one is in error, so none that it could inherit may be.
	hasMeta bool
}

// place is where in a project a task stands.
type place struct {
	depth                     int
	inRole, inHandler, inLoop bool
	inRescue                  bool
}

func generate(seed uint64) map[string][]byte {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), files: map[string][]byte{"hosts.ini": []byte("node\n")}}
	g.hasMeta = g.chance(60)
	play := []string{
		"hosts: all",
		"gather_facts: false",
		"vars: {sure: true, nope: false, letters: [a, b], nothing: [], word: play}",
		// What this prints is known only on the node.
		"pre_tasks: [{raw: echo a b, register: node, check_mode: false, changed_when: false}]",
	}
	play = append(play, g.some(30, inheritable)...)
	play = append(play, g.some(15, []string{"force_handlers: true"})...)
	if g.chance(20) {
		play = append(play, "roles:\n"+item(append(g.inherited(g.outerCondition(place{})), "role: "+g.role(place{depth: 1}))))
	}
	tasks := ""
	for range 2 + g.random.IntN(3) {
		task := g.task(place{})
		if g.chance(70) { // Most failures should not be the end of the play.
			task = item([]string{"block:\n" + task, "rescue:\n" + item([]string{g.log(place{inRescue: true})})})
		}
		tasks += task
	}
	handlers := g.handler("first") + g.handler("second")
	if !strings.Contains(handlers, "listen: topic") {
		handlers += item([]string{"name: third", "listen: topic", g.log(place{})})
	}
	play = append(play, "tasks:\n"+tasks, "handlers:\n"+handlers)
	g.files["site.yml"] = []byte(item(play) + g.report())
	return g.files
}

func (g *generator) pick(templates ...string) string { return testkit.Expand(g.random, templates...) }
func (g *generator) chance(percent int) bool         { return g.random.IntN(100) < percent }

// some returns about one of the keywords for each hundred percent.
func (g *generator) some(percent int, keywords []string) (chosen []string) {
	for _, keyword := range keywords {
		if g.random.IntN(100*len(keywords)) < percent {
			chosen = append(chosen, g.pick(keyword))
		}
	}
	return chosen
}

// item returns an item of a YAML list, with the given entries.
func item(entries []string) string {
	var text strings.Builder
	for i, line := range strings.Split(strings.Join(entries, "\n"), "\n") {
		if i == 0 {
			text.WriteString("- " + line + "\n")
		} else if line != "" {
			text.WriteString("  " + line + "\n")
		}
	}
	return text.String()
}

const anyBoolean = `‹true¦true¦false¦"{{ sure }}"¦"{{ omit }}"¦"{{ missing | default(omit) }}"›`

var inheritable = []string{
	"check_mode: " + anyBoolean,
	"ignore_errors: " + anyBoolean,
	"no_log: " + anyBoolean,
	`environment: ‹{WHERE: ‹here¦there¦"{{ word }}"¦"{{ omit }}"›}¦"{{ omit }}"›`,
	`module_defaults: {copy: {mode: ‹"0600"¦"{{ omit }}"›}}`,
}

// inherited returns keywords for a task, or for what holds tasks.
func (g *generator) inherited(when string) []string {
	keywords := g.some(60, inheritable)
	keywords = append(keywords, g.some(25, []string{"vars: {word: ‹inner¦other›}", "tags: ‹never¦always¦[never, always]›"})...)
	if g.chance(35) {
		keywords = append(keywords, "when: "+when)
	}
	return keywords
}

// conditions returns the value of a keyword such as when. own is the name of the task's own result, if it may be read.
func (g *generator) conditions(at place, own string) string {
	if g.chance(20) {
		return fmt.Sprintf("[%q, %q]", g.condition(at, own), g.condition(at, own))
	}
	return fmt.Sprintf("%q", g.condition(at, own))
}

func (g *generator) condition(at place, own string) string {
	const ofResult = "‹ is changed¦ is not changed¦ is failed¦ is succeeded¦ is skipped¦.rc | default(9) == 0¦.rc == 0›"
	switch {
	case own != "" && g.chance(50):
		return own + g.pick(ofResult)
	case len(g.results) > 0 && g.chance(35):
		return g.pick(g.results...) + g.pick(ofResult)
	case at.inLoop && g.chance(40):
		return g.pick("item ‹==¦!=› 'a'")
	case g.chance(8):
		return g.pick("missing", "node.missing == 1")
	}
	return g.pick(soundCondition)
}

const soundCondition = "‹sure¦nope¦node.rc == 0¦node.rc == 0¦node.rc == 1¦‹¦not ›ansible_check_mode¦fact is ‹¦not ›defined¦word == 'play'›"

// outerCondition returns a condition that a meta task may inherit.
func (g *generator) outerCondition(at place) string {
	switch {
	case !g.hasMeta:
		return g.conditions(at, "")
	case len(g.results) > 0 && g.chance(30):
		return strconv.Quote(g.pick(g.results...) + g.pick(" | default({}) is ‹changed¦failed¦not skipped›"))
	}
	return g.pick(soundCondition)
}

func (g *generator) tasks(at place) (list string) {
	at.depth++
	for range 1 + g.random.IntN(2) {
		list += g.task(at)
	}
	return list
}

func (g *generator) task(at place) string {
	switch roll := g.random.IntN(100); {
	case at.depth > 2 || roll < 55:
		return item(g.action(at))
	case roll < 75:
		return g.block(at)
	case roll < 92:
		return g.include(at)
	case at.inHandler || !g.hasMeta:
		return item(g.action(at))
	}
	meta := g.pick("flush_handlers", "flush_handlers", "flush_handlers", "‹end_host¦end_play¦noop›")
	if at.inRole && g.chance(50) {
		meta = "end_role"
	}
	return item(append([]string{"meta: " + meta}, g.some(50, []string{"when: " + g.outerCondition(at)})...))
}

func (g *generator) block(at place) string {
	entries := append(g.inherited(g.outerCondition(at)), g.some(15, []string{anyNotify})...)
	entries = append(entries, "block:\n"+g.tasks(at))
	if g.chance(55) {
		rescue := at
		rescue.inRescue = true
		entries = append(entries, "rescue:\n"+g.tasks(rescue))
	}
	if g.chance(35) {
		entries = append(entries, "always:\n"+g.tasks(at))
	}
	return item(entries)
}

func (g *generator) include(at place) string {
	if g.chance(35) {
		entries := g.inherited(g.outerCondition(at))
		if g.chance(40) && !at.inHandler {
			return item(append(entries, "import_role: {name: "+g.role(at)+"}"))
		}
		return item(append(entries, "import_tasks: "+g.file(at)))
	}
	// An include takes fewer keywords than an import.
	entries := g.some(60, []string{"when: " + g.conditions(at, ""), "ignore_errors: " + anyBoolean, "vars: {word: included}"})
	if g.chance(35) {
		entries, at.inLoop = append(entries, g.pick(anyLoop)), true
	}
	apply := strings.Join(g.some(50, append(inheritable[:4:4], "when: "+g.outerCondition(at))), ", ")
	if apply != "" {
		apply = ", apply: {" + apply + "}"
	}
	if g.chance(40) && !at.inHandler {
		return item(append(entries, "include_role: {name: "+g.role(at)+apply+"}"))
	}
	return item(append(entries, "include_tasks: {file: "+g.file(at)+apply+"}"))
}

func (g *generator) file(at place) string {
	g.count++
	name := fmt.Sprintf("tasks%d.yml", g.count)
	g.files[name] = []byte(g.tasks(at))
	return `"{{ playbook_dir }}/` + name + `"`
}

func (g *generator) role(at place) string {
	g.count++
	name := fmt.Sprint("role", g.count)
	at.inRole = true
	g.files["roles/"+name+"/tasks/main.yml"] = []byte(g.tasks(at))
	if g.chance(40) {
		g.files["roles/"+name+g.pick("/‹vars¦defaults›/main.yml")] = []byte("word: " + name + "\n")
	}
	if g.chance(30) {
		g.files["roles/"+name+"/handlers/main.yml"] = []byte(g.handler(g.pick("first", name)))
	}
	return name
}

const (
	anyLoop   = `‹loop¦loop¦with_items›: ‹[a, b]¦"{{ letters }}"¦"{{ nothing }}"¦"{{ node.stdout.split() }}"¦"{{ node.stdout.split() }}"¦"{{ ‹letters¦letters¦missing› }}"›`
	anyNotify = `notify: ‹first¦second¦topic¦[second, first]¦"{{ missing | default('first') }}"›`
)

func (g *generator) handler(name string) string {
	at := place{depth: 2, inHandler: true}
	entries := append([]string{"name: " + name}, g.some(50, []string{"listen: topic"})...)
	switch roll := g.random.IntN(100); {
	case roll < 50:
		return item(append(entries, g.log(at)))
	case roll < 60:
		return item(append(entries, "include_tasks: "+g.file(at)))
	}
	return item(append(entries, g.action(at)...))
}

// words returns a template that shows what a task can see.
func (g *generator) words(at place) string {
	g.count++
	text := fmt.Sprintf("%d {{ word }}", g.count)
	if at.inLoop {
		text += " {{ item }}"
	}
	if at.inRescue {
		text += g.pick("‹¦ {{ ansible_failed_result.rc | default('none') }}¦ {{ ansible_failed_result is failed }}›")
	}
	return text + g.pick("‹¦¦¦¦ {{ ansible_check_mode }}¦ {{ fact | default('unset') }}›")
}

// log returns a task that leaves a line. raw is much the quickest way for Ansible.
func (g *generator) log(at place) string {
	return `raw: "echo ` + g.words(at) + ` >>{{ root }}/log"`
}

func (g *generator) action(at place) []string {
	var loop []string
	if g.chance(25) {
		at.inLoop = true
		loop = append([]string{g.pick(anyLoop)}, g.some(30, []string{
			`loop_control: {‹label: "{{ ‹item¦missing› }}"¦index_var: index¦extended: true¦break_when: "item == 'a'"›}`})...)
	}
	words := g.words(at)
	module := g.pick(
		g.log(at),
		`raw: "echo `+words+` >>{{ root }}/log; exit ‹0¦1¦2›"`,
		`raw: "echo `+words+` >>{{ root }}/log; test $(wc -l <{{ root }}/log) -gt ‹1¦3›"`,
		`shell: {cmd: "echo `+words+` $WHERE >>{{ root }}/log; exit ‹0¦0¦1›"‹¦¦, ‹creates¦removes›: "{{ root }}/‹log¦file›"›}`,
		`‹copy: {dest: "{{ root }}/‹file¦file¦no/file›", content: "‹same¦`+words+`›"‹¦, mode: ‹"0640"¦"{{ omit }}"››}¦`+
			`file: {path: "{{ root }}/file", state: ‹absent¦file¦touch›}¦lineinfile: {path: "{{ root }}/file", line: "‹same¦`+words+`›"‹¦, create: true›}›`,
		`set_fact: {‹fact¦fact¦word›: "‹`+words+`¦x¦{{ node.rc }}›"}`,
		`debug: {‹msg: "`+words+`"¦msg: "{{ missing }}"¦var: ‹word¦missing››}`,
		`‹fail: {msg: stop}¦assert: {that: `+g.conditions(at, "")+`}›`)
	entries := append(append([]string{module}, loop...), g.inherited(g.conditions(at, ""))...)

	own := ""
	if g.chance(70) {
		own = fmt.Sprint("r", g.count)
		if len(g.results) > 0 && g.chance(15) {
			own = g.pick(g.results...)
		}
		entries = append(entries, "register: "+own)
	}
	entries = append(entries, g.some(75, []string{
		"changed_when: " + g.conditions(at, own),
		"failed_when: " + g.conditions(at, own),
		"delay: 0\n‹retries: ‹0¦1¦2›¦retries: 1¦retries: \"{{ omit }}\"›‹\nuntil: " + g.conditions(at, own) + "¦\nuntil: " + g.conditions(at, own) + "¦›",
	})...)
	if own != "" {
		g.results = append(g.results, own)
	}
	if at.inHandler {
		return append(entries, g.some(20, []string{"notify: second"})...)
	}
	return append(entries, g.some(40, []string{anyNotify})...)
}

// report returns the last play.
func (g *generator) report() string {
	lines := []string{"fact={{ fact | default('unset') }} word={{ word | default('unset') }}"}
	for _, name := range g.results {
		lines = append(lines, strings.ReplaceAll("@ {% if @ is defined %}changed={{ @ is changed }} failed={{ @ is failed }} skipped={{ @ is skipped }} "+
			"rc={{ @.rc | default('none') }} attempts={{ @.attempts | default('none') }}"+
			"{% for each in @.results | default([]) %} [{{ each is changed }} {{ each is failed }} {{ each is skipped }}]{% endfor %}{% endif %} .", "@", name))
	}
	return item([]string{"hosts: all", "gather_facts: false", "tasks:\n" +
		item([]string{"copy:", `  dest: "{{ root }}/report"`, "  content: |\n    " + strings.Join(lines, "\n    ")})})
}
