package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/prepare"
	"github.com/rolec/rolec/internal/app/rollout"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/warning"
	"github.com/rolec/rolec/targets/bundle"
	"github.com/rolec/rolec/targets/shell"
)

func (a *app) rolloutCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rollout [PLAYBOOK]",
		Short: "Apply a playbook to running hosts over ssh, in batches",
		Long: "Compile a playbook (site.yml by default) and run its plays in order on the hosts, over this machine's ssh, " +
			"in the batches that the playbook's serial gives. It also serves delegate_to, run_once and hostvars between them. " +
			"A host is untouched until its batch, and a failure stops the rollout. Running it again resumes.",
		Example: "  rolec rollout --check --diff\n  rolec rollout --restart-serial 1\n  git revert HEAD && rolec rollout --prune",
		Args:    cobra.MaximumNArgs(1),
	}
	project, flags := addProjectFlags(command), command.Flags()
	var options rollout.Options
	flags.BoolVar(&options.Check, "check", false, "change nothing, and show what would change or restart")
	flags.BoolVar(&options.Diff, "diff", false, "show how files change")
	flags.BoolVar(&options.Prune, "prune", false, "remove the files that an earlier run created and the playbook no longer has")
	flags.BoolVar(&options.Force, "force", false, "apply a revision that skips a release, or a step of a rotation")
	flags.IntVarP(&options.Forks, "forks", "f", 20, "work on at most `N` hosts at once")
	flags.Func("restart-serial", "write the files on all hosts at once, then restart services on `N` hosts, or N% of them, at a time", func(text string) error {
		size, err := ir.ParseBatchSize(text)
		if options.RestartSerial = &size; err != nil || size.Count < 1 {
			return errors.New("give a number or a percentage, from 1")
		}
		return nil
	})
	flags.StringVar(&options.Before, "before", "", "run the shell `COMMAND` here before each host's turn, with $ROLEC_HOST set")
	flags.StringVar(&options.After, "after", "", "run the shell `COMMAND` here after each turn that succeeds")
	flags.DurationVar(&options.Timeout, "timeout", time.Hour, "end a host's run, --before or --after once it has taken `DURATION`; 0 for never")
	var unpacked bundle.Unpacked
	flags.StringVar(&unpacked.Dir, "bundle", "", "run the offline bundle that each host has unpacked in `DIR`, in place of its script")
	signers := flags.String("signers", "", "run that bundle only if one of those in `FILE` has signed it")
	reportPath := flags.String("report", "", "write a report in JSON to `FILE`")
	strict := flags.Bool("strict", false, "fail on warnings too")

	command.RunE = func(_ *cobra.Command, args []string) error {
		if options.Forks < 1 || options.Timeout < 0 {
			return errors.New("--forks must be at least 1, and --timeout at least 0")
		}
		if flags.Changed("signers") {
			if unpacked.Dir == "" || *signers == "" {
				return errors.New("--signers needs a file, and --bundle")
			}
			var err error
			if unpacked.Signers, err = readSigners(a.path(*signers)); err != nil {
				return a.fail(err)
			}
		}
		defer boundGarbage()()
		project.Rollout, project.Keeps = true, true
		compiling := project.options(a.dir, args)
		targets, problems := a.compileForRollout(compiling, options.Check, unpacked)
		if slices.ContainsFunc(targets, func(target rollout.Target) bool { return target.Program.Host.Controller }) {
			var err error
			options.ControllerState, err = controllerState(compiling, options.Check)
			problems.Add(err)
		}
		if err := a.report(problems, *strict); err != nil {
			return err
		}
		if len(targets) > 0 {
			options.Forks = forks(command, options.Forks, targets[0].Program)
		}
		var file *os.File
		if *reportPath != "" { // Opened first, so that no rollout ends with nowhere to report.
			var err error
			if file, err = os.OpenFile(a.path(*reportPath), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
				return a.fail(diag.Errorf(diag.Pos{}, "cannot write the report: %s", err).WithHint("name a file in a folder that exists"))
			}
			defer file.Close()
		}
		return a.closeRollout(a.rollOut(targets, options), file)
	}
	return command
}

// controllerState returns the state folder for the project's plays on this machine. It makes the folder
// above that, which a play that runs as root would otherwise own.
func controllerState(options compiler.Options, check bool) (string, error) {
	root, _, err := foldersOf(options)
	base := os.Getenv("XDG_STATE_HOME")
	if err == nil && !filepath.IsAbs(base) {
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	if base = filepath.Join(base, "rolec"); err == nil && !check {
		err = os.MkdirAll(base, 0o700)
	}
	if err != nil {
		return "", diag.Errorf(diag.Pos{}, "there is no state folder for the plays on this machine: %s", err).WithHint("name one in XDG_STATE_HOME")
	}
	return filepath.Join(base, fmt.Sprintf("%.8x", sha256.Sum256([]byte(root)))), nil
}

// forks returns the value of --forks if that is given, or else of Ansible's setting if that is.
func forks(command *cobra.Command, flag int, program *ir.Program) int {
	if command.Flags().Changed("forks") {
		return flag
	}
	return cmp.Or(program.Plays[0].Rollout.Forks, flag)
}

func (a *app) compileForRollout(options compiler.Options, check bool, unpacked bundle.Unpacked) (targets []rollout.Target, problems diag.List) {
	var pending []func() emitted
	if check { // It makes no secrets, and prepares nothing.
		pending, problems = compileAsLocked(options, emitting(unpacked))
	} else {
		pending, _, problems = withAnswers(a, options, prepare.Options{}, emitting(unpacked))
	}
	all := lists.MapInParallel(pending, func(emit func() emitted) emitted { return emit() })
	if !problems.HasErrors() && slices.ContainsFunc(all, func(host emitted) bool { return host.Program.Redacted }) {
		problems.Add(diag.Errorf(diag.Pos{}, "some secrets do not exist yet, and --check makes none").WithHint("make them with: rolec secrets generate"))
	}
	var hosts []ir.Host
	for _, host := range all {
		targets, hosts, problems = append(targets, host.Target), append(hosts, host.Program.Host), append(problems, host.problems...)
	}
	return targets, warning.UnsilencedOn(problems, hosts)
}

// emitted is what a rollout keeps of a program.
type emitted struct {
	rollout.Target
	problems diag.List
}

// maxHeld is the most hosts whose programs a rollout holds at once.
const maxHeld = 256

// emitting returns a compile that emits a large fleet's scripts at once, so as to drop its programs. A small
// one's wait until they are asked for: hosts that need each other take several rounds, and only the last counts.
func emitting(unpacked bundle.Unpacked) func(compiler.Options) compilation[func() emitted] {
	return func(options compiler.Options) compilation[func() emitted] {
		var isLarge atomic.Bool
		options.Progress = func(_, hosts int) { isLarge.Store(hosts > maxHeld) }
		return compileEach(options, func(program *ir.Program) func() emitted {
			if !isLarge.Load() {
				return func() emitted { return emitForRollout(program, unpacked) }
			}
			done := emitForRollout(program, unpacked)
			return func() emitted { return done }
		})
	}
}

func emitForRollout(program *ir.Program, unpacked bundle.Unpacked) emitted {
	var script, vetting []byte
	var err error
	switch {
	case program.Redacted: // Its secrets are yet to be made, or the rollout fails.
	case unpacked.Dir != "" && !program.Host.Controller:
		script, err = bundle.Launcher(program, unpacked)
	default:
		script, err = shell.Apply(program)
	}
	if script != nil && err == nil {
		vetting, err = shell.Vetting(program)
	}
	return emitted{rollout.NewTarget(program, script, vetting), problemsOf(program, err)}
}

// problemsOf returns a target's error as it may be shown.
func problemsOf(program *ir.Program, err error) (problems diag.List) {
	problems.Add(err)
	for i, problem := range problems {
		problems[i] = program.Conceal(problem)
		problems[i].Hosts = []string{program.Host.Name}
	}
	return problems
}

// rollOut lets the hosts at work finish after one interrupt, and ends their runs after a second.
func (a *app) rollOut(targets []rollout.Target, options rollout.Options) *rollout.Report {
	names := lists.Map(targets, func(target rollout.Target) string { return target.Program.Host.Name })
	progress := rollout.NewProgress(a.stdout, isTerminal(a.stdout), names)
	defer progress.Close()

	signals, halt := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	// Ctrl-C also ends a tee or a pager on the output, which must not end the rollout.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	defer signal.Stop(broken)
	ctx, abort := context.WithCancel(context.Background())
	defer abort()
	go func() {
		for _, react := range []func(){
			func() {
				close(halt)
				progress.Say("interrupted: the hosts at work will finish, and no other begins; interrupt again to end their runs")
			},
			abort,
		} {
			select {
			case <-signals:
				react()
			case <-ctx.Done():
			}
		}
	}()

	machine, _ := os.Hostname() // Only a message has it.
	options.Holder = fmt.Sprintf("process %d on %s, since %s", os.Getpid(), machine, time.Now().UTC().Format(time.RFC3339))
	options.Dir, options.Halt = a.dir, halt
	return rollout.Run(ctx, targets, options, progress)
}

func (a *app) closeRollout(report *rollout.Report, file *os.File) error {
	fmt.Fprint(a.stdout, "\n"+report.Table()+report.Certificates())
	var problems diag.List
	if file != nil {
		text, err := report.JSON()
		if err == nil {
			_, err = file.Write(text)
		}
		if err != nil {
			problems.Add(diag.Errorf(diag.Pos{}, "cannot write the report: %s", err).WithHint("see whether the disk is full"))
		}
	}
	if report.WasRefused {
		problems.Add(diag.Errorf(diag.Pos{}, "the rollout did not begin, as %s", report.Stopped).WithHint("do what the table says; no host has changed"))
	} else if report.Stopped != "" {
		problems.Add(diag.Errorf(diag.Pos{}, "the rollout stopped, as %s", report.Stopped).
			WithHint("run it again to resume; to go back, run the previous revision with --prune"))
	} else if !report.Succeeded() {
		problems.Add(diag.Errorf(diag.Pos{}, "some hosts failed").WithHint("mend what the table says, and run it again"))
	}
	return a.report(problems, false)
}
