package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
)

func (a *app) rotateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rotate NAME... [PLAYBOOK]",
		Short: "Replace a secret, or take the next step in replacing a CA or a key pair",
		Long: "Replace a certificate's key, a token or a password with a new one. A CA or a key pair takes the next of three steps: " +
			"trust both, issue from the new, drop the old. Commit rolec.lock and roll out after each. " +
			"secrets/ keeps every version, so an earlier revision still builds.",
		Example:           "  rolec secrets rotate kubernetes/bootstrap-token\n  rolec secrets rotate etcd/ca kubernetes/ca\n  rolec secrets rotate --undo etcd/ca",
		ValidArgsFunction: a.completeSecrets,
	}
	project, flags := addProjectFlags(command), command.Flags()
	undo := flags.Bool("undo", false, "go back one step")
	certificate := flags.String("new-cert", "", "in the first step, take your own CA's certificate from `FILE`")
	key := flags.String("new-key", "", "in the first step, take your own private key from `FILE`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		playbook, names := splitPlaybook(args)
		switch hasOwn := flags.Changed("new-cert") || flags.Changed("new-key"); {
		case len(names) == 0:
			return errNoName
		case project.Limit != "" || len(project.Tags)+len(project.SkipTags) > 0:
			return errors.New("rotate takes no limit and no tags: what they leave out would keep certificates of the old CA")
		case hasOwn && (*undo || len(names) > 1):
			return errors.New("--new-cert and --new-key go with one name, and without --undo")
		}
		var unread []error
		read := func(flag, file string) []byte {
			if !flags.Changed(flag) {
				return nil
			}
			text, err := os.ReadFile(a.path(file))
			unread = append(unread, err)
			return text
		}
		request := secrets.Request{Rotate: names, Undo: *undo, Own: secrets.Own{Certificate: read("new-cert", *certificate), Key: read("new-key", *key)}}
		if err := errors.Join(unread...); err != nil {
			return a.fail(err)
		}
		options := project.options(a.dir, playbook)
		return a.withStore(options, func(store *secrets.Store) error {
			// A step that is stored is told of, even if something then turns out to have expired.
			_, changed, err := a.update(store, options, request)
			if moves := store.Moves(); len(moves) > 0 {
				a.sayMoves(moves, func(verb string, names ...string) string {
					return lineLike(command, slices.Concat(strings.Fields(verb), names, playbook))
				})
			} else if changed {
				a.say(updatedSecrets)
			} else if err == nil {
				a.say("nothing was replaced")
			}
			return err
		})
	}
	return command
}

// maxNamed bounds the certificates that one line names.
const maxNamed = 5

// sayMoves says what the steps of rotations have done, what to do now, and how to undo them.
func (a *app) sayMoves(moves []secrets.Move, line func(verb string, names ...string) string) {
	todo := []string{"Back up secrets/, and commit rolec.lock.", "Roll out to every host: " + line("rollout"), "Replace any boot configs and bundles that new machines start from."}
	var all, unfinished []string
	for _, move := range moves {
		a.say("%s: %s", move.Name, doneBy(move))
		for _, name := range move.Kubeconfigs {
			if needsKubeconfig(move) {
				todo = append(todo, "Hand out a new kubeconfig: "+line("secrets kubeconfig", name))
			}
		}
		if left := wording.List(move.LeftBehind, maxNamed); len(move.LeftBehind) > 0 && move.Step == lockfile.DropOld && !move.Undone {
			todo = slices.Insert(todo, 0, "If another playbook declares "+left+", which the old CA issued, undo this step and roll that out first.")
		} else if len(move.LeftBehind) > 0 {
			todo = append(todo, "If another playbook declares "+left+", roll that out too.")
		}
		for task := range strings.Lines(rolesAdvice(move)) {
			todo = lists.AppendNew(todo, strings.TrimSpace(task))
		}
		if all = append(all, move.Name); move.Step != lockfile.DropOld {
			unfinished = append(unfinished, move.Name)
		}
	}
	if !moves[0].Undone && len(unfinished) > 0 {
		todo = append(todo, "When all that is done, take the next step: "+line("secrets rotate", unfinished...))
	}
	a.say("Now:")
	for i, task := range todo {
		a.say("  %d. %s", i+1, task)
	}
	if !moves[0].Undone {
		a.say("To undo this, roll out after git revert, or after: %s", line("secrets rotate --undo", all...))
	}
}

func doneBy(move secrets.Move) string {
	what, signs := "key", "signs"
	if move.Kind == ir.SecretCA {
		what, signs = "CA", "has issued "+count(move.Reissued, "certificate")
	}
	done, undone := "", ""
	switch move.Step {
	case lockfile.TrustBoth:
		done, undone = "a new "+what+" is trusted too, and the old one still signs", "only the old "+what+" is trusted"
	case lockfile.SignWithNew:
		done, undone = "the new "+what+" "+signs+", and the old one is still trusted", "the old "+what+" signs again, and the new one is still trusted"
	case lockfile.DropOld:
		done, undone = "only the new "+what+" is trusted, which ends the rotation", "the old "+what+" is trusted again"
	}
	if move.Undone {
		return fmt.Sprintf("undid %s: %s", move.Step, undone)
	}
	return fmt.Sprintf("took %s: %s", move.Step, done)
}

// needsKubeconfig reports whether the kubeconfigs that people hold would fail at the step after this one.
func needsKubeconfig(move secrets.Move) bool {
	if move.Undone {
		return move.Step != lockfile.TrustBoth
	}
	return move.Step != lockfile.DropOld
}

// rolesAdvice returns what the roles want done before the step after this one.
func rolesAdvice(move secrets.Move) string {
	switch {
	case move.Undone:
		return ""
	case move.Step == lockfile.TrustBoth:
		return move.Rotation.BeforeIssuing
	case move.Step == lockfile.SignWithNew:
		return move.Rotation.BeforeDropping
	}
	return ""
}
