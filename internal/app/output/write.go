package output

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/replace"
)

// A Writer replaces a folder, wholly or not at all, with files that come a host
// at a time. It refuses a folder that holds anything and was not made by rolec.
type Writer struct {
	dir string
	// writing is held for reading during each write, so that Discard can wait for them all.
	writing sync.RWMutex

	mutex sync.Mutex
	draft *replace.Draft
	// written has each file in the draft, by its path.
	written map[string]writtenFile
	// err is the first failure. Nothing is written after it.
	err error
}

type writtenFile struct {
	digest string
	mode   fs.FileMode
}

// NewWriter touches nothing until a host is added.
func NewWriter(dir string) *Writer { return &Writer{dir: dir, written: map[string]writtenFile{}} }

// Add writes a host's files, in place of any that it had, and returns what is
// worth keeping of it. Several hosts may be added at once. Commit reports any failure.
func (w *Writer) Add(host Host) Host {
	for _, file := range host.Files {
		w.write(file)
	}
	return host.WithoutContents()
}

func (w *Writer) write(file File) {
	w.writing.RLock()
	defer w.writing.RUnlock()
	name, isDue := w.claim(file)
	if !isDue {
		return
	}
	if err := create(name, file); err != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.err = cmp.Or(w.err, err)
	}
}

// claim makes room for a file in the draft, and returns its name there, unless it need not be written.
func (w *Writer) claim(file File) (name string, isDue bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil && w.draft == nil {
		w.err = checkReplaceable(w.dir)
		if w.err == nil {
			w.draft, w.err = replace.NewDraft(w.dir)
		}
	}
	if w.err == nil && !filepath.IsLocal(file.Path) {
		w.err = fmt.Errorf("%s is outside the output folder", file.Path)
	}
	earlier, exists := w.written[file.Path]
	if w.err != nil || exists && earlier.digest == file.entry.SHA256 {
		return "", false
	} else if exists {
		w.err = os.Remove(w.nameOf(file.Path))
	}
	w.written[file.Path] = writtenFile{file.entry.SHA256, file.Mode}
	return w.nameOf(file.Path), w.err == nil
}

func (w *Writer) nameOf(path string) string {
	return filepath.Join(w.draft.Path(), filepath.FromSlash(path))
}

func create(name string, file File) error {
	// O_EXCL, since two hosts can be one folder where names ignore case.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	out, err := os.OpenFile(name, flags, file.Mode)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(name), 0o777); err == nil {
			out, err = os.OpenFile(name, flags, file.Mode)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return diag.Errorf(diag.Pos{}, "%s is the name of two files", file.Path).WithHint("this filesystem may ignore case: rename one of the hosts")
	} else if err != nil {
		return err
	}
	_, err = out.Write(file.Content)
	return errors.Join(err, out.Close())
}

// Commit puts the folder in place. It then holds these files, which are what
// Files returns for the hosts that were added last, and no others.
func (w *Writer) Commit(files []File) error {
	if slices.ContainsFunc(files, func(file File) bool { return len(file.Secrets) > 0 }) {
		// As secrets/ does, so that "git add ." commits no key.
		files = append(slices.Clip(files), File{Path: ".gitignore", Mode: publicMode, Content: []byte("*\n")})
	}
	wanted := map[string]fs.FileMode{}
	for _, file := range files {
		wanted[file.Path] = file.Mode
		if file.Host == "" {
			w.write(file)
		}
	}
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.err != nil {
		return w.err
	}
	for path, written := range w.written {
		if mode, isWanted := wanted[path]; !isWanted {
			w.err = errors.Join(w.err, os.Remove(w.nameOf(path)))
			_ = os.Remove(filepath.Dir(w.nameOf(path))) // It stays if it holds more.
		} else if mode != written.mode {
			w.err = errors.Join(w.err, recreate(w.nameOf(path), mode))
		}
	}
	// Again, since a build can take long.
	if err := cmp.Or(w.err, checkReplaceable(w.dir)); err != nil {
		return err
	}
	return w.draft.Commit()
}

// recreate gives a file another mode, less the umask.
func recreate(name string, mode fs.FileMode) error {
	content, err := os.ReadFile(name)
	if err = cmp.Or(err, os.Remove(name)); err != nil {
		return err
	}
	return create(name, File{Mode: mode, Content: content})
}

// Discard removes all that was not committed. It may be called at any time.
func (w *Writer) Discard() {
	w.writing.Lock()
	defer w.writing.Unlock()
	w.err = errors.New("the output was discarded")
	if w.draft != nil {
		w.draft.Discard()
	}
}

func checkReplaceable(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	var found struct{ Format string }
	if content, err := os.ReadFile(filepath.Join(dir, manifestName)); err == nil && json.Unmarshal(content, &found) == nil && found.Format == manifestFormat {
		return nil
	}
	return diag.Errorf(diag.Pos{}, "%s exists and is not a folder that rolec made, so rolec will not replace it", dir).
		WithHint("choose another folder with -o, or remove this one")
}
