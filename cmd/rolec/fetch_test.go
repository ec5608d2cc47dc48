package main_test

import (
	"compress/gzip"
	"crypto/md5"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

const payload = "the payload\n"

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(code)
	}
}

// truncated sends the start of the payload, having promised all of it.
func truncated(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(payload)))
	fmt.Fprint(w, payload[:4])
	w.(http.Flusher).Flush()
}

func stalled(w http.ResponseWriter, r *http.Request) {
	truncated(w, r)
	<-r.Context().Done()
}

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func TestFetchRefusesBadReplies(t *testing.T) {
	for name, test := range map[string]struct {
		handler  http.HandlerFunc
		flags    string
		want     string
		requests int
	}{
		"truncated": {truncated, "", "the reply was cut short (2 attempts)", 2},
		"corrupt":   {reply("the paylaod\n"), "", "but its checksum is " + digest(payload), 1},
		"stalled":   {stalled, "--timeout 100ms", "the server was silent for 100ms", -1},
		"silent":    {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "--timeout 100ms", "the server was silent", -1},
		"404":       {status(http.StatusNotFound), "", "404 Not Found", 1},
		"429":       {status(http.StatusTooManyRequests), "", "429 Too Many Requests (2 attempts)", 2},
		"loop":      {redirect("/file"), "", "redirected more than 20 times", 21},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.handle("/file", test.handler)
			s.tasks(getURL("file", "checksum: "+digest(payload)))
			s.exits(1, "rolec fetch --retries 1 "+test.flags, "site.yml:4:5: error: cannot fetch "+s.url+"/file", test.want, "hint: ")
			if got := s.count("/file"); test.requests >= 0 && got != test.requests {
				t.Errorf("%d requests, want %d", got, test.requests)
			}
			s.expectCache(0)
			s.run(`test ! -e rolec.lock && test -z "$(find "$ROLEC_CACHE_DIR" -type f)"`)
		})
	}
}

func TestFetchOutlastsBadReplies(t *testing.T) {
	s := newSite(t)
	s.handle("/cut", truncated, reply(payload))
	s.handle("/busy", status(http.StatusTooManyRequests), reply("busy"))
	s.handle("/down", status(http.StatusBadGateway), reply("down"))
	s.handle("/slow", stalled, reply("slow"))
	s.handle("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		defer packer.Close()
		fmt.Fprint(packer, "packed")
	})
	s.tasks(getURL("cut", ""), getURL("busy", ""), getURL("down", ""), getURL("slow", ""), getURL("packed", ""))
	out := s.run("rolec fetch --timeout 1s --retries 8 -j 5", "5 fetched, 0 already")
	s.omits("output that goes to no terminal", out, "\x1b", "\r")
	s.mentions("the lock", s.read("rolec.lock"), digest(payload), digest("busy"), digest("down"), digest("slow"), digest("packed"))
	s.expectCache(5)
	s.stopServing()
	s.run("rolec fetch", "0 fetched, 5 already")
}

func TestFetchKeepsCredentialsToItself(t *testing.T) {
	s, other := newSite(t), anotherSite(t)
	other.handle("/elsewhere", func(w http.ResponseWriter, r *http.Request) {
		s.omits("a redirected request", fmt.Sprint(r.Header), "Authorization", "canary")
		w.Header().Set("Content-Disposition", `attachment; filename="../served.txt"`)
		fmt.Fprint(w, payload)
	})
	s.handle("/private", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "canary1" || r.FormValue("token") != "canary2" || r.Header.Get("X-Key") != "canary3" {
			t.Errorf("the server got %v, %v", r.URL, r.Header)
		}
		redirect(other.url+"/elsewhere")(w, r)
	})
	s.handle("/canary4/file", reply("by a secret path"))
	s.write("secrets/path", "canary4")
	s.tasks(`get_url: {url: "http://me:canary1@{{ registry }}/private?v=1&token=canary2", dest: "{{ root }}", headers: {X-Key: canary3}}`,
		`get_url: {url: "{{ server }}/{{ lookup('file', 'secrets/path') }}/file", dest: "{{ root }}/file", checksum: "`+digest("by a secret path")+`"}`)

	out := s.run("rolec fetch && rolec fetch --list && cat rolec.lock", s.url+"/private?v=1:", "secret://", "name: served.txt")
	s.omits("the output", out, "canary")
	s.stopServing()
	s.omits("a failure", s.exits(1, "ROLEC_CACHE_DIR=empty rolec fetch 2>&1 | grep error: && exit 1", "404"), "canary")
	out = s.run("rolec bundle -o b --secrets-to apart && ! grep -r canary b && ROLEC_SECRETS=apart/node1.secrets sh b/install.sh node1")
	s.omits("a download into a folder", out, "Is a directory")
	s.run("cat root/served.txt root/file", payload+"by a secret path")
}

func TestHostIsNotGivenAnothersFile(t *testing.T) {
	s := newSite(t)
	s.write("hosts", "node1\nnode2\n")
	s.handle("/file", reply(payload))
	for _, asking := range []string{
		`url: "{{ server }}/file?token={{ inventory_hostname }}"`,
		`url: "{{ server }}/file", headers: {X-For: "{{ inventory_hostname }}"}`,
		`url: "{{ server }}/file", url_username: "{{ inventory_hostname }}", url_password: x`,
	} {
		s.tasks(`get_url: {` + asking + `, dest: /file, checksum: "{{ sum | default(omit) }}"}`)
		s.run("rolec fetch -e sum=" + digest(payload) + " && rolec bundle -o b -e sum=" + digest(payload))
		for _, command := range []string{"fetch", "bundle -o b"} {
			s.exits(1, "rolec "+command, "site.yml:4:5: error: "+s.url+"/file is asked for with different credentials or headers")
		}
	}
}

func TestUnescapedPasswordIsNotListed(t *testing.T) {
	s := newSite(t)
	s.tasks(`get_url: {url: "http://me:can/ary@a.test/a", dest: /a}`, `get_url: {url: "http://b.test:80/@scope/b", dest: /b}`, `get_url: {url: "http://[::1]/@c", dest: /c}`)
	if got, want := s.run("rolec fetch --list=files"), "http://[::1]/@c\nhttp://a.test/a\nhttp://b.test:80/@scope/b\n"; got != want {
		t.Errorf("the list is:\n%s", got)
	}
}

func TestFetchThroughMirrorAndProxy(t *testing.T) {
	s := newSite(t)
	s.handle("/mirror/v1/a", func(w http.ResponseWriter, r *http.Request) {
		s.omits("the mirror's request", fmt.Sprint(r.Header), "Authorization")
		fmt.Fprint(w, "a")
	})
	s.handle("/b", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "by proxy from ", r.Host) })
	s.tasks(`get_url: {url: "http://origin.test/v1/a", dest: /a, url_username: me, url_password: x}`, `get_url: {url: "http://origin.test.other.test/b", dest: /b}`)
	s.env = []string{"http_proxy=" + s.url, "ROLEC_MIRRORS=http://origin.test=" + s.url + "/mirror"}
	s.run("rolec fetch && cat rolec.lock", "http://origin.test/v1/a:\n    digest: "+digest("a"), digest("by proxy from origin.test.other.test"))
	s.omits("wrong usage", s.exits(2, "rolec fetch --mirror http://a.test=me:canary@b.test", "must start with"), "canary")
}

func TestFetchChecksCertificates(t *testing.T) {
	s := newSite(t)
	server := httptest.NewUnstartedServer(reply(payload))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	s.tasks(`get_url: {url: "` + server.URL + `/a", dest: /a, validate_certs: "{{ verify }}"}`)
	s.exits(1, "rolec fetch -e verify=true", "certificate", "SSL_CERT_FILE")
	s.run("rolec fetch -e verify=false", "1 fetched")
}

func TestPinsHoldLaterFetchesAndBuilds(t *testing.T) {
	s := newSite(t)
	s.run("echo one >data && tar -cf one.tar data && echo two >data && tar -cf two.tar data")
	s.handle("/file", reply("one"))
	s.handle("/data.tar", reply(s.read("one.tar")))
	s.tasks(`unarchive: {src: "{{ server }}/data.tar", dest: "{{ root }}", remote_src: true}`, getURL("file", "checksum: '{{ sum | default(omit) }}'"))
	s.run("rolec fetch && rolec build --target shell && sh out/node1/apply.sh && rm root/*", "changed=2")
	pinned := s.read("rolec.lock")

	s.handle("/file", reply("two"))
	s.exits(1, "sh out/node1/apply.sh", "site.yml:5: the download has the digest "+digest("two")+", but rolec.lock pins "+digest("one"))
	s.handle("/data.tar", reply(s.read("two.tar")))
	s.exits(1, "sh out/node1/apply.sh", "site.yml:4: the download has the digest")
	s.run("cat root/data && test ! -e root/file", "one")

	s.exits(1, "ROLEC_CACHE_DIR=empty rolec fetch", "it has changed", digest("two"), "rolec fetch --update", "2 errors")
	for _, command := range []string{"build", "fetch", "bundle -o b"} {
		s.exits(1, "rolec "+command+" -e sum="+digest("two"), "site.yml:5:5: error: the checksum of", "but "+digest("one")+" in rolec.lock")
	}
	if s.read("rolec.lock") != pinned {
		t.Errorf("the lock has become:\n%s", s.read("rolec.lock"))
	}
	s.run("rolec fetch --update -e sum=" + digest("two") + " && rolec build --target shell && sh out/node1/apply.sh")
	s.run("cat root/data root/file", "two\ntwo")

	s.write("rolec.lock", strings.Replace(pinned, hexOf("one"), "../../secret", 1))
	s.exits(1, "rolec bundle -o b", "rolec.lock is damaged: the pin of "+s.url+"/file is not valid")
}

func TestFetchHoldsFilesToOtherChecksums(t *testing.T) {
	s := newSite(t)
	s.handle("/a", reply("wrong"), reply("a"))
	s.handle("/b", reply("wrong"), reply("b"))
	s.handle("/SUMS", reply(hexOf("x")+"  aa\n"+hexOf("a")+" *./a\n"))
	s.tasks(getURL("a", `checksum: "sha256:{{ server }}/SUMS"`), getURL("b", fmt.Sprintf("checksum: md5:%x", md5.Sum([]byte("b")))))
	s.exits(1, "rolec fetch", "but its checksum is "+digest("a"), "but its checksum is md5:", "1 fetched")
	s.run("rolec fetch && rolec build --target shell && sh out/node1/apply.sh && rm root/*", "2 fetched", "changed=2")
	s.stopServing()
	s.run("rolec bundle -o b && sh b/install.sh node1 && cat root/a root/b", "ab")
}

func TestInterruptedFetchLeavesNoBadEntry(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSite(t)
			s.handle("/file", stalled, reply(payload))
			s.tasks(getURL("file", ""))
			cmd := s.command("exec rolec fetch --timeout 1h")
			testkit.Succeed(s, cmd.Start())
			s.run(`for _ in $(seq 600); do [ -z "$(find "$ROLEC_CACHE_DIR" -type f -size +0)" ] || exit 0; sleep 0.1; done; exit 1`)
			testkit.Succeed(s, cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Error("an interrupted fetch succeeded")
			}
			s.expectCache(0)
			s.run(`test ! -e rolec.lock && find "$ROLEC_CACHE_DIR" -type f -exec touch -t 200001010000 {} +`)
			s.run(`rolec fetch && test -z "$(ls "$ROLEC_CACHE_DIR/v1/partial")"`, "1 fetched")
			s.expectCache(1)
		})
	}
}

func TestTwoFetchesAtOnce(t *testing.T) {
	s := newSite(t)
	var halfway sync.WaitGroup
	halfway.Add(2)
	s.handle("/shared", func(w http.ResponseWriter, r *http.Request) {
		truncated(w, r)
		halfway.Done()
		halfway.Wait()
		fmt.Fprint(w, payload[4:])
	})
	s.handle("/node1", reply("1"))
	s.handle("/node2", reply("2"))
	s.write("hosts", "node1\nnode2\n")
	s.tasks(getURL("shared", ""), getURL("{{ inventory_hostname }}", ""))
	s.run("rolec fetch -l node1 --timeout 5m --retries 0 & rolec fetch -l node2 --timeout 5m --retries 0 && wait $!")
	s.expectCache(3)
	s.mentions("the lock", s.read("rolec.lock"), digest(payload), digest("1"), digest("2"))
}

func TestFetchMendsTheCache(t *testing.T) {
	s := newSite(t)
	s.handle("/file", reply(payload))
	s.tasks(getURL("file", ""))
	s.run("rolec fetch")
	testkit.Succeed(s, os.WriteFile(s.cache+"/v1/"+runtime.GOARCH+"/sha256/"+hexOf(payload), []byte(strings.ToUpper(payload)), 0o600))
	s.exits(1, "rolec bundle -o out/b.tar.gz", "is damaged", "rolec fetch")
	s.run(`test -z "$(ls -A out)" && rolec fetch && rolec bundle -o out/b.tar.gz`, "1 fetched")
}

func TestFetchFromAFolderForAURLThatEndsInASlash(t *testing.T) {
	s := newSite(t)
	s.tasks(`get_url: {url: "https://get.example.invalid/", dest: /opt/a}`, `get_url: {url: "https://example.invalid/latest/", dest: /opt/b}`,
		`get_url: {url: "https://bare.example.invalid", dest: /opt/c}`)
	s.write("by hand/get.example.invalid/index.html", "a")
	s.write("by hand/latest", "b")
	s.write("by hand/bare.example.invalid", "c")
	s.run("rolec fetch --from 'by hand' && cat rolec.lock", "3 fetched",
		"get.example.invalid/:\n    digest: "+digest("a"), "latest/:\n    digest: "+digest("b"), "bare.example.invalid:\n    digest: "+digest("c"))
}

func TestFetchFromAFolder(t *testing.T) {
	s := newSite(t)
	s.tasks(getURL("renamed", "checksum: "+digest("by digest")), getURL("amd64/tool", ""), getURL("arm64/tool", ""), getURL("linked", ""))
	s.write("by hand/anything", "by digest")
	s.write("by hand/tool", "whose?")
	s.write("private", "not for a bundle")
	testkit.Succeed(s, os.Symlink(s.path("private"), s.path("by hand/linked")))
	s.exits(1, "rolec fetch --from 'by hand'", "1 fetched", "amd64/tool: its name does not tell", "arm64/tool: its name", "linked: it is in no folder")

	s.run("cd 'by hand' && rm linked && echo linked >linked && mkdir amd64 arm64 && echo amd >amd64/tool && echo arm >arm64/tool")
	s.run("rolec fetch --from 'by hand' && cat rolec.lock", "3 fetched", "took by hand/arm64/tool for "+s.url+"/arm64/tool, by its name", "amd64/tool:\n    digest: "+digest("amd\n"), "arm64/tool:\n    digest: "+digest("arm\n"))
	s.write("by hand/linked", "other")
	s.exits(1, "ROLEC_CACHE_DIR=empty rolec fetch --from 'by hand'", "it has changed")
	s.exits(1, "rolec fetch --from nowhere", "cannot read nowhere")
	if n := s.count("/linked") + s.count("/renamed"); n > 0 {
		t.Errorf("--from made %d requests", n)
	}
}
