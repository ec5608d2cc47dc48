package describe

import (
	"reflect"

	"github.com/rolec/rolec/compiler/ir"
)

// verbs has, for each type of action, its verb and the field that is its object.
var verbs = map[string]struct{ verb, object string }{
	"Answer":       {"answer", "Question"},
	"AptSource":    {"apt source", "Line"},
	"Configure":    {"configure", ""},
	"Directory":    {"make folder", "Path"},
	"Edit":         {"edit", "Path"},
	"Fail":         {"fail", "Message"},
	"Fetch":        {"download", "URL"},
	"File":         {"write", "Path"},
	"Find":         {"find in", "In"},
	"Group":        {"group", "Name"},
	"KeyFile":      {"download a key", "URL"},
	"Link":         {"link", "Path"},
	"Package":      {"packages", "Names"},
	"PackageIndex": {"refresh the package index", ""},
	"Print":        {"print", "Message"},
	"Probe":        {"look up", "Of"},
	"Remove":       {"remove", "Path"},
	"Request":      {"request", "URL"},
	"Run":          {"run", "Argv"},
	"SigningKey":   {"signing key", "From"},
	"Temporary":    {"make a temporary path", ""},
	"Touch":        {"touch", "Path"},
	"Unit":         {"systemd", "Name"},
	"Unpack":       {"unpack", "Archive"},
	"User":         {"user", "Name"},
	"Withheld":     {"what depends on", "Secret"},
	"Wait":         {"wait for", "Path"},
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
	ir.LinkReplaced:          "replacing a link",
}

var (
	// hiddenFields are secret by their nature.
	hiddenFields = []string{"PasswordHash", "Password", "Headers"}
	// contentFields are shown by their size.
	contentFields = []string{"Content", "Script", "Stdin", "Body"}
)

func headline(action ir.Action) (verb string, object *ir.Expr) {
	record := reflect.ValueOf(action).Elem()
	entry, listed := verbs[record.Type().Name()]
	if !listed {
		return spaced(record.Type().Name()), nil
	}
	if entry.object != "" {
		object = record.FieldByName(entry.object).Addr().Interface().(*ir.Expr)
	}
	return entry.verb, object
}
