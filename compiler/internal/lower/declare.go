package lower

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// SecretStore is a project's secrets/ and what its rolec.lock says of them.
type SecretStore struct {
	// PasswordFiles open the vaults, and are secrets themselves if a role reads one.
	PasswordFiles []project.Path
	// Home is the folder that holds both.
	Home project.Path
	// promised maps the files that are pinned or declared to their fingerprints, if any.
	promised map[string]string
	// authorityKeys lists the keys of CAs among them.
	authorityKeys []string
	// keys caches secrets.Key, and missed holds the keys that were asked for and not promised.
	keys, missed *sync.Map
	// noLog holds the variables that are known from the start to be declared so, and declaredNoLog those met since.
	noLog         map[string]bool
	declaredNoLog *sync.Map
	// doubted maps each name that may come from a secret to the error if it does.
	doubted *sync.Map
}

// NewSecretStore returns the store at home, given the fingerprints in its lock.
func NewSecretStore(home project.Path, pinned map[string]string) SecretStore {
	promised := map[string]string{}
	for file, fingerprint := range pinned {
		for _, key := range withFolders(file) {
			promised[key] = ""
		}
		promised[file] = fingerprint
	}
	return SecretStore{Home: home, keys: new(sync.Map), missed: new(sync.Map), declaredNoLog: new(sync.Map), doubted: new(sync.Map)}.promising(promised)
}

func (store SecretStore) promising(promised map[string]string) SecretStore {
	store.promised = promised
	store.authorityKeys = slices.DeleteFunc(slices.Collect(maps.Keys(promised)), func(file string) bool { return !secrets.IsAuthorityKey(file) })
	return store
}

// withFolders returns a file and its folders below secrets/, which a task may copy whole.
func withFolders(file string) []string {
	keys := []string{file}
	for dir := path.Dir(file); strings.HasPrefix(dir, secrets.Folder+"/"); dir = path.Dir(dir) {
		keys = append(keys, dir)
	}
	return keys
}

// Promising returns a store that knows of declared secrets, and of no_log variables, from the
// start. It reports whether that matters, because one may have been read before it was declared.
func (store SecretStore) Promising(declared []ir.Declaration) (SecretStore, bool) {
	promised, matters := map[string]string{}, false
	for _, d := range declared {
		for _, file := range secrets.Files(d) {
			for _, key := range withFolders(file) {
				_, missed := store.missed.Load(key)
				promised[key], matters = "", matters || missed
			}
		}
	}
	maps.Copy(promised, store.promised)
	store.noLog = map[string]bool{}
	for name := range store.declaredNoLog.Range {
		store.noLog[name.(string)], matters = true, true
	}
	return store.promising(promised), matters
}

// NoLog lists the variables that are secrets only because a role declares them so.
func (store SecretStore) NoLog() (names []string) {
	for name := range store.declaredNoLog.Range {
		names = append(names, name.(string))
	}
	return names
}

// doubtName notes a name that will be stored, if it was rendered with secrets at hand. A
// review notes every one, as none that it knows can come from a secret.
func (l *lowerer) doubtName(what, name string, pos diag.Pos, read marks) {
	if read.any() || l.Redact {
		l.Secrets.doubted.LoadOrStore(what+" "+name, diag.Errorf(pos, "the name of this %s depends on a secret, and would be stored for all to read", what).
			WithHint("make it from something public, such as inventory_hostname or a plain variable"))
	}
}

// Doubted returns an error for each name that may come from a secret, by that name.
func (store SecretStore) Doubted() map[string]*diag.Diagnostic {
	all := map[string]*diag.Diagnostic{}
	for name, problem := range store.doubted.Range {
		all[name.(string)] = problem.(*diag.Diagnostic)
	}
	return all
}

// SecretHome returns the folder of a playbook's secrets/ and rolec.lock.
func SecretHome(playbook project.Path) string {
	return secrets.Locate(projectTree{playbook}, playbook.Dir().Abs())
}

// projectTree is the project's files as a secrets.Tree.
type projectTree struct{ anywhere project.Path }

func (t projectTree) Link(name string) (string, bool) { return t.anywhere.Join(name).Link() }
func (t projectTree) Exists(name string) bool {
	return t.anywhere.Join(name).IsFile() || t.anywhere.Join(name).IsDir()
}

// secretFile is what is known of a secret's file without reading it.
type secretFile struct {
	// name is as in ir.Task.Secrets.
	name string
	// fingerprint is rolec.lock's, if it has one.
	fingerprint string
	// promised says that a role declares the file, or that rolec.lock lists it.
	promised bool
}

// secretFile reports whether a file, which need not exist, holds a secret.
func (s *scope) secretFile(file project.Path) (secretFile, bool) {
	key := s.secretKey(file)
	fingerprint, promised := s.Secrets.promised[key]
	promised = promised || slices.ContainsFunc(s.declarations, func(d ir.Declaration) bool {
		return strings.Contains(key, d.Name) && slices.Contains(secrets.Files(d), key)
	})
	if _, noted := s.Secrets.missed.Load(key); !promised && !noted {
		s.Secrets.missed.Store(key, true)
	}
	if !promised && !strings.HasPrefix(key, secrets.Folder+"/") {
		return secretFile{}, false
	}
	return secretFile{key, fingerprint, promised}, true
}

// secretKey returns what rolec.lock would call a file.
func (s *scope) secretKey(file project.Path) string {
	if inside, ok := s.inPlaySecrets(file); ok {
		return secrets.Folder + "/" + inside
	}
	key, cached := s.Secrets.keys.Load(file)
	if !cached {
		key, _ = s.Secrets.keys.LoadOrStore(file, secrets.Key(projectTree{file}, s.Secrets.Home.Abs(), file.Abs()))
	}
	return key.(string)
}

// inPlaySecrets returns a file's path below the secrets/ beside the play, which a build links to the project's.
func (s *scope) inPlaySecrets(file project.Path) (string, bool) {
	if s.play == nil {
		return "", false
	}
	if rest, ok := strings.CutPrefix(file.Abs(), s.play.Dir.Join(secrets.Folder).Abs()); ok && strings.HasPrefix(rest, "/") {
		return rest[1:], true
	}
	return "", false
}

// declareSecrets notes the secrets in a role's meta/rolec.yml, and gives its warnings.
func (l *lowerer) declareSecrets(role *activeRole, f frame) {
	if len(role.Secrets)+len(role.Warnings) == 0 || l.skips(f) {
		return
	}
	s := l.scope(f)
	for _, entry := range role.Secrets {
		// One that the node may need must exist.
		wanted, err := s.conditions(entry.When)
		if err == nil && wanted != ir.Truth(false) {
			err = s.declare(entry)
		}
		l.report(entry.Pos, err)
	}
	for _, entry := range role.Warnings {
		l.report(entry.Pos, s.warn(entry))
	}
}

// skips reports whether the conditions around a role are known to be false.
// What is wrong with them is for its tasks to report.
func (l *lowerer) skips(f frame) bool {
	defer l.checkpoint()()
	runs, err := l.scope(f).conditions(f.when)
	return err != nil || runs == ir.Truth(false)
}

func (s *scope) warn(entry *playbook.Warning) error {
	holds, err := s.conditions(entry.When)
	if err != nil || holds != ir.Truth(true) {
		return err
	}
	message, messageErr := s.text(entry.Message, "a warning")
	hint, hintErr := s.text(entry.Hint, "a hint")
	if err := errors.Join(messageErr, hintErr); err != nil {
		return err
	}
	return diag.Warnf(entry.Name, entry.Pos, "%s", strings.TrimSpace(message)).WithHint("%s", strings.TrimSpace(hint))
}
