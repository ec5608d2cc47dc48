package main_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/base/lists"
)

func saving(name, expression string) string {
	return fmt.Sprintf(`copy: {dest: "{{ root }}/%s", content: "{{ %s }}"}`, name, expression)
}

func TestPipeRunsForEachUse(t *testing.T) {
	s := newSite(t)
	s.write("hosts", "node1\nnode2\n")
	s.write("count", "echo x >>runs; wc -l <runs")
	const pipe = "lookup('pipe', 'sh ./count')"
	tasks := []string{
		"{loop: [a, b], " + saving("{{ inventory_hostname }}-{{ item }}", pipe+" }} {{ "+pipe) + "}",
		"{name: Once, vars: {n: \"{{ " + pipe + " }}\"}, " + saving("{{ inventory_hostname }}-z", "n }} {{ n") + "}",
		saving("dead", "lookup('pipe', 'touch ran') if lookup('pipe', 'echo no') == 'yes' else 'x'"),
	}
	s.tasks(tasks...)
	s.run("rolec check && test ! -e runs", "taken as unknown")
	s.exits(1, "rolec build", "rolec prepare")
	s.run("rolec prepare && test ! -e ran && ! grep kind: rolec.answers", "sh ./count")
	const apply = "rolec build --target shell >/dev/null 2>&1 && for n in node1 node2; do sh out/$n/apply.sh >/dev/null 2>&1; done; for f in root/node*; do cat $f; echo; done"
	before := s.run(apply)
	if numbers := strings.Fields(before); len(numbers) != 12 || len(lists.Distinct(slices.Clone(numbers))) != 10 || numbers[4] != numbers[5] {
		t.Errorf("want ten answers, got:\n%s", before)
	}

	s.tasks("debug: {}", tasks[1], strings.Replace(tasks[0], "[a, b]", "[b, a]", 1), tasks[2])
	if after := s.run(apply); after != before {
		t.Errorf("moving the tasks has changed the answers from\n%sto\n%s", before, after)
	}
	s.exits(1, "echo >>count && rolec build", "outdated")
}

// The results are those of ansible-core 2.20.
func TestPipeAndLines(t *testing.T) {
	s := newSite(t)
	s.write("text", " a \r\nb\n\nc\fd\re\n\n")
	s.tasks(
		saving("out", "[lookup('pipe', 'cat text', 'echo z'), query('lines', 'cat text'), lookup('pipe', 'exit 3', errors='ignore')] | to_json"),
		"{with_lines: 'echo one; echo two', "+saving("{{ item }}", "item")+"}",
		"{block: [{"+saving("never", "lookup('pipe', 'false')")+"}], rescue: [{"+saving("rescued", "'yes'")+"}]}",
	)
	s.run("rolec prepare && rolec build --target shell && sh out/node1/apply.sh && cd root && cat out one two rescued",
		`[" a \r\nb\n\nc\fd\re,z", [" a ", "b", "", "c\fd", "e", ""], null]onetwoyes`)

	s.tasks(saving("out", "lookup('pipe', 'cat later')"))
	s.exits(1, "rolec prepare", "site.yml:4:", "exit status 1")
	s.run("echo now >later && rolec prepare")

	for _, word := range []string{"first", "second"} {
		s.tasks("{shell: echo "+word+" >made.txt, delegate_to: localhost}", saving("out", "lookup('pipe', 'cat made.txt')"))
		s.run("rolec prepare && rolec build --target shell && sh out/node1/apply.sh && cat root/out | tr a-z A-Z", strings.ToUpper(word))
	}

	s.write("site.yml", `[{hosts: "{{ lookup('pipe', 'echo node1') }}", tasks: [debug: {}]}]`)
	s.run("rolec check", "this play is left out")
	s.run("rolec prepare && rolec build", "for 1 host")

	s.tasks("{command: ls, register: found}", `{loop: "{{ found.stdout_lines }}", `+saving("out", "lookup('pipe', 'date')")+"}")
	s.exits(1, "rolec check", "only the node knows the items")
}

func TestURLWithAnOptionalToken(t *testing.T) {
	s := newSite(t)
	release := func(version string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"tag_name": "v%s%s"}`, version, r.Header.Get("GITHUB_TOKEN"))
		}
	}
	s.handle("/latest", release("1.0"), release("1.1"), release("1.2"))
	s.handle("/tool-1.0", reply(payload))
	s.write("group_vars/all/api.yml", `api_headers: "{{ {'GITHUB_TOKEN': lookup('env', 'GITHUB_TOKEN')} if lookup('env', 'GITHUB_TOKEN') else {} }}"`)
	s.tasks(
		`{run_once: true, until: "version is version('0.0', '>=')", retries: 2, set_fact: {version: "{{ (lookup('url', '{{ server }}/latest', headers=api_headers, split_lines=false) | from_json).tag_name | replace('v', '') }}"}}`,
		`get_url: {url: "{{ server }}/tool-{{ version }}", dest: "{{ root }}/tool"}`,
	)
	s.run("rolec plan", "taken as unknown")
	s.run("rolec prepare && rolec prepare && cat rolec.answers", s.url+"/latest", "v1.0")
	s.run("rolec fetch && cat rolec.lock", "/tool-1.0")
	s.omits("the plan", s.run("rolec plan", "/tool-1.0"), "unknown", "secret")
	s.run("rolec build -o a && GITHUB_TOKEN=sesame123 rolec build -o b && diff -r a b")
	s.run("rolec prepare --update && cat rolec.answers", "v1.1")

	s.omits("what is public", s.run("GITHUB_TOKEN=sesame123 rolec prepare --update; cat rolec.answers; rolec plan"), "sesame123", "1.2")
	s.run("rolec build --target shell && cat out/node1/apply.sh", "tool-1.2sesame123")
	if got := s.count("/latest"); got != 3 {
		t.Errorf("the server was asked %d times", got)
	}
}

func TestURL(t *testing.T) {
	s := newSite(t)
	s.write("hosts", "node1 api_password=first-pw\nnode2 api_password=second-pw\n")
	s.write(".netrc", "machine localhost login me password from-netrc\n")
	s.handle("/keys", reply(" a \r\nb\n"))
	s.handle("/moved", http.RedirectHandler("/keys", http.StatusFound).ServeHTTP)
	s.handle("/hidden", reply("plain-words"))
	s.handle("/echo", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.UserAgent(), " ", r.Header.Get("X-Tenant"))
	})
	s.handle("/login", func(w http.ResponseWriter, r *http.Request) {
		if _, password, ok := r.BasicAuth(); ok {
			fmt.Fprint(w, "hello ", password)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	s.write("ansible.cfg", "[defaults]\ninventory = hosts\n[url_lookup]\nagent = mine\n")
	s.tasks(
		saving("public", `[query('url', server ~ '/moved'), lookup('url', server ~ '/moved', follow_redirects='none', errors='ignore'),
      lookup('url', server ~ '/echo', headers={'X-Tenant': 'a'}), lookup('url', server ~ '/echo', headers={'X-Tenant': 'b'})] | to_json`),
		saving("{{ inventory_hostname }}", "lookup('url', server ~ '/login', username='me', password=api_password)"),
		saving("netrc", "lookup('url', server | replace('127.0.0.1', 'localhost') ~ '/login')"),
		`set_fact: {api_token: "{{ lookup('url', server ~ '/hidden') }}"}`,
	)
	s.run("rolec prepare && rolec build --target shell && sh out/node1/apply.sh && sh out/node2/apply.sh && cd root && cat public node1 node2 netrc",
		`[[" a ", "b"], null, "mine a", "mine b"]hello first-pwhello second-pwhello from-netrc`)
	s.omits("what is public", s.run("cat rolec.answers; rolec plan", "mine a"), "-pw", "from-netrc", "plain-words")

	s.tasks(saving("out", "lookup('url', server ~ '/later')"))
	s.exits(1, "rolec prepare", "site.yml:4:", "/later: the server answered 404")
	s.handle("/later", reply("now"))
	s.run("rolec prepare")
}
