package main_test

import (
	"testing"
)

func TestDownloadsThatOnlyABundleInstalls(t *testing.T) {
	s := newSite(t)
	s.handle("/data", reply(payload))
	s.write("site.yml", "- {hosts: all, gather_facts: false, roles: [app]}")
	s.write("roles/app/tasks/main.yml", `- {command: "cp {{ root }}/new/data {{ root }}/seen", changed_when: false, failed_when: false}`)
	s.run("rolec build -o before && git init -q && git add -A . ':!before' && git -c user.name=a -c user.email=a@example.com commit -qm first")
	s.write("roles/app/meta/rolec.yml", `downloads:
  - {url: "{{ url | default('http://me:canary@' ~ registry ~ '/data') }}", dest: "{{ dest | default(root ~ '/new/data') }}", checksum: "{{ sum | default('') }}"}
  - {url: "{{ server }}/never", dest: /never, when: false}
programs: ["{{ tool | default('sh') }}"]
`)
	s.run("rolec build && diff -r before/node1 out/node1 && sh out/node1/apply.sh && test ! -e root/new")
	s.omits("the review", s.run("rolec diff --base HEAD; true", "files that only a bundle installs", "/root/new/data"), "canary")

	s.exits(1, "rolec bundle -o b", "roles/app/meta/rolec.yml:2:5: error: "+s.url+"/data has not been fetched")
	s.exits(1, "rolec fetch -e sum="+digest("other"), "but its checksum is "+digest("other"))
	s.run("rolec fetch && rolec bundle -o b --secrets-to keys && ! grep -r canary b && rolec bundle -o b", "1 fetched")
	s.stopServing()
	s.run("sh b/install.sh node1 --check && test ! -e root/new", "changed=1")
	s.run("sh b/install.sh node1 && cat root/seen", "changed=1", payload)
	s.run("sh b/install.sh node1", "changed=0")

	s.run("rolec bundle -o moved -e dest=/elsewhere && ! cmp -s b/hosts/node1/revision moved/hosts/node1/revision")
	s.exits(1, "rolec bundle -o b -e tool=no-such-tool && sh b/install.sh node1", "install the program no-such-tool first", "Nothing was changed.")
	s.exits(1, "rolec check -e 'dest=relative sum=md5:0'", "dest must be an absolute path", "this checksum is no SHA-256")
	s.exits(1, "rolec check -e 'url=data tool=\"a b\"'", "this is not a URL", "this is not the name of a program")
}
