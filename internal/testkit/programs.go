package testkit

import (
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, except
// in CI, where a missing program must not pass for a passing test.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", program)
	} else if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}

// Shell is a shell that compiled scripts must work under.
type Shell struct {
	Name string
	// Argv runs a script when the script's path is appended.
	Argv []string
}

// EachShell runs test under dash, bash and BusyBox sh, as parallel subtests.
// In "make test", its name chooses one of them.
func EachShell(t *testing.T, test func(*testing.T, Shell)) {
	t.Helper()
	shells := [][]string{{"dash"}, {"bash"}, {"busybox", "sh"}}
	if !Thorough {
		shells = [][]string{shells[crc32.ChecksumIEEE([]byte(t.Name()))%3]}
	}
	for _, argv := range shells {
		t.Run(argv[0], func(t *testing.T) {
			t.Parallel()
			test(t, Shell{argv[0], append([]string{Need(t, argv[0])}, argv[1:]...)})
		})
	}
}

// StandIns returns an environment in which programs are the given shell commands.
func StandIns(t *testing.T, programs map[string]string) []string {
	t.Helper()
	folder := t.TempDir()
	for name, body := range programs {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return []string{"PATH=" + folder + ":" + os.Getenv("PATH")}
}

// PathWithAwk returns a PATH on which awk is mawk, gawk or busybox.
func PathWithAwk(t *testing.T, awk string) string {
	t.Helper()
	folder := t.TempDir()
	Succeed(t, os.Symlink(Need(t, awk), filepath.Join(folder, "awk")))
	return folder + ":" + os.Getenv("PATH")
}
