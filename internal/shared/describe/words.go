package describe

import (
	"fmt"

	"github.com/rolec/rolec/compiler/ir"
)

// headline returns an action's verb, and the field that is its object if it has one.
func headline(action ir.Action) (verb string, object *ir.Expr) {
	switch action := action.(type) {
	case *ir.Answer:
		return "answer", &action.Question
	case *ir.AptSource:
		return "apt source", &action.Line
	case *ir.Configure:
		return "configure", nil
	case *ir.Delegate:
		return "delegate to", &action.To
	case *ir.Follow:
		return "await the result of the host that leads", nil
	case *ir.Gather:
		return "gather from other hosts", nil
	case *ir.Lead:
		return "choose the host that leads", nil
	case *ir.Meet:
		return "wait for the other hosts", nil
	case *ir.Plugin:
		return "run on the controller", nil
	case *ir.Publish:
		return "publish", &action.Value
	case *ir.Share:
		return "share the result", &action.Value
	case *ir.Directory:
		return "make folder", &action.Path
	case *ir.Download:
		return "stock", &action.URL
	case *ir.Edit:
		return "edit", &action.Path
	case *ir.Fail:
		return "fail", &action.Message
	case *ir.Fetch:
		return "download", &action.URL
	case *ir.File:
		return "write", &action.Path
	case *ir.Find:
		return "find in", &action.In
	case *ir.Group:
		return "group", &action.Name
	case *ir.JobStatus:
		return "look at the job", &action.ID
	case *ir.KeyFile:
		return "download a key", &action.URL
	case *ir.Link:
		return "link", &action.Path
	case *ir.Module:
		return "module " + action.Code.Name, nil
	case *ir.Package:
		return "packages", &action.Names
	case *ir.PackageIndex:
		return "refresh the package index", nil
	case *ir.Print:
		return "print", &action.Message
	case *ir.Probe:
		if action.Property == ir.Chance {
			return "draw a random number below", &action.Of
		}
		return "look up", &action.Of
	case *ir.Reboot:
		return "reboot", &action.Command
	case *ir.Remove:
		return "remove", &action.Path
	case *ir.Request:
		return "request", &action.URL
	case *ir.Run:
		return "run", &action.Argv
	case *ir.SigningKey:
		return "signing key", &action.From
	case *ir.Temporary:
		return "make a temporary path", nil
	case *ir.Touch:
		return "touch", &action.Path
	case *ir.Tree:
		return "stock a folder", nil
	case *ir.Unit:
		return "systemd", &action.Name
	case *ir.Unpack:
		return "unpack", &action.Archive
	case *ir.User:
		return "user", &action.Name
	case *ir.Wait:
		return "wait for", &action.Path
	case *ir.Withheld:
		return "what depends on", &action.Secret
	}
	return fmt.Sprintf("<%T>", action), nil
}

// words spells the constants in actions, other than zero values.
var words = map[any]string{
	ir.UnitStarted:           "started",
	ir.UnitStopped:           "stopped",
	ir.UnitRestarted:         "restarted",
	ir.UnitReloaded:          "reloaded",
	ir.Apt:                   "apt",
	ir.Dnf:                   "dnf",
	ir.PackagesLatest:        "latest",
	ir.PackagesAbsent:        "absent",
	ir.PackagesUpgraded:      "upgrade all",
	ir.PackagesFullyUpgraded: "upgrade all, even by removing some",
	ir.PackagesNeeded:        "remove unneeded ones",
	ir.PackagesBuildable:     "build dependencies",
	ir.PackagesRepaired:      "mend dependencies",
	ir.PackagesTidied:        "delete obsolete downloads",
	ir.MissingIgnored:        "if it exists",
	ir.MissingCreated:        "created if missing",
	ir.MissingCreatedAlone:   "created if missing, but not its folder",
	ir.LinkFollowed:          "following a link",
	ir.FolderLayer:           "make folder",
	ir.CopyLayer:             "copy",
	ir.ArchiveLayer:          "unpack",
	ir.ModeLayer:             "set the mode",
	ir.TreeModeLayer:         "set all modes",
	ir.RemovalLayer:          "remove",
	ir.LinkReplaced:          "replacing a link",
}

var (
	// hiddenFields are secret by their nature.
	hiddenFields = []string{"PasswordHash", "Password", "Headers"}
	// contentFields are shown by their size.
	contentFields = []string{"Content", "Script", "Stdin", "Body"}
)

// Limit says what a call's time limit does.
func Limit(limit *ir.Limit) string {
	if limit.Aborts {
		return fmt.Sprintf("times out after %d s", limit.Seconds)
	}
	return fmt.Sprintf("is async, and fails after %d s", limit.Seconds)
}

// Retry says how a call is repeated, up to its condition.
func Retry(retry *ir.Retry) string {
	if retry.Delay != nil {
		return fmt.Sprintf("up to %d retries, %s s apart, until", retry.Retries, Expr(retry.Delay))
	}
	return fmt.Sprintf("up to %d retries, %g s apart, until", retry.Retries, retry.DelaySeconds)
}
