package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// memory runs each command once, since a peak varies little.
func memory(b *bench) {
	workers := 10_000 / max(*shrink, 1)
	hosts := workers + 3 // The example has three of its own.
	for level, side := range []string{"old", "new"} {
		p := fleetProject(workers, level)
		p["stand-ins.yml"] = standInVariables
		p.write(filepath.Join(b.dir, side))
	}
	// What they print goes to a file: see endless.
	measure := func(title, eachHost string, times int, args ...string) {
		spent := b.once(append([]string{"sh", "-c", `exec "$@" >printed`, "sh"}, args...)...)
		if found := strings.TrimSpace(b.once("grep", "-cE", eachHost, "printed").output); found != fmt.Sprint(times) {
			check(fmt.Errorf("%s printed %s lines like %q, and not %d", title, found, eachHost, times))
		}
		spent.print(title)
		b.atMost(1024, "MiB", spent.peakMiB)
	}
	measure("rolec plan --format json", `^ +"platform": `, hosts, b.rolec, "plan", "-C", "new", "--format", "json")
	measure("rolec diff", fmt.Sprintf(`kubelet.service restarts .*\(%d hosts\)`, workers+2), 1, b.rolec, "diff", "old", "new")

	standInDownloads(b.once(b.rolec, "fetch", "-C", "new", "-l", "cp1,node0", "-e", "@stand-ins.yml", "--list=images").output).write(filepath.Join(b.dir, "new/files"))
	b.once(b.rolec, "fetch", "-C", "new", "-l", "cp1,node0", "-e", "@stand-ins.yml", "--from", "files", "--no-packages")
	measure("rolec bundle, making certificates", fmt.Sprintf("^wrote a bundle for %d hosts", hosts), 1,
		b.rolec, "bundle", "-C", "new", "-e", "@stand-ins.yml", "-o", "site.tar.zst")

	// With nothing else on the PATH, no real ssh can be found.
	bin := filepath.Join(b.dir, "bin")
	check(os.Mkdir(bin, 0o755))
	check(os.Symlink(must(os.Executable()), filepath.Join(bin, "ssh")))
	measure("rolec rollout", `^\S+ +unchanged `, hosts, "env", "PATH="+bin, b.rolec, "rollout", "-C", "new", "-e", "@stand-ins.yml", "--forks", "4")
}

// standInFile takes the place of each of the roles' downloads, which are found by their checksums.
const standInFile = "This stands in for a program.\n"

var standInVariables = fmt.Sprintf(`cni_checksum: &sum %s
containerd_checksum: *sum
containerd_runc_checksum: *sum
etcd_checksum: *sum
skydns_checksum: *sum
kubernetes_checksums:
  {kubeadm: *sum, kubectl: *sum, kubelet: *sum, kube-apiserver: *sum, kube-controller-manager: *sum, kube-proxy: *sum, kube-scheduler: *sum}
rolec_preinstalled_packages: [iptables]
`, digestOf(standInFile))

func digestOf(content string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))) }

// standInDownloads returns that file, and an OCI layout that has an image with no layers under each listed name.
func standInDownloads(images string) project {
	files := project{"program": standInFile}
	blob := func(content string) (fields string) {
		files["layout/blobs/"+strings.Replace(digestOf(content), ":", "/", 1)] = content
		return fmt.Sprintf(`"digest": %q, "size": %d`, digestOf(content), len(content))
	}
	manifest := blob(`{"schemaVersion": 2, "layers": [], "config": {` + blob(`{"os": "linux", "architecture": "amd64"}`) + `}}`)
	var entries []string
	for line := range strings.Lines(images) {
		entries = append(entries, fmt.Sprintf(`{%s, "annotations": {"org.opencontainers.image.ref.name": %q}}`, manifest, strings.TrimSpace(line)))
	}
	files["layout/index.json"] = `{"manifests": [` + strings.Join(entries, ", ") + `]}`
	return files
}
