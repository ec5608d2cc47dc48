// Command bench measures rolec beside the programs that it stands in for, in
// one run on one machine, and prints the ratios. docs/contributing/benchmarks.md has the method.
//
//	go run ./bench [NAME...]                      run these benchmarks, or all
//	go run ./bench node --only find --shrink 10   run some of its plays, at smaller sizes
//	go run ./bench project NAME DIR [--hosts N]   write a benchmark's project, to profile it
//
// It exits with 1 if a result misses its goal.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A benchmark prints its costs and its verdicts to the bench. Like a test, it ends at its first failure.
type benchmark struct {
	name, title string
	run         func(*bench)
}

var benchmarks = []benchmark{
	{"example", "The etcd example", example},
	{"compile", "1,000 hosts with 30 templates each, to shell, Ignition and cloud-init", compile},
	{"growth", "Workers of the Kubernetes example", growth},
	{"diff", "One kubelet flag on 1,000 workers", diff},
	{"mixed", "A role with packages, users, services, commands, edits and templates, in the lab", mixed},
	{"memory", "plan, diff, bundle and rollout for 10,000 workers", memory},
	{"apply", "40 file and template tasks that change nothing", apply},
	{"modules", "20 tasks of Ansible's own modules that change nothing", modules},
	{"node", "Plays whose work on the node grows with their input, at N and 10 N", node},
	{"rollout", "A rollout of the etcd example that changes nothing, in the lab", rollout},
	{"exchange", "One run_once and one all-to-all exchange among 200 stand-in hosts", exchange},
	{"bundle", "2 GiB of artifacts", bundle},
}

var (
	onlyWorkloads = pflag.StringSlice("only", nil, "the plays of node to run")
	shrink        = pflag.Int("shrink", 1, "what node and memory divide their sizes by")
)

func main() {
	defer reportFailure()
	if filepath.Base(os.Args[0]) == "ssh" {
		sink()
		return
	}
	hosts := pflag.Int("hosts", 1000, "the size of the project that is written")
	pflag.Usage = usage
	pflag.Parse()
	if args := pflag.Args(); len(args) == 3 && args[0] == "project" && projects[args[1]] != nil {
		projects[args[1]](*hosts).write(args[2])
	} else {
		runAll(args)
	}
}

// failure is what check panics with.
type failure struct{ error }

// check ends the program if there is an error. Deferred calls still clear up.
func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// must is check for a call that also has a result.
func must[T any](result T, err error) T {
	check(err)
	return result
}

func reportFailure() {
	switch cause := recover().(type) {
	case nil:
	case failure:
		fmt.Fprintln(os.Stderr, "bench:", cause)
		os.Exit(1)
	default:
		panic(cause)
	}
}

func usage() {
	fmt.Fprintln(os.Stderr, "usage: go run ./bench [NAME...] [--only PLAY,...] [--shrink DIVISOR]")
	for _, b := range benchmarks {
		fmt.Fprintf(os.Stderr, "  %-8s %s\n", b.name, b.title)
	}
	fmt.Fprintf(os.Stderr, "or:    go run ./bench project %s DIR [--hosts N]\n", strings.Join(slices.Sorted(maps.Keys(projects)), "|"))
}

func runAll(names []string) {
	for _, name := range names {
		if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
			usage()
			check(fmt.Errorf("no benchmark is named %q", name))
		}
	}
	scratch := must(os.MkdirTemp("", "rolec-bench"))
	defer os.RemoveAll(scratch)
	b := &bench{programs: scratch}
	b.rolec = b.buildProgram("rolec", "./cmd/rolec")
	b.warmPython()
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, next := range benchmarks {
		if len(names) > 0 && !slices.Contains(names, next.name) {
			continue
		}
		fmt.Printf("\n%s: %s\n", next.name, next.title)
		b.dir = filepath.Join(scratch, next.name+".d")
		check(os.Mkdir(b.dir, 0o755))
		next.run(b)
		check(os.RemoveAll(b.dir))
	}
	if b.missed {
		check(errors.New("a goal was missed"))
	}
}
