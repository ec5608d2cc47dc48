package controller_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

var recordWith = flag.String("record-with", "", "an ansible-playbook to record testdata/follow/expected.txt with")

// site is a name for the test's server, which is the proxy and the mirror of all that the test starts.
const site = "http://releases.example"

// archive packs files. A content that starts with "->" is a link, and a name that ends in a slash is a folder.
func archive(files map[string]string) string {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: name, Mode: 0o755, Size: int64(len(files[name])), ModTime: time.Unix(1e9, 0), Uid: os.Getuid(), Gid: os.Getgid()}
		if target, isLink := strings.CutPrefix(files[name], "->"); isLink {
			header.Typeflag, header.Linkname, header.Size = tar.TypeSymlink, target, 0
		}
		_ = writer.WriteHeader(header) // A buffer takes all.
		_, _ = writer.Write([]byte(files[name])[:header.Size])
	}
	writer.Close()
	zipped.Close()
	return packed.String()
}

func release(version string) string {
	return archive(map[string]string{
		"app/": "", "app/bin/": "", "app/bin/tool": "tool " + version + "\n", "app/share/": "", "app/share/empty/": "",
		"app/share/junk": "junk\n", "app/share/link": "->notes", "app/share/notes": "notes\n",
	})
}

// project is a folder with a playbook, beside a server of releases.
type project struct {
	*testing.T
	dir, cache string
	files      map[string]string
	requests   atomic.Int32
}

func newProject(t *testing.T, playbook string) *project {
	testkit.Need(t, "curl")
	p := &project{T: t, dir: t.TempDir(), cache: t.TempDir(), files: map[string]string{
		"/plain": "plain\n", "/latest": "latest\n", "/setup.sh": "#!/bin/sh\necho set up >\"$1\"\n",
		"/app-1.tar.gz": release("1"), "/app-2.tar.gz": release("2"), "/two.tar.gz": archive(map[string]string{"two": "two\n"}),
		"/one-amd64.tar.gz": archive(map[string]string{"one": "amd64\n"}), "/one-arm64.tar.gz": archive(map[string]string{"one": "arm64\n"}),
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.requests.Add(1)
		if r.URL.Path == "/latest" {
			w.Header().Set("Content-Disposition", "attachment; filename=latest-3")
		}
		if content, ok := p.files[r.URL.Path]; ok {
			fmt.Fprint(w, content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	for name, text := range map[string]string{
		"http_proxy": server.URL, "no_proxy": "", "ROLEC_MIRRORS": site + "=" + server.URL,
		"HOME": t.TempDir(), "ROLEC_CACHE_DIR": t.TempDir(), "ROLEC_STATE_DIR": t.TempDir(), "RELEASES_TOKEN": "",
	} {
		t.Setenv(name, text)
	}
	p.write("site.yml", playbook)
	p.write("hosts.ini", "[nodes]\na\nb\n")
	p.write("group_vars/all.yml", fmt.Sprintf("{site: %q, cache: %q, root: '%s/{{ inventory_hostname }}', version: 1}", site, p.cache, t.TempDir()))
	return p
}

func (p *project) write(name, content string) { testkit.Write(p, filepath.Join(p.dir, name), content) }

func (p *project) try(command string, args ...string) (log string, ok bool) {
	var out strings.Builder
	status := cli.Run(append([]string{command, "-C", p.dir, "-i", "hosts.ini"}, args...), &out, &out)
	return out.String(), status == 0
}

func (p *project) rolec(command string, args ...string) string {
	p.Helper()
	log, ok := p.try(command, args...)
	if !ok {
		p.Fatalf("rolec %s:\n%s", command, log)
	}
	return log
}

// build returns one of a host's files.
func (p *project) build(file string, args ...string) string {
	p.Helper()
	out := filepath.Join(p.TempDir(), "out")
	p.rolec("build", append(args, "-o", out)...)
	return testkit.Read(p, out, file)
}

func (p *project) run(shell testkit.Shell, script, state string, flags ...string) string {
	p.Helper()
	cmd := exec.Command(shell.Argv[0], slices.Concat(shell.Argv[1:], []string{"-s", "--"}, flags)...)
	cmd.Stdin, cmd.Env = strings.NewReader(script), append(os.Environ(), "ROLEC_STATE_DIR="+state)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%v:\n%s", err, out)
	}
	return string(out)
}

func (p *project) wantMention(text string, wants ...string) {
	p.Helper()
	for _, want := range wants {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == negated {
			p.Errorf("want %q in:\n%.3000s", want, text)
		}
	}
}

// describeTree has a line for each path in a folder.
func describeTree(t *testing.T, root string) string {
	var lines strings.Builder
	testkit.Succeed(t, filepath.Walk(root, func(name string, info fs.FileInfo, err error) error {
		if err != nil || name == root {
			return err
		}
		content, _ := os.Readlink(name)
		if info.Mode().IsRegular() {
			content = testkit.Read(t, name)
		}
		fmt.Fprintf(&lines, "%s %v %q\n", name[len(root)+1:], info.Mode(), content)
		return nil
	}))
	return lines.String()
}

func TestFollowedFilesEndAsUnderAnsible(t *testing.T) {
	const expected = "testdata/follow/expected.txt"
	p, root := newProject(t, testkit.Read(t, "testdata/follow/site.yml")), t.TempDir()
	roots := `{"root": "` + root + `/{{ inventory_hostname }}"}`
	if *recordWith != "" {
		cmd := exec.Command(*recordWith, "-i", "hosts.ini", "-c", "local", "-e", roots, "-e", "ansible_python_interpreter={{ansible_playbook_python}}", "site.yml")
		cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "LC_ALL=C.UTF-8")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, out)
		}
		testkit.Write(t, expected, describeTree(t, root+"/b"))
		return
	}
	testkit.Write(t, p.cache+"/app.tar.gz", "what an earlier run has left")
	first, second := p.build("b/apply.sh", "-e", roots), p.build("b/apply.sh", "-e", roots, "-e", "version=2")
	p.wantMention(p.rolec("fetch", "--list=files", "-e", "rolec_arch=arm64"), "/one-arm64.tar.gz", "!amd64", "/app-1.tar.gz", "/setup.sh")
	if left := describeTree(t, p.cache); p.requests.Load() > 0 || strings.Count(left, "\n") != 1 {
		t.Errorf("compiling has made %d requests, and left:\n%s", p.requests.Load(), left)
	}
	shells := []string{"dash"}
	if testkit.Thorough {
		shells = append(shells, "bash")
	}
	for _, name := range shells {
		shell, state := testkit.Shell{Argv: []string{testkit.Need(t, name)}}, t.TempDir()
		testkit.Succeed(t, os.RemoveAll(root+"/b"))
		p.run(shell, first, state)
		if diff := cmp.Diff(testkit.Read(t, expected), describeTree(t, root+"/b")); diff != "" {
			t.Errorf("%s (-Ansible +rolec):\n%s", name, diff)
		}
		p.requests.Store(0)
		p.wantMention(p.run(shell, first, state), " changed=0 ")
		p.wantMention(p.run(shell, first, state, "--check"), " changed=0 ")
		if p.requests.Load() > 0 {
			t.Errorf("%s: a second run has downloaded something", name)
		}

		before, _ := os.ReadDir(state + "/stock")
		p.wantMention(p.run(shell, second, state, "--check", "--diff"), "-tool 1\n+tool 2")
		p.run(shell, second, state)
		p.wantMention(describeTree(t, root+"/b"), `tool -rwxr-xr-x "tool 2\n"`, `"restarted\nrestarted\n"`)
		if after, _ := os.ReadDir(state + "/stock"); len(after) != len(before) {
			t.Errorf("%s: the stock has gone from %d entries to %d", name, len(before), len(after))
		}
	}
}

// checkedRelease verifies its download itself, and sends a token if there is one.
const checkedRelease = `
- hosts: nodes
  gather_facts: false
  vars:
    sent: "{{ {'Authorization': lookup('env', 'RELEASES_TOKEN')} if lookup('env', 'RELEASES_TOKEN') else {} }}"
  tasks:
    - delegate_to: localhost
      block:
        - get_url: {url: "{{ site }}/big", dest: "{{ cache }}/big", headers: "{{ sent }}"}
          register: download
        - uri: {url: "{{ site }}/sum", return_content: true}
          register: sum
        - stat: {path: "{{ download.dest }}", checksum_algorithm: sha256}
          register: found
        - assert: {that: found.stat.checksum == sum.content, fail_msg: mismatch}
    - copy: {src: "{{ download.dest }}", dest: "{{ root }}"}
      when: download is changed
`

func (p *project) publish(content string) (digest string) {
	digest = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	p.files["/big"], p.files["/sum"] = content, digest
	return digest
}

func TestPreparePinsWhatIsFollowed(t *testing.T) {
	p := newProject(t, checkedRelease)
	small := p.publish("small")
	p.wantMention(p.rolec("plan"), "stock "+site+"/big", "rolec prepare")
	refusal, _ := p.try("build", "-o", t.TempDir())
	p.wantMention(refusal, "error", "rolec prepare")
	p.wantMention(p.rolec("prepare", "--dry-run"), "pin "+site+"/big")
	if p.requests.Load() > 0 {
		t.Error("a review has made a request")
	}
	p.wantMention(p.rolec("prepare"), "wrote rolec.lock")
	p.wantMention(p.rolec("prepare"), "nothing to prepare")
	before := p.build("a/user-data", "--target=cloud-init")
	p.wantMention(p.build("a/apply.sh"), "pinned="+small)

	large := p.publish(strings.Repeat("large", 10<<20))
	p.rolec("prepare", "--update")
	script := p.build("a/apply.sh")
	p.wantMention(script, "pinned="+large, "!"+small)
	if after := p.build("a/user-data", "--target=cloud-init"); len(after) > len(before)+32 {
		t.Errorf("50 MB have made user-data grow from %d bytes to %d", len(before), len(after))
	}

	p.wantMention(p.rolec("fetch"), "0 fetched, 1 already in the cache")

	t.Setenv("RELEASES_TOKEN", "s3cr3t-t0ken")
	if p.build("a/apply.sh") != script {
		t.Error("a token that the download is known not to need has changed the script")
	}

	t.Setenv("RELEASES_TOKEN", "")
	p.publish("tampered")
	p.files["/sum"] = large
	refusal, _ = p.try("prepare", "--update")
	p.wantMention(refusal, "error", "mismatch")
}

// withTasks returns a play for the nodes.
func withTasks(tasks ...string) string {
	return "- hosts: nodes\n  gather_facts: false\n  tasks:\n    - " + strings.Join(tasks, "\n    - ") + "\n"
}

func TestWhatIsNotFollowedIsPrepared(t *testing.T) {
	const (
		copied   = `copy: {src: "{{ cache }}/x/plain", dest: "{{ root }}"}`
		folder   = `{file: {path: "{{ cache }}/x", state: directory}, delegate_to: localhost}`
		cleanUp  = `{file: {path: "{{ cache }}/x", state: absent}, delegate_to: localhost}`
		download = `{get_url: {dest: "{{ cache }}/x/plain", url: "{{ site }}/plain%s}, delegate_to: localhost, register: got}`
	)
	for name, c := range map[string]struct{ options, task string }{
		"a password":       {options: `", url_username: me, url_password: s3cr3t-t0ken`},
		"a header":         {options: `", headers: {X-Api-Key: s3cr3t-t0ken}`},
		"a token":          {options: `", headers: {X-Who: "{{ lookup('env', 'RELEASES_TOKEN') }}"}`},
		"a signed URL":     {options: `?token=s3cr3t-t0ken"`},
		"a lookup":         {`"`, `copy: {content: "{{ lookup('file', cache ~ '/x/plain') }}", dest: "{{ root }}.2"}`},
		"a template":       {`"`, `template: {src: "{{ cache }}/x/plain", dest: "{{ root }}.2"}`},
		"a command":        {`"`, `{shell: "echo more >>{{ cache }}/x/plain", delegate_to: localhost, run_once: true}`},
		"a field":          {`"`, `copy: {content: "{{ got.size }}", dest: "{{ root }}.2"}`},
		"a file beside it": {`"`, `{copy: {content: other, dest: "{{ cache }}/x/other"}, delegate_to: localhost}` + "\n    - " + `copy: {src: "{{ cache }}/x", dest: "{{ root }}.2"}`},
	} {
		t.Run(name, func(t *testing.T) {
			tasks := []string{folder, fmt.Sprintf(download, c.options), c.task, copied, cleanUp}
			p := newProject(t, withTasks(slices.DeleteFunc(tasks, func(task string) bool { return task == "" })...))
			t.Setenv("RELEASES_TOKEN", "s3cr3t-t0ken")
			p.wantMention(p.rolec("plan", "-l", "a"), "!s3cr3t")
			p.rolec("prepare", "-l", "a")
			p.wantMention(p.build("a/apply.sh", "-l", "a"), "content='plain\n", "!s3cr3t", "!releases.example")
			if c.task == "" {
				p.wantMention(p.build("a/apply.sh", "-l", "a", "-e", `{"rolec_node_downloads": ["`+site+`"]}`), "s3cr3t", "stock_download")
			}
		})
	}
}

func TestDownloadsThatStayOnTheController(t *testing.T) {
	download := func(url string) string {
		return `{get_url: {url: "` + url + `", dest: "{{ cache }}/big"}, delegate_to: localhost, run_once: true}`
	}
	const copied = `copy: {src: "{{ cache }}/big", dest: "{{ root }}"}`
	p := newProject(t, "")
	for _, url := range []string{"file:///srv/big", "http://localhost:8080/big", "http://127.0.0.1/big", "http://[::1]/big"} {
		p.write("site.yml", withTasks(download(url), copied))
		p.wantMention(p.rolec("plan"), "!stock", "rolec prepare")
	}

	p.write("site.yml", withTasks(download(site+"/big")))
	warning, _ := p.try("check")
	p.wantMention(warning, "needs-rollout", "this task runs on the controller")

	p.write("site.yml", withTasks(download("http://me:s3cr3t-t0ken@releases.example/big"), copied))
	p.publish(strings.Repeat("large", 13<<20))
	log, _ := p.try("prepare")
	p.wantMention(log, "larger than the limit", "its URL holds a secret", "rolec_node_downloads", "rolec bundle", "!s3cr3t")
}

func TestAVersionThatIsLookedUpIsFollowed(t *testing.T) {
	p := newProject(t, withTasks(
		`{uri: {url: "{{ site }}/version", return_content: true}, register: newest, delegate_to: localhost, run_once: true}`,
		`{file: {path: "{{ cache }}/x", state: directory}, delegate_to: localhost}`,
		`{get_url: {url: "{{ site }}/app-{{ newest.content }}.tar.gz", dest: "{{ cache }}/x/{{ newest.content }}.tar.gz"}, delegate_to: localhost}`,
		`{unarchive: {src: "{{ cache }}/x/{{ newest.content }}.tar.gz", dest: "{{ cache }}/x"}, delegate_to: localhost}`,
		`copy: {src: "{{ cache }}/x/app/bin/tool", dest: "{{ root }}"}`))
	p.files["/version"] = "2"
	p.rolec("check")
	p.rolec("prepare")
	p.wantMention(p.build("b/apply.sh"), site+"/app-2.tar.gz", "pinned=")
	if left := describeTree(t, p.cache); left != "" {
		t.Errorf("prepare has left:\n%s", left)
	}
}

func TestAProjectInTheFolderOfADownload(t *testing.T) {
	p := newProject(t, "")
	around := filepath.Dir(p.dir)
	p.write("templates/own.j2", "own")
	p.write("site.yml", `- hosts: localhost
  gather_facts: false
  tasks:
    - unarchive: {src: "{{ site }}/two.tar.gz", dest: `+around+`, remote_src: true}
`+withTasks(`template: {src: own.j2, dest: "{{ root }}"}`, `copy: {src: `+around+`/two, dest: "{{ root }}"}`,
		`{copy: {src: misspelt, dest: "{{ root }}"}, when: typo is defined}`))
	p.wantMention(p.build("a/apply.sh"), "stock_download")
	refusal, _ := p.try("check", "-e", "typo=1")
	p.wantMention(refusal, `"misspelt" was not found`)
	refusal, _ = p.try("check", "-l", "a")
	p.wantMention(refusal, "add localhost to the limit")
}
