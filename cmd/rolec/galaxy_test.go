package main_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// galaxyStandIn copies from ~/server. e2e/workflow_test.go has the real ansible-galaxy.
const galaxyStandIn = `#!/bin/sh
field() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p" requirements.yml; }
version=$(field version)
mkdir "$1s" && cp -R "$HOME/server/$(field name)/${version:-any}/." "$1s"
`

const (
	diffBase = "rolec diff --base HEAD --exit-code"
	install  = "rolec diff --base HEAD --print-install >~/install.sh && sh -e ~/install.sh"
)

type galaxySite struct {
	*site
	home string
}

func newGalaxySite(t *testing.T, uses, requirements string) galaxySite {
	testkit.Need(t, "git")
	s := galaxySite{newSite(t), t.TempDir()}
	s.env = []string{"HOME=" + s.home, "PATH=" + s.home + ":" + os.Getenv("PATH"), "ROLEC_ANSIBLE=none"}
	testkit.Succeed(t, os.WriteFile(s.home+"/ansible-galaxy", []byte(galaxyStandIn), 0o755))
	s.write(".gitignore", "/roles/*\n!/roles/*.yml\n/collections/ansible_collections\n/out\n")
	s.write("site.yml", "[{hosts: all, gather_facts: false, roles: ["+uses+"]}]")
	s.write("requirements.yml", requirements)
	s.run("git init -q && " + commit)
	return s
}

// publish has the server give a role for a version. The role's task names both.
func (s galaxySite) publish(name, version, dependencies string) {
	dir := fmt.Sprintf("%s/server/%s/%s/%[2]s/", s.home, name, version)
	testkit.Write(s, dir+"tasks/main.yml", fmt.Sprintf("[{command: 'echo %s-%s {{ role_path }}'}]", name, version))
	testkit.Write(s, dir+"meta/main.yml", "dependencies: ["+dependencies+"]")
	testkit.Write(s, dir+"meta/.galaxy_install_info", "version: "+version)
}

// publishCollection has the server give a release of acme.tools for a range.
func (s galaxySite) publishCollection(versions, release, module string) {
	dir := fmt.Sprintf("%s/server/acme.tools/%s/ansible_collections/acme/tools/", s.home, versions)
	testkit.Write(s, dir+"MANIFEST.json", `{"collection_info": {"version": "`+release+`"}}`)
	testkit.Write(s, dir+"roles/r/tasks/main.yml", "[{acme.tools.m: }]")
	testkit.Write(s, dir+"plugins/modules/m.py", "#!/usr/bin/python\n# WANT_JSON\nprint('"+module+"')\n")
}

// have installs what was published, as its user would.
func (s galaxySite) have(published, folder string) {
	s.run(fmt.Sprintf("mkdir -p %s && cp -R ~/server/'%s'/. %[1]s", folder, published))
}

func TestAChangedRoleIsCompared(t *testing.T) {
	for name, folder := range map[string]string{"in the project": "roles", "at home": "~/.ansible/roles"} {
		t.Run(name, func(t *testing.T) {
			s := newGalaxySite(t, "acme.web", "[{name: acme.web, version: 1.0.0}]")
			for _, v := range []string{"1.0.0", "2.0.0"} {
				s.publish("acme.web", v, "{role: acme.dep, version: "+v+"}")
				s.publish("acme.dep", v, "")
			}
			s.exits(1, diffBase, "does not compile", "lacks the unchanged role acme.web (1.0.0)")
			s.have("acme.web/1.0.0", folder)
			s.have("acme.dep/1.0.0", folder)
			s.run(diffBase, "No host changes")

			s.write("requirements.yml", "roles: ['acme.web,1.0.0']")
			s.run(diffBase, "No host changes")
			s.write("requirements.yml", "roles: ['acme.web,2.0.0']")
			s.exits(1, "rolec diff --base HEAD", "lacks the work tree's role acme.web (2.0.0), as the installed copy is 1.0.0")

			s.have("acme.web/2.0.0", folder)
			s.have("acme.dep/2.0.0", folder)
			told := s.exits(1, "rolec diff --base HEAD", "lacks the base's role acme.web (1.0.0)")
			_, commands, _ := strings.Cut(told, "compare again:")
			s.run(commands)
			s.exits(1, "rolec diff --base HEAD", "lacks the base's role acme.dep (1.0.0)")
			s.exits(1, install+" && "+diffBase, "role acme.dep: 2.0.0 in place of 1.0.0", "acme.web-1.0.0", "acme.web-2.0.0", "acme.dep-1.0.0", "acme.dep-2.0.0")

			s.write("requirements.yml", "[{name: acme.web, version: 1.0.0}]")
			s.run(diffBase, "No host changes")
			s.exits(1, "rm -r $ROLEC_CACHE_DIR/galaxy && "+diffBase, "the unchanged role acme.web (1.0.0), as the installed copy is 2.0.0")
		})
	}
}

func TestAChangedRequirementIsNeverNoChange(t *testing.T) {
	s := newGalaxySite(t, "web", "[{include: more.yml}]")
	const entry = "[{name: web, src: 'git+https://me:canary@example.test/%s.git', version: main}]"
	s.write("more.yml", fmt.Sprintf(entry, "old"))
	s.publish("web", "main", "")
	s.have("web/main", "roles")
	s.run(commit+" && "+diffBase, "No host changes")

	// The installed copy could be from either source.
	s.write("more.yml", fmt.Sprintf(entry, "new"))
	s.exits(1, diffBase, "more.yml:1:2: error", "--trust")
	s.exits(1, diffBase+" --trust", "the base's role web", "the work tree's role web")
	s.run("rolec diff --base HEAD --trust --print-install | sh -e")
	for format, want := range map[string]string{"text": "hosts may too", "markdown": "**Requirements**", "json": `"new": "main from https://example.test/new.git"`} {
		s.omits("the report", s.exits(1, diffBase+" --format "+format, want), "No host changes", "canary")
	}

	// The branch may have moved by the time of another base.
	s.exits(1, "touch a && git add a && git -c user.name=a -c user.email=a@b commit -qm a && "+diffBase+" --trust", "lacks the base's role web")
}

func TestAddedAndRemovedRequirements(t *testing.T) {
	s := newGalaxySite(t, "", "[]")
	s.publish("acme.web", "any", "")
	s.write("roles/requirements.yml", "[acme.web]")
	s.tasks("import_role: {name: acme.web}")
	s.have("acme.web/any", "~/.ansible/roles")
	s.omits("a stranger's review", s.exits(1, diffBase, "lacks the work tree's role acme.web"), "acme.web-any")
	s.exits(1, diffBase+" --trust", "role acme.web: new: any version", "acme.web-any")
	s.exits(1, "rolec check --confined", "was not found")
	s.run(install + " && rolec check --confined")

	s.have("acme.web/any", "roles")
	s.run(commit)
	s.write("roles/requirements.yml", "[]")
	s.exits(1, diffBase, `the role "acme.web" was not found`, "the work tree, does not compile")
	s.tasks("command: a")
	s.exits(1, diffBase, "role acme.web: no longer", "acme.web-any")
}

func TestOnlyACollectionsModuleChanges(t *testing.T) {
	s := newGalaxySite(t, "acme.tools.r", "collections: [{name: acme.tools, version: '>=1.0.0,<2.0.0'}]")
	s.publishCollection(">=1.0.0,<2.0.0", "1.5.0", "old")
	s.publishCollection(">=2.0.0", "2.1.0", "new")
	s.have("acme.tools/>=1.0.0,<2.0.0", "~/.ansible/collections")
	s.run("rolec fetch --modules && "+commit+" && "+diffBase, "No host changes")

	s.write("requirements.yml", "collections: ['acme.tools:>=2.0.0']")
	s.exits(1, diffBase, "lacks the work tree's collection acme.tools (>=2.0.0), as the installed copy is 1.5.0")
	s.have("acme.tools/>=2.0.0", "~/.ansible/collections")
	s.exits(1, diffBase, "rolec.lock pins the module acme.tools.m as it is in another copy")
	s.exits(1, "rolec fetch --modules && "+diffBase, "lacks the base's collection acme.tools")
	s.exits(1, install+" && "+diffBase, "The host changes", "acme.tools.m")
}

func TestPinsStandInForAnUnchangedCollection(t *testing.T) {
	s := newGalaxySite(t, "", "collections: [{name: acme.tools, version: 1.0.0}]")
	s.publishCollection("1.0.0", "1.0.0", "old")
	s.publishCollection("2.0.0", "2.0.0", "new")
	s.tasks("acme.tools.m:")
	s.have("acme.tools/1.0.0", "collections")
	s.run("rolec fetch --modules && " + commit)
	s.have("acme.tools/2.0.0", "collections")
	s.run(diffBase+" && rm -r collections && "+diffBase, "No host changes")

	s.write("ansible.cfg", s.read("ansible.cfg")+"[galaxy]\nserver_list = hub\n[galaxy_server.hub]\nurl = https://example.test/\n")
	s.exits(1, diffBase, "setting Galaxy servers: new: https://example.test/")
}

func TestAStrangersRequirementsAreJudged(t *testing.T) {
	const known = "{name: web, src: 'git+https://example.test/web.git', version: '%s'}"
	s := newGalaxySite(t, "", "["+fmt.Sprintf(known, "v1")+"]")
	for requirements, want := range map[string]string{
		"[{name: ../a, src: acme.web}]":                              "outside the folder of roles",
		"[{name: /a, src: acme.web}]":                                "outside the folder of roles",
		"[{name: a, src: ../a.tar.gz}]":                              "nothing from its source",
		"[{name: a, src: --help, scm: git}]":                         "nothing from its source",
		"[{name: -a, src: acme.web}]":                                "name is not plain",
		"[" + fmt.Sprintf(known, "--help") + "]":                     "version is not plain",
		"collections: [{name: a.b, source: 'https://example.test'}]": "nothing from its source",
		"collections: [{source: ../a, type: dir}]":                   "nothing from its source",
		"collections: ['git+https://example.test/web.git']":          "git repository's links",
		"[{include: ../a.yml}]":                                      "does not have this file",
		"['acme.web,1.0.0', 'acme.web,2.0.0']":                       "required twice",
		"roles: acme.web":                                            "expected a list",
		"[{version: v1}]":                                            "names no role",
	} {
		s.write("requirements.yml", requirements)
		s.omits(requirements, s.exits(1, "rolec diff --base HEAD --print-install", "requirements.yml:1:", want), "requirements.yml -p")
	}
}

func TestAnInstalledCopyHidesAndShowsNothing(t *testing.T) {
	s := newGalaxySite(t, "acme.web", "[acme.web]")
	s.publish("acme.web", "any", "")
	s.have("acme.web/any", "~/.ansible/roles")
	s.run(`cd ~/.ansible/roles && echo canary >~/key && mkdir acme.web/files && ln -s ~/key acme.web/files/a && ln -s ../../../../key acme.web/files/b &&
		ln -s loop/a acme.web/files/loop && echo canary >acme.web/files/c && echo c >acme.web/.gitignore && echo shown >acme.web/files/d &&
		ln -s d acme.web/files/e && mkdir other && echo canary >other/f`)
	const files = "{{ playbook_dir }}/~/.ansible/roles/acme.web/files/"
	for _, name := range []string{"a", "b", "c", "loop", "../../other/f"} {
		s.tasks("copy: {src: '" + files + name + "', dest: /a}")
		s.omits("the diff", s.run("rolec diff --base HEAD || true"), "canary", "goroutine")
	}
	s.tasks("copy: {src: '" + files + "e', dest: /a}")
	s.exits(1, diffBase, "+shown")

	// A file that is committed into an installed copy is not the base's.
	s.have("acme.web/any", "roles")
	s.write("roles/acme.web/tasks/main.yml", "[{command: echo added}]")
	s.exits(1, "git checkout -q site.yml && git add -f roles/acme.web/tasks/main.yml && "+diffBase, "lacks the unchanged role")
	s.exits(1, install+" && "+diffBase, "echo added")
}

func TestALinkChangesASourceInTheRepository(t *testing.T) {
	const entry = "collections: [{name: acme.tools, source: ./tools, type: dir, version: '%s'}]"
	s := newGalaxySite(t, "", fmt.Sprintf(entry, "1.0.0"))
	s.run("mkdir tools lib && touch tools/galaxy.yml lib/a && " + commit)
	for _, target := range []string{"~/ansible-galaxy", "~", "../lib", "../.git/config"} {
		s.run("ln -sfn " + target + " tools/link && git add -A")
		s.exits(1, "rolec diff --base HEAD --print-install", "nothing from its source")
	}
	s.write("requirements.yml", fmt.Sprintf(entry, ">=1.0.0"))
	s.omits("the commands", s.run("rm tools/link && rolec diff --base HEAD --print-install", "./base/tools"), `"name":"/`)
}

func TestARequirementHidesNoChange(t *testing.T) {
	s := newGalaxySite(t, "", "collections: ['acme.tools:>=1.0.0']")
	s.write("collections/requirements.yml", "collections: ['acme.tools:1.0.0']")
	s.exits(1, commit+" && rm -r collections && "+diffBase, "collection acme.tools: no longer: 1.0.0")

	s.write("requirements.yml", "[]")
	s.run(commit)
	s.publish("node1", "any", "")
	s.write("roles/requirements.yml", "[{name: node1, src: acme.web}]")
	s.write("host_vars/node1", "unseen: 1")
	s.write("ansible.cfg", s.read("ansible.cfg")+"roles_path = host_vars\n")
	s.exits(1, "git add -A && "+install+" && "+diffBase, "the role node1 would be installed in place of host_vars/node1")
}
