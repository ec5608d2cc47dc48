//go:build e2e && full

package e2e

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

func TestTheManualsStepsOnAMinimalHost(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.System = lab.MinimalDebian
	e, key, signers := newSignedProject(t, l)
	h := e.Host("node", 11)
	lab.Boot(h)
	expect(t, h, "for p in zstd xz curl wget python3 ssh-keygen; do command -v $p || true; done", "")

	steps := regexp.MustCompile(`(?m)^mkdir site .*\n.*$`).FindString(testkit.Read(t, "../docs/offline.md"))
	h.WriteFile("/root/site.tar.gz", packBundle(t, l, e.dir, "--sign", key), 0o600)
	expectMention(t, "the run", h.Run("cd /root; exec 2>&1\n"+steps), "the signature was NOT checked", "changed=1")
	expect(t, h, "cat /opt/tool", "the tool")

	h.WriteFile(hostsSigners, signers, 0o644)
	expectMention(t, "the refusal", h.Run("! sh /root/site/install.sh 2>&1"), "install the program ssh-keygen first")
}

const ociManifest, ociIndex = "application/vnd.oci.image.manifest.v1+json", "application/vnd.oci.image.index.v1+json"

func digestOfText(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// askRegistry returns what the lab's registry has at a path below /v2/.
func askRegistry(h *lab.Host, path string) string {
	h.Run("curl -fsS -o /run/answer http://192.168.122.1/v2/" + path)
	return h.ReadFile("/run/answer")
}

// pinnedBusybox returns the image's name with its tag and the digest of its manifest, and with that of an
// index, which it publishes. The index's other platform is nowhere to be had.
func pinnedBusybox(l *lab.Lab, h *lab.Host) (byManifest, byIndex string) {
	manifest := askRegistry(h, "library/busybox/manifests/lab")
	const entry = `{"mediaType":%q,"digest":%q,"size":%d,"platform":{"os":"linux","architecture":%q}}`
	index := fmt.Sprintf(`{"schemaVersion":2,"mediaType":%q,"manifests":[`+entry+","+entry+"]}", ociIndex,
		ociManifest, digestOfText("other"), 5, "s390x", ociManifest, digestOfText(manifest), len(manifest), runtime.GOARCH)
	l.Handle("v2/library/busybox/manifests/"+digestOfText(index), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", ociIndex)
		_, _ = io.WriteString(w, index) // The client reports a short answer.
	})
	return lab.BusyboxImage + "@" + digestOfText(manifest), "busybox:lab@" + digestOfText(index)
}

// expectImageRuns asks what the kubelet asks, through CRI: whether the image is there, and then to run it in a pod.
func expectImageRuns(t *testing.T, l *lab.Lab, h *lab.Host, socket, image string) {
	t.Helper()
	h.WriteFile("/opt/lab/crictl", testkit.Read(t, l.Provide("crictl", "1.34.0"), "crictl"), 0o755)
	crictl, name := "/opt/lab/crictl -t 2m -r unix://"+socket+" ", image[len(image)-8:]
	const hostNetwork = `"linux": {"security_context": {"namespace_options": {"network": 2}}}`
	h.WriteFile("/run/pod.json", fmt.Sprintf(`{"metadata": {"name": %q, "namespace": "lab", "uid": %[1]q}, "log_directory": "/run/logs", %s}`, name, hostNetwork), 0o644)
	h.WriteFile("/run/container.json", fmt.Sprintf(`{"metadata": {"name": "main"}, "image": {"image": %q}, "command": ["echo", "it runs"], "log_path": %q, %s}`,
		image, name, hostNetwork), 0o644)
	expectMention(t, "the image's status", h.Run(crictl+"inspecti "+image), `"pinned": true`)
	h.Run(crictl + "run --no-pull /run/container.json /run/pod.json")
	h.Await("grep 'stdout F it runs' /run/logs/" + name)
}

func TestPinnedImagesRunOffline(t *testing.T) {
	t.Parallel()
	k := newKubernetesExample(t)
	k.write("site.yml", "- {hosts: worker1, become: true, gather_facts: false, roles: [containerd]}\n")
	h := k.nodes(shell, "worker", 1)[0]
	lab.Boot(h)
	byManifest, byIndex := pinnedBusybox(k.Lab, h)
	var bundles []string
	mirrors := k.downloads.Mirrors()
	for _, image := range []string{byIndex, byManifest} {
		k.vars["rolec_images"] = []string{image}
		k.saveVars()
		_, err := k.Rolec(append([]string{"fetch", "-C", k.dir}, mirrors...)...)
		testkit.Succeed(t, err)
		bundles = append(bundles, packBundle(t, k.Lab, k.dir))
	}
	k.StopServer()
	for i, image := range []string{byIndex, byManifest} {
		mountBundle(h, bundles[i])
		installBundle(h)
		expectImageRuns(t, k.Lab, h, "/run/containerd/containerd.sock", image)
		expectChangedTasks(t, installBundle(h))
	}
}

// pauseArchive stands for a k3s release's archive of images.
func pauseArchive(t *testing.T, h *lab.Host) []byte {
	manifest := askRegistry(h, "pause/manifests/3.10.1")
	var parts struct {
		Config struct{ Digest string }
		Layers []struct{ Digest string }
	}
	testkit.Succeed(t, json.Unmarshal([]byte(manifest), &parts))
	files := map[string]string{
		"oci-layout": `{"imageLayoutVersion":"1.0.0"}`,
		"index.json": fmt.Sprintf(`{"schemaVersion":2,"manifests":[{"mediaType":%q,"digest":%q,"size":%d,"annotations":{"io.containerd.image.name":"registry.k8s.io/pause:3.10.1"}}]}`,
			ociManifest, digestOfText(manifest), len(manifest)),
	}
	for _, blob := range []string{manifest, askRegistry(h, "pause/blobs/"+parts.Config.Digest), askRegistry(h, "pause/blobs/"+parts.Layers[0].Digest)} {
		files["blobs/"+strings.Replace(digestOfText(blob), ":", "/", 1)] = blob
	}
	var packed bytes.Buffer
	compressor, err := zstd.NewWriter(&packed)
	testkit.Succeed(t, err)
	archive := tar.NewWriter(compressor)
	for name, content := range files {
		testkit.Succeed(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}))
		fmt.Fprint(archive, content)
	}
	testkit.Succeed(t, archive.Close())
	testkit.Succeed(t, compressor.Close())
	return packed.Bytes()
}

// The agent is the stand-in, here with the real containerd. A pod needs an image from the archive, and one from rolec_images.
func TestK3sAgentFromBundle(t *testing.T) {
	t.Parallel()
	e := newK3sExample(t)
	downloads, h := e.Kubernetes(), e.Host("worker1", 21)
	downloads.Prepare(h)
	e.startServer()
	lab.Boot(h)
	h.Run(fmt.Sprintf(`mkdir -p /opt/lab/k3s /var/lib/rancher/k3s/agent/containerd; mount -t tmpfs tmpfs /var/lib/rancher/k3s/agent/containerd
		curl -fsS %s | tar -C /opt/lab/k3s -xz; curl -fsS -o /opt/lab/k3s/bin/runc %s; chmod +x /opt/lab/k3s/bin/runc`,
		downloads.Vars["containerd_url"], downloads.Vars["containerd_runc_url"]))
	h.WriteFile("/opt/lab/k3s/containerd.toml", testkit.Read(t, "testdata/k3s/containerd.toml"), 0o644)

	archive := pauseArchive(t, h)
	_, image := pinnedBusybox(e.Lab, h)
	e.vars["rolec_images"], e.vars["k3s_agent_images_checksum"] = []string{image}, digestOfText(string(archive))
	e.vars["k3s_agent_images_url"] = e.Handle("air-gap", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(archive) // The client reports a short answer.
	})
	online := e.build().File(h.Name, shell.file)
	if strings.Contains(online, "air-gap") {
		t.Error("an online host downloads the archive")
	}
	_, err := e.Rolec(append([]string{"fetch", "-C", e.dir}, downloads.Mirrors()...)...)
	testkit.Succeed(t, err)
	e.StopServer()

	mountBundle(h, packBundle(t, e.Lab, e.dir, "-l", h.Name))
	h.Run("mv /usr/bin/curl /root")
	expectBundleRefused(t, h, "install the program curl first")
	h.Run("mv /root/curl /usr/bin")
	installBundle(h)
	e.expectNode(h, map[string]any{"version": k3sVersion})
	expectImageRuns(t, e.Lab, h, "/run/k3s/containerd/containerd.sock", image)
	expectChangedTasks(t, installBundle(h))
	e.expectApply(h, online, 0, 0)
}
