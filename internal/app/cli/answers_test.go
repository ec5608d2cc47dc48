package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

func (p *planted) commit() {
	for _, words := range []string{"init -q", "add -A", "-c user.name=a -c user.email=a@example.org commit -qm a"} {
		testkit.Succeed(p, exec.Command(testkit.Need(p.T, "git"), append([]string{"-C", p.dir}, strings.Fields(words)...)...).Run())
	}
}

// built returns a host's script.
func (p *planted) built(host, flags string) string {
	p.Helper()
	out := p.TempDir()
	p.want(0, "build --target shell -o "+out+" "+flags)
	return testkit.Read(p, out+"/"+host+"/apply.sh")
}

// greeter answers with the credentials that it is sent.
func greeter(t *testing.T) string {
	testkit.Need(t, "curl")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		fmt.Fprintf(w, "hello-%s%s%s.", user, r.Header.Get("X-Vault-Token"), r.Header.Get("X-Tenant"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

const usesContent = `{copy: {dest: /etc/x, content: "{{ r.content }}"}}`

func TestAGetWithOtherCredentialsHasItsOwnAnswer(t *testing.T) {
	address := greeter(t)
	t.Setenv("SOME_TOKEN", "abcdef")
	for _, options := range []string{
		`headers: {X-Vault-Token: "of-{{ inventory_hostname }}"}`,
		`user: "of-{{ inventory_hostname }}", password: the-same, force_basic_auth: true`,
		`headers: {Authorization: "{{ lookup('env', 'SOME_TOKEN') }}", X-Tenant: "of-{{ inventory_hostname }}"}`,
	} {
		p := withTasks(t, `{uri: {url: "`+address+`", return_content: true, `+options+`}, register: r`+local, usesContent)
		p.want(0, "prepare")
		if script := p.built("two", ""); !strings.Contains(script, "hello-of-two") || strings.Contains(script, "of-one") {
			t.Errorf("with %s, the second host has the answer of the first", options)
		}
	}
}

func TestAGetNeedsNoTokenOfTheEnvironmentToBeReplayed(t *testing.T) {
	const headers = `"{{ {'X-Vault-Token': lookup('env', 'SOME_TOKEN')} if lookup('env', 'SOME_TOKEN') else {} }}"`
	task := `{uri: {url: "` + greeter(t) + `", return_content: true, headers: ` + headers + `}, register: r` + local
	for _, tokens := range [][2]string{{"abcdef", ""}, {"", "abcdef"}} {
		p := withTasks(t, task, usesContent)
		t.Setenv("SOME_TOKEN", tokens[0])
		p.want(0, "prepare")
		t.Setenv("SOME_TOKEN", tokens[1])
		if !strings.Contains(p.built("one", ""), "hello-"+tokens[0]+".") || p.has("rolec.answers") != (tokens[0] == "") {
			t.Errorf("prepared with %q, the answer is another, or in the wrong file", tokens[0])
		}
	}
}

func TestAGetWithALoginFromNetrcIsASecret(t *testing.T) {
	p, home := withTasks(t, `{uri: {url: "`+greeter(t)+`", return_content: true}, register: r`+local, usesContent), t.TempDir()
	t.Setenv("HOME", home)
	testkit.Write(t, home+"/.netrc", "machine 127.0.0.1 login me password mine\n")
	if p.want(0, "prepare"); p.has("rolec.answers") || !strings.Contains(p.built("one", ""), "hello-me") {
		t.Error("the answer is public, or had no login")
	}
}

func TestAnEditOfWhatACommandReadsShows(t *testing.T) {
	for line, file := range map[string]string{"cat VERSION": "VERSION", "cat ./VERSION": "VERSION", "cat conf/*.txt": "conf/a.txt", "grep -r . conf": "conf/sub/b"} {
		for _, tasks := range [][]string{
			{`{shell: "` + line + `", register: r, run_once: true` + local, usesOut},
			{`{copy: {dest: /etc/x, content: "{{ lookup('pipe', '` + line + `') }}"}}`},
		} {
			p := withTasks(t, tasks...)
			p.write("conf/other.txt", "other")
			p.write(file, "old")
			p.commit()
			p.want(0, "prepare")
			p.want(0, "diff --base HEAD --exit-code")
			p.write(file, "new")
			p.want(1, "diff --base HEAD --exit-code", "/etc/x")
			p.want(1, "build -o "+t.TempDir(), "outdated")
			p.want(0, "prepare")
			testkit.Succeed(t, os.Remove(p.path(file)))
			p.want(1, "build -o "+t.TempDir(), "rolec prepare")
		}
	}
}

func TestADiffShowsAChangedEnvironment(t *testing.T) {
	p := withTasks(t, `{command: printenv A, environment: {A: old}, register: r`+local, usesOut)
	p.commit()
	p.write("site.yml", strings.Replace(testkit.Read(t, p.path("site.yml")), "old", "new", 1))
	p.want(1, "diff --base HEAD --exit-code", "/etc/x")
}

func TestFilesThatAScriptDoesNotNameAreSecrets(t *testing.T) {
	p := withTasks(t, `{command: sh make.sh files, args: {creates: named}, run_once: true`+local,
		`{copy: {src: named, dest: /etc/a}}`, `{copy: {src: beside, dest: /etc/b}}`, `{copy: {src: below, dest: /etc/c}}`)
	p.write("make.sh", `echo CAN""ARY-key | tee named beside >"$1/below"`)
	p.write("files/input", "")
	p.commit()
	p.want(0, "prepare")
	p.want(0, "diff --base HEAD --exit-code")
	p.inspect("the redacted script", p.built("one", "--redact"))
	p.commit()
	p.want(0, "prepare", "nothing to prepare")
}

func TestTagsGiveNoTaskTheAnswerOfAnother(t *testing.T) {
	p := withTasks(t, `{include_tasks: token.yml, tags: a, vars: {to: a}}`, `{include_tasks: token.yml, tags: b, vars: {to: b}}`)
	p.write("token.yml", `
- {shell: echo $$, register: r, tags: always`+local+`
- {copy: {dest: "/etc/{{ to }}", content: "<{{ r.stdout }} {{ lookup('pipe', 'echo $$') }}>"}, tags: always}`)
	p.want(0, "prepare")
	last := func(script string) string {
		return regexp.MustCompile(`(?s).*(<\d+ \d+>)`).FindStringSubmatch(script)[1]
	}
	if all, tagged := last(p.built("one", "")), last(p.built("one", "--tags b")); all != tagged {
		t.Errorf("/etc/b gets %s, and under tags %s", all, tagged)
	}
	p.write("site.yml", strings.Replace(testkit.Read(t, p.path("site.yml")), "tags: a", "tags: c", 1))
	p.want(0, "prepare", "nothing to prepare")
}

func TestWhatAFailedCommandHasSaidIsKeptPrivately(t *testing.T) {
	p := withTasks(t, `{shell: "echo {{ db_password }}; echo no login >&2; exit {{ status }}", register: r, vars: {db_password: CANARY-word}`+local, usesOut)
	p.want(1, "prepare -e status=3", "secrets/.failure")
	report := testkit.Read(t, p.path("secrets/.failure"))
	if !strings.Contains(report, "rc: 3\nstdout: CANARY-word\nstderr: no login") {
		t.Errorf("the report is:\n%s", report)
	}
	if p.want(0, "prepare -e status=0"); p.has("secrets/.failure") {
		t.Error("the report is still there")
	}
}

func TestAFileThatIsReadAndThenRemovedIsRefused(t *testing.T) {
	p := withTasks(t, `{shell: mkdir -p tmp; echo 1 >tmp/made`+local, `{copy: {src: tmp/made, dest: /etc/x}}`, `{command: rm -r tmp, vars: {rolec_prepare: true}`+local)
	p.want(1, "prepare", "site.yml:6", "an earlier task reads")
}

func TestAGetWithABearerOfTheEnvironmentIsReplayedWithoutIt(t *testing.T) {
	p := withTasks(t, `{uri: {url: "`+greeter(t)+`", return_content: true, headers: {Authorization: "Bearer {{ lookup('env', 'SOME_TOKEN') }}"}}, register: r`+local, usesContent)
	t.Setenv("SOME_TOKEN", "abcdef")
	p.want(0, "prepare")
	t.Setenv("SOME_TOKEN", "")
	p.built("one", "")
}

func TestADiffShowsAChangedFilterOfASecret(t *testing.T) {
	const source = "class FilterModule:\n    def filters(self):\n        return {'mine': str.%s}\n"
	p := withTasks(t, `{copy: {dest: /etc/x, content: "{{ db_password | mine }}"}, vars: {db_password: CANARY-word}}`)
	p.write("filter_plugins/mine.py", fmt.Sprintf(source, "lower"))
	p.commit()
	p.write("filter_plugins/mine.py", fmt.Sprintf(source, "upper"))
	p.want(1, "diff --base HEAD --exit-code", "/etc/x")
}

func TestAnEditBesideThePlaybookRepeatsNoCommand(t *testing.T) {
	p := withTasks(t, `{shell: "echo $$ . '*'", register: r`+local, usesOut)
	p.want(0, "prepare")
	p.write("README", "new")
	p.want(0, "prepare", "nothing to prepare")
}
