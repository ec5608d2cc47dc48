package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rolec/rolec/internal/testkit"
)

func TestInterruptedBuildLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	// So many hosts that the build is still at work when its first is written.
	for name, content := range map[string]string{
		"hosts.ini": "node[0:9999]\n",
		"site.yml":  "- hosts: all\n  tasks:\n    - {command: 'echo {{ item }} {{ inventory_hostname }}', loop: '{{ range(300) | list }}'}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.CommandContext(t.Context(), "rolec", "build", "-C", dir, "-i", "hosts.ini")
	if err := build.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if written, _ := filepath.Glob(filepath.Join(dir, ".out.*/*/node0/apply.sh")); len(written) > 0 {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("no host is written while the build runs")
		}
	}
	if err := build.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if build.Wait() == nil {
		t.Error("the build succeeded")
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*out*")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

// As in "rolec build 2>&1 | head".
func TestBuildWithNoReaderLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "site.yml"), "- hosts: all\n  tasks:\n    - command: 'echo {{ undefined_name }}'\n")
	reader, writer, err := os.Pipe()
	testkit.Succeed(t, err)
	defer writer.Close()
	testkit.Succeed(t, reader.Close())
	build := exec.CommandContext(t.Context(), "rolec", "build", "-C", dir, "-i", "node,")
	build.Stderr = writer
	if err := build.Run(); build.ProcessState.ExitCode() != 1 {
		t.Errorf("the build ended with %v, want exit status 1", err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*out*")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
