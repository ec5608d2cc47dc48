package module_test

import (
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

var playbookWith = flag.String("playbook-with", "", "an ansible-playbook to run testdata/network.yml with, in place of rolec")

func TestNetwork(t *testing.T) {
	testkit.Need(t, "curl")
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		folder := t.TempDir()
		args := []string{"-i", "localhost,", "-e", fmt.Sprintf(`{"folder": %q, %s}`, folder, serve(t)), "network.yml"}
		cmd := exec.Command(*playbookWith, append(args, "--connection=local", "-e", "ansible_python_interpreter={{ansible_playbook_python}}")...)
		if *playbookWith == "" {
			var log strings.Builder
			if cli.Run(append([]string{"build", "-C", "testdata", "--target=shell", "-o", folder + "/out"}, args...), &log, &log) != 0 {
				t.Fatal(&log)
			}
			cmd = exec.Command(shell.Argv[0], shell.Argv[1:]...)
			cmd.Args = append(cmd.Args, filepath.Join(folder, "out/localhost/apply.sh"))
		}
		cmd.Dir, cmd.Env = "testdata", []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "LANG=C.UTF-8", "ROLEC_STATE_DIR=" + folder + "/state"}
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "ok=19 ") {
			t.Errorf("%v:\n%s", err, out)
		}
	})
}

// serve starts servers on loopback, and returns their ports as the members of a JSON object.
func serve(t *testing.T) string {
	var visits atomic.Int32
	routes := http.NewServeMux()
	routes.Handle("/moved", http.RedirectHandler("/echo", http.StatusFound))
	routes.HandleFunc("/third-time", func(w http.ResponseWriter, _ *http.Request) {
		if visits.Add(1) < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	routes.HandleFunc("/typed", func(w http.ResponseWriter, r *http.Request) {
		contentType, end, _ := strings.Cut(strings.ReplaceAll(r.URL.RawQuery, "%20", " "), "&")
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, `{"a": [1, "é"]}`, end)
	})
	routes.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.Method, r.Header.Get("Content-Type"), r.Header.Get("X-Note"), strings.ToUpper(user+password), body)
	})
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)

	greeter, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Succeed(t, err)
	t.Cleanup(func() { greeter.Close() })
	go greet(greeter)

	// The near end of a connection holds a port on which nothing can listen.
	holder, err := net.Dial("tcp", greeter.Addr().String())
	testkit.Succeed(t, err)
	t.Cleanup(func() { holder.Close() })

	port := func(address net.Addr) int { return address.(*net.TCPAddr).Port }
	return fmt.Sprintf(`"web": %d, "greeter": %d, "closed": %d`, port(web.Listener.Addr()), port(greeter.Addr()), port(holder.LocalAddr()))
}

// greet speaks first, and never hangs up first.
func greet(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			fmt.Fprint(client, "hello\nREADY 1\n")
			_, _ = io.Copy(io.Discard, client) // It ends when the client leaves, in whatever way.
		}()
	}
}
