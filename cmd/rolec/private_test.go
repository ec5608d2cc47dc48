package main_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

const commit = "git add . && git -c user.name=a -c user.email=a@b commit -qm a"

func TestASecretInAStoredNameIsAnError(t *testing.T) {
	s := newSite(t)
	s.env = []string{"TOKEN=canary"}
	s.handle("/canary/f", reply("a"))
	s.handle("/public", reply("b"))
	const secretURL = `get_url: {url: "{{ server }}/{{ lookup('env', 'TOKEN') }}/f", dest: "{{ root }}/f"`
	hashed := fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.url+"/canary/f")))

	s.tasks(secretURL+"}", `get_url: {url: "http://me:{{ lookup('env', 'TOKEN') }}@{{ registry }}/public", dest: "{{ root }}/g"}`)
	out := s.exits(1, "rolec fetch", "site.yml:4:5: error: this URL is made from a secret", "1 fetched")
	out += s.exits(1, "rolec fetch --list") + s.exits(1, "rolec bundle -o b")
	s.omits("the lock or a message", out+s.read("rolec.lock"), "canary", hashed)

	s.tasks(secretURL + `, checksum: "` + digest("a") + `"}`)
	s.omits("the lock or a message", s.run("rolec fetch && rolec bundle -o b && cat rolec.lock b/rolec.lock b/CONTENTS.txt", digest("a")), "canary", hashed)

	// A pin that was made before the URL was a secret, or before a checksum named it, still holds.
	s.tasks(secretURL + "}")
	for _, name := range []string{s.url + "/canary/f", "secret://" + hashed} {
		s.write("rolec.lock", fmt.Sprintf("version: 1\ndownloads:\n  %s: {digest: %s}\n", name, digest("a")))
		s.run("rolec build && cat out/node1/apply.sh", hexOf("a"))
	}

	s.tasks(`copy: {content: "{{ lookup('password', 'secrets/' ~ lookup('env', 'TOKEN')) }}", dest: /a}`)
	s.omits("the build", s.exits(1, "rolec build", "the name of this secret depends on a secret")+s.run("ls -R; cat rolec.lock"), "secrets/canary")
	s.tasks(`{copy: {content: "{{ lookup('password', 'secrets/' ~ item.name) }}", dest: /a}, loop: [{name: a, token: canary}]}`)
	s.run("rolec build && cat rolec.lock", "secrets/a")

	s.tasks("command: a")
	s.omits("the images", s.exits(1, `rolec fetch --list -e '{"rolec_images": ["a.test/{{ lookup(\"env\", \"TOKEN\") }}:1"]}'`, "this image is made from a secret"), "canary")
}

func TestWhatHoldsASecretStaysOutOfGit(t *testing.T) {
	testkit.Need(t, "git")
	s := newSite(t)
	s.env = []string{"TOKEN=canary"}
	s.tasks(`copy: {content: "{{ lookup('env', 'TOKEN') }}", dest: /a}`)
	s.run("git init -q && " + commit + " && rolec build && rolec bundle -o b.tar.gz && rolec bundle -o b && rolec bundle -o b2.tar.gz --secrets-to keys")
	if got := s.run("git status --porcelain -uall"); got != "?? .gitignore\n?? b2.tar.gz\n" {
		t.Errorf("git sees:\n%s", got)
	}

	s.tasks("command: a")
	const build = "rolec build --target cloud-init --remote-base 'https://me:canary@example.test/a?sig=canary1'"
	s.omits("a public part", s.run(build+" && cat out/manifest.json && git status --porcelain -uall", "https://me:xxxxx@example.test/a"), "canary", "?? out")
	s.run("grep -q canary out/node1/user-data && ls -l out/node1/user-data", "-rw-------")
	s.run(build + " --redact && ! grep -r canary out")
	s.omits("an error", s.exits(2, "rolec build --remote-base ftp://me:canary@example.test/"), "canary")
}

func TestDroppingAnIgnoreRuleShowsNoFile(t *testing.T) {
	testkit.Need(t, "git")
	s := newSite(t)
	s.write(".gitignore", "*.local\n")
	s.tasks("command: a")
	s.run("git init -q && " + commit)
	s.write(".gitignore", "")
	s.write("kept.local", "canary")
	s.write("added.local", "for all to read")
	s.tasks("copy: {src: kept.local, dest: /a}", "copy: {src: added.local, dest: /b}")
	s.omits("the diff", s.run("git add added.local && rolec diff --base HEAD", "<secret file kept.local", "for all to read"), "canary")
}

func TestPlainVariablesBesideAVaultAreNotHashed(t *testing.T) {
	s := newSite(t)
	s.write("vars/all/vault.yml", "$ANSIBLE_VAULT;1.1;AES256\n3030\n")
	s.tasks("include_vars: {dir: all, name: all}", `copy: {content: "{{ all.db_password }}", dest: /a}`)
	redacted := func(password string) string {
		s.write("vars/all/plain.yml", "db_password: "+password)
		return s.run("rolec build --redact >/dev/null 2>&1 && rolec vars node1 all && cat out/node1/apply.sh", "<secret all ")
	}
	before, old := redacted("first"), t.TempDir()
	s.run("cp -R . " + old)
	if redacted("second") != before {
		t.Error("redacted output depends on the password")
	}
	s.exits(1, "rolec diff --exit-code "+old+" .", "changed: write /a")
	s.run("rolec diff --exit-code . .")
}

func TestWhichFilesAReaderHas(t *testing.T) {
	testkit.Need(t, "git")
	s, elsewhere := newSite(t), t.TempDir()
	s.env = []string{"HOME=" + elsewhere}
	s.write(".gitignore", "*.key\n/roles/installed\n")
	for _, role := range []string{"roles/installed", "roles/own"} {
		s.write(role+"/tasks/main.yml", "[{copy: {src: a.key, dest: /role}}]")
	}
	s.write("roles/installed/files/a.key", "shown-installed")
	s.write("roles/own/files/a.key", "canary")
	s.write("tracked.key", "shown-tracked")
	s.write("private.key", "canary")
	s.write("deep/site.yml", `- hosts: all
  gather_facts: false
  roles: [../roles/own, at_home]
  tasks: [{copy: {src: "{{ item }}", dest: /a}, loop: [../tracked.key, ../private.key, ~/.ssh/id]}]
`)
	s.tasks("import_role: {name: installed}")
	s.run(`mkdir -p ~/.ssh ~/.ansible/roles && echo canary >~/.ssh/id && cp -r roles/installed ~/.ansible/roles/at_home &&
		echo shown-at-home >~/.ansible/roles/at_home/files/a.key && git init -q && git add -f tracked.key && ` + commit)
	s.run("rolec build --redact && cat out/node1/apply.sh", "shown-installed")
	const redact = "rolec build --redact -C deep -i node1, "
	s.omits("the script", s.run(redact+"&& cat deep/out/node1/apply.sh", "shown-tracked", "shown-at-home", "<secret file private.key>"), "canary")

	// A revision has none of these files, which is no change to them. Nor can a new rule hide a change.
	s.tasks("copy: {src: private.key, dest: /a}", "copy: {src: tracked.key, dest: /b}")
	s.run("rm -r deep/out && " + commit + " && rolec diff --base HEAD --exit-code")
	s.run("echo shown-changed >tracked.key && rolec diff --base HEAD", "+shown-changed")
	s.run(redact + "&& rm ~/.ssh/id private.key roles/own/files/a.key && " + redact + "--verify")
}

func TestReviewsStayUseful(t *testing.T) {
	s := newSite(t)
	s.write("vars/prod.yml", "colour: blue\ntoken_ttl: 60\npassword_file: /etc/x\nuse_password: true\nadmin_password: ''\ndb_password: canary\n")
	s.write("prod.yml", "[{command: echo included}]")
	s.write("host_vars/node1.yml", `rolec_platform: "{{ lookup('env', 'PLATFORM') | default('flatcar', true) }}"`)
	s.write("site.yml", `- hosts: "{{ lookup('env', 'TARGET') | default('all', true) }}"
  vars: {stage: "{{ lookup('env', 'STAGE') }}"}
  vars_files: ["vars/{{ stage }}.yml"]
  tasks:
  - include_tasks: "{{ stage }}.yml"
  - command: echo {{ colour }} {{ token_ttl + 1 }} {{ password_file }} {{ use_password }} {{ admin_password | length }}
  - assert: {that: [db_password | length > 3, "stage in ['prod', 'test']"]}
  - {command: echo branch, when: db_password != '' and stage == 'prod'}
  - {command: "echo {{ item }}", loop: "{{ lookup('env', 'WORDS').split(',') }}"}
  - get_url: {url: "{{ lookup('env', 'MIRROR') }}/f", dest: "{{ lookup('env', 'HOME') }}/f", timeout: "{{ lookup('env', 'WAIT') | default(5, true) }}"}
  - copy: {src: "{{ lookup('env', 'HOME') }}/prod.yml", dest: /etc/copied}
  - {copy: {content: "a {{ db_password }}", dest: /etc/app.conf, mode: "0600"}, no_log: true, notify: restart}
  - {lineinfile: {path: /etc/other.conf, regexp: ^a=, line: a=canary}, no_log: true, notify: restart}
  - systemd: {name: app, state: started, enabled: true}
  handlers: [{name: restart, systemd: {name: app, state: restarted}}]
`)
	s.env = []string{"STAGE=prod", "WORDS=canary,b", "MIRROR=https://canary.test"}
	out := s.run("rolec plan --strict && rolec check --strict && rolec build --redact --strict && cat out/node1/apply.sh", "flatcar", "included", "blue", "61", "/etc/x", "branch", "/etc/app.conf")
	s.omits("a review", out+s.run("rolec vars node1", "token_ttl = 60", `password_file = "/etc/x"`, "db_password = <secret db_password>"), "canary")

	s.run(`sed -i.bak 's/^- hosts: .*/- hosts: all/; s/vars\/{{ stage }}/vars\/prod/' site.yml && rm -r host_vars out && mkdir old && cp -r *.* hosts vars group_vars old/`)
	s.write("vars/prod.yml", s.read("vars/prod.yml")[:len(s.read("vars/prod.yml"))-1]+"2\n")
	s.omits("the diff", s.run("rolec diff old .", "changed: write /etc/app.conf", "app.service restarts"), "canary")
}
