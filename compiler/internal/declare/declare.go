// Package declare knows a project's secrets by their names, without reading any:
// which files hold one, which ones the roles declare, and how a host gets them.
//
// A task may read a secret that only a later role, or another host, declares. So a
// [Catalog] has two parts. What it was made with is fixed, and all hosts go by that. What
// they find meanwhile is only noted, and [Catalog.Knowing] makes a new catalog of it,
// for the hosts to be lowered again. Package secrets makes the files.
package declare

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/argspec"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// Catalog is what is known of a project's secrets. It is safe for concurrent use.
type Catalog struct {
	// PasswordFiles open the vaults, and are secrets themselves if a role reads one.
	PasswordFiles []project.Path
	// Home is the folder that holds secrets/ and rolec.lock.
	Home project.Path
	lock *lockfile.Lock
	// promised maps the files that are pinned or declared to their fingerprints, if any.
	promised map[string]string
	// authorityKeys lists the keys of CAs among them.
	authorityKeys []string
	// noLog lists the variables that are known from the start to be declared so.
	noLog []string
	found *findings
}

// findings are what the hosts have met so far.
type findings struct {
	// keys keeps secrets.Key for each file, and missed holds those that were asked for and not promised.
	keys          memo.Values[project.Path, string]
	missed, noLog notes[bool]
	// doubted maps each name that may come from a secret to the error if it does.
	doubted notes[*diag.Diagnostic]
}

// notes is a map that hosts add to at the same time. The first value for a key stays.
type notes[V any] struct{ byKey sync.Map }

func (n *notes[V]) add(key string, v V) { n.byKey.LoadOrStore(key, v) }

func (n *notes[V]) all() map[string]V {
	all := map[string]V{}
	for key, v := range n.byKey.Range {
		all[key.(string)] = v.(V)
	}
	return all
}

// Home returns the folder of a playbook's secrets/ and rolec.lock.
func Home(playbook project.Path) string {
	return secrets.Locate(projectTree{playbook}, playbook.Dir().Abs())
}

// projectTree is the project's files as a secrets.Tree.
type projectTree struct{ anywhere project.Path }

func (t projectTree) Link(name string) (string, bool) { return t.anywhere.Join(name).Link() }
func (t projectTree) Exists(name string) bool {
	return t.anywhere.Join(name).IsFile() || t.anywhere.Join(name).IsDir()
}

// NewCatalog returns the one at home, given its lock.
func NewCatalog(home project.Path, lock *lockfile.Lock) *Catalog {
	promised := map[string]string{}
	for file, fingerprint := range lock.Secrets {
		for _, key := range withFolders(file) {
			promised[key] = ""
		}
		promised[file] = fingerprint
	}
	return Catalog{Home: home, lock: lock, found: &findings{}}.promising(promised)
}

func (c Catalog) promising(promised map[string]string) *Catalog {
	c.promised = promised
	c.authorityKeys = slices.DeleteFunc(slices.Collect(maps.Keys(promised)), func(file string) bool { return !secrets.IsAuthorityKey(file) })
	return &c
}

// withFolders returns a file and its folders below secrets/, which a task may copy whole.
func withFolders(file string) []string {
	keys := []string{file}
	for dir := path.Dir(file); strings.HasPrefix(dir, secrets.Folder+"/"); dir = path.Dir(dir) {
		keys = append(keys, dir)
	}
	return keys
}

// Knowing returns a catalog that knows of declared secrets, and of no_log variables, from the
// start. It reports whether that matters, because one may have been read before it was declared.
func (c *Catalog) Knowing(declared []ir.Declaration) (next *Catalog, matters bool) {
	promised, missed := map[string]string{}, c.found.missed.all()
	for _, d := range declared {
		for _, file := range secrets.Files(d) {
			for _, key := range withFolders(file) {
				promised[key] = ""
				matters = matters || missed[key]
			}
		}
	}
	maps.Copy(promised, c.promised)
	next = c.promising(promised)
	next.noLog = c.NoLog()
	return next, matters || len(next.noLog) > 0
}

// IsNoLog reports whether a variable is a secret only because a role declares it so.
func (c *Catalog) IsNoLog(name string) bool { return slices.Contains(c.noLog, name) }

// NoLog lists all such variables that have been met.
func (c *Catalog) NoLog() []string { return slices.Collect(maps.Keys(c.found.noLog.all())) }

// NoteNoLog notes the options of a specification, at any depth, that are no_log and
// would not be secrets by their names. It returns those that say "no_log: false".
func (c *Catalog) NoteNoLog(spec *yaml.Node) (public []string) {
	for _, option := range argspec.Options(spec) {
		c.NoteNoLog(option.Value)
		setting := option.Value.Get("no_log")
		if setting.IsNull() {
			continue
		}
		kind, _ := option.Value.Get("type").Text()
		if on, err := value.Boolean(setting.Plain()); err == nil && !on {
			public = append(public, option.Name())
		} else if !secrecy.IsCredential(option.Name()) || !slices.Contains([]string{"", "str"}, kind) {
			c.found.noLog.add(option.Name(), true)
		}
	}
	return public
}

// Doubt notes a name that will be stored, and that may come from a secret.
func (c *Catalog) Doubt(what, name string, pos diag.Pos) {
	c.found.doubted.add(what+" "+name, diag.Errorf(pos, "the name of this %s depends on a secret, and would be stored for all to read", what).
		WithHint("make it from something public, such as inventory_hostname or a plain variable"))
}

// Doubted returns an error for each of those, by the name.
func (c *Catalog) Doubted() map[string]*diag.Diagnostic { return c.found.doubted.all() }
