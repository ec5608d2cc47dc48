package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// bench is where benchmarks run and report.
type bench struct {
	// programs is the folder of those that were built, and rolec is one of them.
	programs, rolec string
	// dir is the present benchmark's own folder, in which its commands run.
	dir    string
	missed bool
}

// A cost is what a command and its children took.
type cost struct {
	elapsed, cpu time.Duration
	peakMiB      float64
	// output is what they printed.
	output string
}

func (b *bench) buildProgram(name, pkg string) string {
	program := filepath.Join(b.programs, name)
	build := exec.Command("go", "build", "-trimpath", "-o", program, pkg)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	return program
}

// warmPython gives Python the bytecode of its library and of Ansible, as where they are installed from packages.
func (b *bench) warmPython() {
	check(os.Unsetenv("PYTHONDONTWRITEBYTECODE"))
	check(os.Setenv("PYTHONPYCACHEPREFIX", filepath.Join(b.programs, "bytecode")))
	b.dir = b.programs
	b.once("ansible", "localhost", "-m", "copy", "-a", "dest=warm content={{ansible_version.full|trim}}")
}

// once runs a command, which must succeed.
func (b *bench) once(args ...string) cost { return must(b.try(args...)) }

func (b *bench) try(args ...string) (cost, error) {
	var output strings.Builder
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stdout, command.Stderr = b.dir, &output, &output
	command.Env = append(command.Environ(), "ROLEC_STATE_DIR="+filepath.Join(b.dir, "state"), "ROLEC_CACHE_DIR="+filepath.Join(b.dir, "cache"))
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, &output)
	}
	elapsed, ended := time.Since(start), command.ProcessState
	peak := float64(ended.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // It counts bytes.
		peak /= 1024
	}
	return cost{elapsed, ended.UserTime() + ended.SystemTime(), peak, output.String()}, nil
}

// median runs a command several times. It returns the median of each time,
// the highest peak and the last output.
func (b *bench) median(runs int, args ...string) cost {
	return medianOf(runs, func() cost { return b.once(args...) })
}

func medianOf(runs int, run func() cost) cost {
	costs := make([]cost, runs)
	for i := range costs {
		costs[i] = run()
	}
	last := costs[runs-1].output
	middle := func(of func(cost) time.Duration) time.Duration {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
		return of(costs[runs/2])
	}
	return cost{
		output:  last,
		elapsed: middle(func(c cost) time.Duration { return c.elapsed }),
		cpu:     middle(func(c cost) time.Duration { return c.cpu }),
		peakMiB: slices.MaxFunc(costs, func(a, b cost) int { return cmp.Compare(a.peakMiB, b.peakMiB) }).peakMiB,
	}
}

// each returns the share of one of n hosts or runs in the times.
func (c cost) each(n int) cost {
	c.elapsed /= time.Duration(n)
	c.cpu /= time.Duration(n)
	return c
}

// expect guards against timing a command that did not do the work.
func (c cost) expect(text string) {
	if !strings.Contains(c.output, text) {
		check(fmt.Errorf("%q is not in the output:\n%s", text, c.output))
	}
}

func (c cost) print(what string) {
	fmt.Printf("  %-44s %10s elapsed %10s CPU %6.0f MiB\n", what, rounded(c.elapsed), rounded(c.cpu), c.peakMiB)
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func (b *bench) atLeast(goal float64, what string, result float64) {
	b.judge(what, result, "at least", goal, result >= goal)
}

func (b *bench) atMost(goal float64, what string, result float64) {
	b.judge(what, result, "at most", goal, result <= goal)
}

func (b *bench) judge(what string, result float64, bound string, goal float64, met bool) {
	verdict := "ok"
	if !met {
		verdict, b.missed = "MISSED", true
	}
	fmt.Printf("  %-44s %10.1f (%s %g: %s)\n", what, result, bound, goal, verdict)
}
