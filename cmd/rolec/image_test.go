package main_test

import (
	"archive/tar"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

const ociPrefix = "application/vnd.oci.image."

// testImage is an image for both architectures, whose builds have one layer in common.
type testImage struct {
	index string
	// manifests are by architecture, and parts holds all else by digest.
	manifests, parts map[string]string
}

func newImage(version string) testImage {
	image := testImage{manifests: map[string]string{}, parts: map[string]string{}}
	describe := func(kind, content, more string) string {
		image.parts[digest(content)] = content
		return fmt.Sprintf(`{"mediaType":%q,"digest":%q,"size":%d%s}`, ociPrefix+kind, digest(content), len(content), more)
	}
	var entries []string
	for _, arch := range []string{"amd64", "arm64"} {
		platform := fmt.Sprintf(`{"os":"linux","architecture":%q}`, arch)
		image.manifests[arch] = fmt.Sprintf(`{"schemaVersion":2,"config":%s,"layers":[%s,%s]}`, describe("config.v1+json", platform, ""),
			describe("layer.v1.tar", "base", ""), describe("layer.v1.tar", version+arch, ""))
		entries = append(entries, describe("manifest.v1+json", image.manifests[arch], `,"platform":`+platform))
	}
	image.index = `{"schemaVersion":2,"manifests":[` + strings.Join(entries, ",") + "]}"
	image.parts[digest(image.index)] = image.index
	return image
}

// publish serves an image as team/app:1, to those who have got a token with the password "canary".
func (s *site) publish(image testImage) {
	guarded := func(handler http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer pass" {
				handler(w, r)
				return
			}
			w.Header().Set("WWW-Authenticate", `Bearer realm="`+s.url+`/token",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
	s.handle("/token", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "canary" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"token":"pass"}`)
	})
	s.handle("/v2/", guarded(reply("")))
	s.handle("/v2/team/app/manifests/1", guarded(reply(image.index)))
	for digest, content := range image.parts {
		s.handle("/v2/team/app/manifests/"+digest, guarded(reply(content)))
		s.handle("/v2/team/app/blobs/"+digest, guarded(reply(content)))
	}
}

func (s *site) logIn() {
	s.write(".docker/config.json", fmt.Sprintf(`{"auths":{%q:{"auth":%q}}}`, s.registry(), base64.StdEncoding.EncodeToString([]byte("me:canary"))))
}

// needImage makes the project one with a host of each architecture, whose role declares an image.
func (s *site) needImage(name string) {
	s.write("hosts", "node1\nnode2\n")
	s.write("host_vars/node1.yml", "rolec_arch: amd64")
	s.write("host_vars/node2.yml", "rolec_arch: arm64")
	s.write("roles/app/meta/rolec.yml", "images:\n  - "+name+"\n  - {name: never, when: false}\n")
	s.write("site.yml", "- {hosts: all, gather_facts: false, roles: [app]}")
}

func TestFetchImages(t *testing.T) {
	s, image := newSite(t), newImage("1")
	s.needImage("origin.test/team/app:1")
	s.env = []string{"ROLEC_MIRRORS=origin.test=" + s.registry()}
	s.publish(image)
	s.exits(1, "rolec fetch", "roles/app/meta/rolec.yml:2:5: error: cannot fetch the image origin.test/team/app:1 for arm64", "401", "docker login")

	s.logIn()
	base := "/v2/team/app/blobs/" + digest("base")
	s.handle(base, reply("corrupt"))
	s.exits(1, "rolec fetch", "in place of "+digest("base"))
	s.handle(base, status(http.StatusTooManyRequests), truncated, reply("base"))
	s.omits("the output", s.run("rolec fetch && cat rolec.lock", "2 fetched", "amd64: "+digest(image.manifests["amd64"]), "arm64: "+digest(image.manifests["arm64"])), "canary")
	if s.expectCache(7); s.count(base) != 3 {
		t.Errorf("the common layer took %d requests, want two failures and one more", s.count(base))
	}
	s.run("rolec fetch --list", "image\tarm64\torigin.test/team/app:1\t"+digest(image.manifests["arm64"])+"\n")

	next := newImage("2")
	s.publish(next)
	s.run("rolec fetch", "2 already")
	s.exits(1, "ROLEC_CACHE_DIR=empty rolec fetch", "it has changed", "--update")
	s.run("rolec fetch --update && cat rolec.lock", digest(next.manifests["amd64"]))

	s.handle("/v2/team/app/manifests/1", reply(next.manifests["amd64"]))
	s.exits(1, "rolec fetch --update", `for arm64: it is built for "linux/amd64"`)
	s.needImage("origin.test/team/app@" + digest(next.index))
	s.handle("/v2/team/app/manifests/"+digest(next.index), reply(image.index))
	s.exits(1, "rolec fetch", "in place of "+digest(next.index))
}

func TestImagesCrossTheGapInABundle(t *testing.T) {
	s, image := newSite(t), newImage("1")
	s.needImage(`"{{ registry }}/team/app:1@` + digest(image.index) + `"`)
	s.publish(image)
	s.logIn()
	s.run("rolec fetch && rolec bundle -o b && ls b/artifacts | grep -c . | grep -x 7")
	s.stopServing()
	s.run(`rm -r rolec.lock "$ROLEC_CACHE_DIR" && rolec fetch --from b && rolec bundle -o again && diff -r b again`)
}

func TestFetchImageFromAnArchive(t *testing.T) {
	s, image := newSite(t), newImage("1")
	s.needImage("app:1")
	var packed strings.Builder
	archive := tar.NewWriter(&packed)
	add := func(header tar.Header, content string) {
		header.Size = int64(len(content))
		testkit.Succeed(s, archive.WriteHeader(&header))
		fmt.Fprint(archive, content)
	}
	add(tar.Header{Name: "../../escaped"}, "hostile")
	add(tar.Header{Name: "blobs/sha256/../../../escaped"}, "hostile")
	add(tar.Header{Name: "blobs", Typeflag: tar.TypeSymlink, Linkname: s.dir}, "")
	add(tar.Header{Name: "index.json"}, fmt.Sprintf(`{"manifests":[{"digest":%q,"annotations":{"io.containerd.image.name":"docker.io/library/app:1"}}]}`, digest(image.index)))
	for _, content := range image.parts {
		add(tar.Header{Name: "blobs/sha256/" + hexOf(content)}, content)
	}
	testkit.Succeed(s, archive.Close())

	s.write("a/b/hand/app.tar", strings.Replace(packed.String(), "1arm64", "2arm64", 1))
	s.exits(1, "rolec fetch --from a/b/hand", "1 fetched", "in place of "+digest("1arm64"))
	s.write("a/b/hand/app.tar", packed.String())
	s.run(`rolec fetch --from a/b/hand && test -z "$(find . "$ROLEC_CACHE_DIR" -name escaped -o -name sha256 -path './*')"`, "fetched docker.io/library/app:1 arm64")
	s.expectCache(7)
}
