package journal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

func says(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("want %q in:\n%s", text, output)
		}
	}
}

const (
	conf = "\n- {name: Configure, copy: {dest: conf, content: x}, register: conf}"
	// gate fails the first run.
	gate    = "\n- {name: Gate, command: sh mark gate, changed_when: false}"
	restart = "\n- {name: Restart, command: sh mark restart, when: conf is changed}"
)

// Each case fails at "gate" or at another mark, and is then run twice more, maybe in a new revision.
var afterAFailure = map[string]struct {
	first, next, breaks string
	// want is what the two later runs log, less "gate".
	want []string
}{
	"a task":                    {first: conf + gate + restart, want: []string{"restart"}},
	"a task that has succeeded": {first: conf + restart + gate},
	"a handler that asks": {
		first: strings.Replace(conf, "conf}", "conf, notify: h}", 1) + gate + "\nhandlers: [{name: h, command: sh mark h, when: conf is changed}]",
		want:  []string{"h"},
	},
	"a handler that loops over the results of a failed loop": {
		first: `
- {shell: "sh mark {{ item }} && touch {{ item }}", args: {creates: "{{ item }}"}, loop: [a, b], register: all, notify: h}
handlers: [{name: h, command: "sh mark h-{{ item.item }}", loop: "{{ all.results }}", when: item is changed}]`,
		breaks: "b", want: []string{"b", "h-a", "h-b"},
	},
	"a loop that fails in a block whose rescue fails": {
		first: `
- block: [{shell: "sh mark {{ item }} && touch {{ item }}", args: {creates: "{{ item }}"}, loop: [a, b], notify: h, changed_when: item == 'a' and 'since' not in out.stdout, register: out}]
  rescue: [fail: {msg: again}]
handlers: [{name: h, command: sh mark h}]`,
		breaks: "b", want: []string{"b", "h"},
	},
	"a handler that is notified again before it can see the change": {
		first: `
- {command: "true", notify: h, changed_when: true}
- meta: flush_handlers` + strings.Replace(conf, "conf}", "conf, notify: h}", 1) + gate + `
handlers: [{name: h, command: sh mark h, when: conf is defined and conf is changed}]`,
		want: []string{"h"},
	},
	"an argument that asks": {
		first: conf + gate + "\n- command: sh mark {{ 'restart' if conf.changed else 'start' }}", want: []string{"restart", "start"},
	},
	"a task that has another reason": {
		first: conf + "\n- {stat: {path: up}, register: up}\n- {command: sh mark start, when: conf is changed or not up.stat.exists}" + gate,
		want:  []string{"start", "start"},
	},
	"a task for when nothing has changed": {
		first: conf + gate + "\n- {command: sh mark calm, when: conf is not changed}", want: []string{"calm"},
	},
	"values from before the change, and from after it": {
		first: "\n- {stat: {path: conf}, register: before}" + conf + "\n- {stat: {path: break-gate}, register: after}" + gate + `
- {command: "sh mark {{ before.stat.exists }} {{ after.stat.exists }}", when: conf is changed}
- command: sh mark now-{{ before.stat.exists }}`,
		want: []string{"False False", "now-True", "now-True"},
	},
	"a block that the change itself turns off": {
		first: `
- {stat: {path: conf}, register: before}
- {include_tasks: install.yml, when: not before.stat.exists}`,
		breaks: "setup", want: []string{"setup"},
	},
	"a chain": {
		first: conf + gate + `
- {debug: {msg: x}, changed_when: conf is changed, register: relay}
- {command: sh mark last, when: relay is changed}`,
		want: []string{"last"},
	},
	"a list that is built from results": {
		first: `
- {copy: {dest: "{{ item }}", content: x}, loop: [a, b], register: all}` + gate + `
- {set_fact: {names: "{{ names | default([]) + [item.item] }}"}, loop: "{{ all.results }}", when: item is changed}
- {command: "sh mark {{ names | join(' ') }}", when: names is defined}`,
		want: []string{"a b"},
	},
	"a fact that a run-time loop sets": {
		first: `
- {command: echo a b, register: list, changed_when: false}
- {include_tasks: collect.yml, loop: "{{ list.stdout.split() }}"}` + gate + `
- {command: "sh mark {{ names }}", when: names is defined}`,
		want: []string{"ab"},
	},
	"a result that one handler leaves to the next": {
		first: strings.Replace(conf, "conf}", "conf, notify: [h, i]}", 1) + `
handlers:
- {name: h, command: echo said, register: said}
- {name: i, command: "sh mark i {{ said.stdout }}"}`,
		breaks: "i", want: []string{"i said"},
	},
	"the end of a play": {
		first: conf + "\n- {meta: end_host, when: conf is not changed}" + gate + "\n- command: sh mark rest", want: []string{"rest"},
	},
	"a flush": {
		first: strings.Replace(conf, "conf}", "conf, notify: h}", 1) + gate + `
- {meta: flush_handlers, when: conf is changed}` + restart + "\nhandlers: [{name: h, command: sh mark h}]",
		want: []string{"h", "restart"},
	},
	"a task that fails on purpose": {first: conf + "\n- {fail: {msg: reboot by hand}, when: conf is changed}" + restart},
	"a look that was not acted on": {
		first: conf + "\n- {stat: {path: break-gate}, register: st, when: conf is changed}" + gate + `
- {command: sh mark there, when: conf is changed and st.stat.exists}
- {command: sh mark gone, when: conf is changed and not st.stat.exists}`,
		want: []string{"gone"},
	},
	"a look that was acted on": {
		first: conf + `
- when: conf is changed
  block:
  - {stat: {path: data}, register: st}
  - {command: touch data, when: not st.stat.exists}
  - {command: sh mark fill, when: not st.stat.exists}`,
		breaks: "fill", want: []string{"fill"},
	},
	"a command that only looks": {
		first: conf + `
- {shell: test -e break-old && echo old || echo new, register: token, changed_when: false, when: conf is changed}
- {command: "sh mark {{ token.stdout }}", when: conf is changed}`,
		breaks: "old", want: []string{"new"},
	},
	"a check of a result": {
		first: conf + `
- when: conf is changed
  block:
  - {command: sh mark validate, register: v, failed_when: false}
  - {fail: {msg: invalid}, when: v.rc != 0}` + restart,
		breaks: "validate", want: []string{"validate", "restart"},
	},
	"a check of what came before the change": {
		first: "\n- {stat: {path: break-gate}, register: st}" + conf + "\n- {assert: {that: not st.stat.exists}, when: conf is changed}" + restart,
		want:  []string{"restart"},
	},
	"a probe that fails": {
		first: `
- {command: sh mark probe, register: p, changed_when: "'corrupt' in p.stdout"}
- {command: sh mark wipe, when: p is changed}`,
		breaks: "probe", want: []string{"probe", "probe"},
	},
	"a temporary folder": {
		first: `
- {tempfile: {state: directory, path: .}, register: tmp}
- block:` + strings.ReplaceAll(conf+gate, "\n", "\n  ") + `
  - {shell: "test -d {{ tmp.path }} && sh mark used", when: conf is changed}
  always: [file: {path: "{{ tmp.path }}", state: absent}]`,
		want: []string{"used"},
	},
	"the results of a run-time loop": {
		first: `
- {command: echo a mark b, register: list, changed_when: false}
- {copy: {dest: "{{ item }}", content: x, force: false}, loop: "{{ list.stdout.split() }}", register: all}` + gate + `
- {command: "sh mark {{ item.item }} {{ item.changed }}", loop: "{{ all.results }}", when: all is changed}`,
		want: []string{"a True", "mark False", "b True"},
	},
	"another task with the same register": {
		first: conf + gate + restart,
		next:  "\n- {file: {path: mark}, register: conf}\n- {name: Wipe, command: sh mark wipe, when: conf is changed}",
	},
	"a rescue that fails again": {
		first: conf + `
- when: conf is changed
  block: [command: sh mark first, command: sh mark second]
  rescue: [command: sh mark undo, fail: {msg: again}]
  always: [command: sh mark last]`,
		breaks: "second", want: []string{"second", "last"},
	},
	"a renamed task": {
		first: conf + restart + "\n- {name: Migrate, command: sh mark typo, when: conf is changed}", breaks: "typo",
		next: strings.Replace(conf, "Configure", "Write", 1) + restart + "\n- {name: Upgrade, command: sh mark upgrade, when: conf is changed}",
		want: []string{"upgrade"},
	},
	"nameless tasks in another order": {
		first: conf + "\n- {command: sh mark done, when: conf is changed}\n- {command: sh mark due, when: conf is changed}", breaks: "due",
		next: conf + "\n- {command: sh mark due, when: conf is changed}\n- {command: sh mark done, when: conf is changed}",
		want: []string{"due"},
	},
	"a task that is put in front, with the same register": {
		first: conf + gate + restart,
		next:  "\n- {file: {path: mark}, register: conf}\n- {command: sh mark wrong, when: conf is changed}" + conf + restart,
		want:  []string{"restart"},
	},
	"items in another order": {
		first: "\n- {copy: {dest: '{{ item }}', content: x}, loop: [a], register: all}" + gate + itemsOfAll,
		next:  "\n- {copy: {dest: '{{ item }}', content: x, force: false}, loop: [mark, a], register: all}" + itemsOfAll,
		want:  []string{"a"},
	},
}

const itemsOfAll = "\n- {command: 'sh mark {{ item.item }}', loop: '{{ all.results }}', when: item is changed}"

func TestOwedWorkIsDoneOnce(t *testing.T) {
	dash := testkit.Shell{Argv: []string{testkit.Need(t, "dash")}}
	for name, c := range afterAFailure {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			revision := func(tasks string) []byte {
				return scriptOf(t, shell.Apply, compile(t, map[string]string{
					"site.yml":    play(tasks),
					"install.yml": conf + "\n- command: sh mark plain\n- {command: sh mark setup, when: conf is changed}",
					"collect.yml": "\n- {copy: {dest: '{{ item }}', content: x}, register: one}\n- {set_fact: {names: \"{{ names | default('') ~ item }}\"}, when: one is changed}",
				}, compiler.Options{}))
			}
			n, script := newNode(t, dash), revision(c.first)
			breaks := "break-gate"
			if c.breaks != "" {
				breaks = "break-" + c.breaks
			}
			n.write(breaks, "")
			n.fails(script)
			n.remove(breaks)
			testkit.Write(t, n.path("log"), "")
			if c.next != "" {
				script = revision(c.next)
			}
			output := n.succeeds(script) + n.succeeds(script)
			var got []string
			for _, line := range n.log() {
				if line != "gate" && line != "" {
					got = append(got, line)
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("%s\n%s", diff, output)
			}
			n.wantNothingOwed()
		})
	}
}

func TestAGuardHoldsInEveryRun(t *testing.T) {
	script := apply(t, play(conf+`
- when: conf is changed
  block:
  - {command: sh mark validate, register: v, ignore_errors: true}
  - {fail: {msg: invalid}, when: v is failed}`+restart))
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		n := newNode(t, shell)
		n.write("break-validate", "")
		n.fails(script)
		says(t, n.fails(script), "invalid", "to give it up, delete ")
		n.wantLog()
	})
}

func TestTheOutputOfAKilledCommandIsNotMadeUp(t *testing.T) {
	script := apply(t, play(`
- {shell: touch db && kill -9 0, args: {creates: db}, register: init}
- {copy: {dest: key, content: "{{ init.stdout }}"}, when: init is changed}`))
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		n := newNode(t, shell)
		n.fails(script)
		says(t, n.fails(script), "init_stdout is lost")
		if n.has("home/key") {
			t.Errorf("the key is %q", n.files("home")["key"])
		}
	})
}

func TestCheckModeNotesNoProbe(t *testing.T) {
	script := apply(t, play("\n- {command: 'true', check_mode: false, register: conf}"+restart))
	n := newNode(t, testkit.Shell{Argv: []string{testkit.Need(t, "dash")}})
	if n.succeeds(script, "--check"); n.has("state") {
		t.Errorf("--check leaves %v", n.files("state"))
	}
}

func TestScriptsGrowInProportion(t *testing.T) {
	size := func(items int) int {
		loop := fmt.Sprintf("loop: \"{{ range(%d) | list }}\"", items)
		return len(apply(t, play(`
- {stat: {path: "f{{ item }}"}, `+loop+`, register: before}
- {copy: {dest: "f{{ item }}", content: x}, `+loop+`, register: all}
- {command: "echo {{ before.results[item].stat.exists }}", `+loop+`, when: "all.results[item] is changed", register: said}
- {command: "sh mark {{ item.stdout }}", loop: "{{ said.results }}", when: item is changed}`)))
	}
	if empty, small, large := size(1), size(21), size(101); large-empty > 6*(small-empty) {
		t.Errorf("20 more items take %d bytes, and 100 take %d", small-empty, large-empty)
	}
}

func TestEachPlaybookHasItsOwnDebts(t *testing.T) {
	notifying := func(file string) string {
		return play("\n- {copy: {dest: " + file + ", content: x}, register: conf, notify: h}\n- command: sh mark " + file + restart +
			"\nhandlers: [{name: h, command: sh mark h-" + file + "}]")
	}
	files := map[string]string{"site.yml": notifying("a"), "ops/fix.yml": notifying("b")}
	site := scriptOf(t, shell.Apply, compile(t, files, compiler.Options{}))
	fix := scriptOf(t, shell.Apply, compile(t, files, compiler.Options{Playbook: "ops/fix.yml"}))
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		n := newNode(t, shell)
		n.write("break-a", "")
		n.write("break-b", "")
		n.fails(site)
		says(t, n.fails(fix), "the playbook site.yml has unfinished work")
		says(t, n.fails(site, "--status"), "playbook: ops%2Ffix.yml\nowed: :h\nowed: :Restart\nplaybook: site.yml\nowed: :h\nowed: :Restart\n")
		n.remove("break-a")
		n.remove("break-b")
		n.succeeds(fix)
		n.wantLog("b", "restart", "h-b")
		says(t, n.fails(fix, "--status"), "failed=0\nplaybook: site.yml\n")
		n.succeeds(site)
		n.wantLog("a", "restart", "h-a")
		n.wantNothingOwed()
	})
}

func TestAChangeOutlastsACheckAndARunWithTags(t *testing.T) {
	files := map[string]string{"site.yml": play(strings.Replace(conf, "conf}", "conf, tags: some}", 1) + gate + `
- {copy: {dest: first, content: x}, when: conf is changed, tags: some}` + restart)}
	whole := scriptOf(t, shell.Apply, compile(t, files, compiler.Options{}))
	part := scriptOf(t, shell.Apply, compile(t, files, compiler.Options{Tags: []string{"some"}}))
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		n := newNode(t, shell)
		n.write("break-gate", "")
		n.fails(whole)
		n.remove("break-gate")
		before := n.files("state")
		says(t, n.succeeds(whole, "--check"), "changed copy\n")
		if diff := cmp.Diff(before, n.files("state")); diff != "" {
			t.Errorf("--check changes the state:\n%s", diff)
		}
		says(t, n.succeeds(part), "changed copy\n")
		says(t, n.succeeds(whole), "skipped copy\n")
		n.wantLog("gate", "restart")
		n.wantNothingOwed()
	})
}

func TestAStagedRunGoesOnFromInsideAnything(t *testing.T) {
	const stop = "{shell: sh mark stop || systemctl restart app}"
	for name, c := range map[string]struct {
		tasks         string
		staged, after []string
	}{
		"a rescue": {"\n- {block: [command: sh mark a, fail: {msg: x}], rescue: [command: sh mark b, " + stop + "], always: [command: sh mark c]}", []string{"a", "b"}, []string{"stop", "c"}},
		"an always after a failure": {
			"\n- {block: [{block: [command: sh mark a, fail: {msg: x}], always: [" + stop + "]}], rescue: [command: sh mark c]}", []string{"a"}, []string{"stop", "c"},
		},
		"a run-time loop": {
			"\n- {command: echo a b c, register: list}\n- {include_tasks: pass.yml, loop: '{{ list.stdout.split() }}'}\n- command: sh mark {{ names }}",
			[]string{"a", "b"}, []string{"stop", "c", "abc"},
		},
	} {
		script := scriptOf(t, shell.Apply, compile(t, map[string]string{
			"site.yml": play(c.tasks),
			"pass.yml": `[set_fact: {names: "{{ names | default('') ~ item }}"}, command: "sh mark {{ item }}", ` + strings.Replace(stop, "}", ", when: item == 'b'}", 1) + "]",
		}, compiler.Options{}))
		t.Run(name, func(t *testing.T) {
			testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
				n := newNode(t, shell)
				n.succeeds(script, "--stage")
				n.wantLog(c.staged...)
				n.succeeds(script, "--resume")
				n.wantLog(c.after...)
				n.wantNothingOwed()
			})
		})
	}
}
