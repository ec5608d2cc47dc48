package bundle

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/replace"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

const (
	folderMode     fs.FileMode = 0o755
	copyBufferSize             = 1 << 20
)

// fixedTime is every member's. GNU tar would warn of 1970.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

var otherArchive = regexp.MustCompile(`\.(tar(\.\w+)?|t[bx]z2?|zip|gz|zst|xz|bz2|7z|iso)$`)

// CheckName returns an error for a name that looks like an archive, but not like one that Write makes.
func CheckName(name string) error {
	if compressorFor(name) == nil && otherArchive.MatchString(name) {
		return fmt.Errorf("%s must end in .tar.gz or .tar.zst, or name a folder", name)
	}
	return nil
}

// Write writes the bundle, wholly or not at all, as an archive if the name ends in
// .tar.gz or .tar.zst, and otherwise as a folder.
func (b *Bundle) Write(ctx context.Context, name string) error {
	err := b.write(ctx, name)
	if _, isWorded := errors.AsType[*diag.Diagnostic](err); err == nil || isWorded {
		return err
	} else if ctx.Err() != nil {
		return diag.Errorf(diag.Pos{}, "interrupted").WithHint("nothing was written")
	}
	// The path is one in the staging folder, which is gone.
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return diag.Errorf(diag.Pos{}, "cannot write %s: %v", name, err).WithHint("nothing was left there; the bundle needs up to %d MiB", b.Size()>>20+1)
}

func (b *Bundle) write(ctx context.Context, name string) error {
	fileMode, topMode := plainMode, folderMode
	if b.HoldsSecrets {
		fileMode, topMode = secretMode, 0o700
	}
	info, err := os.Stat(name)
	if compress := compressorFor(name); compress != nil && (err != nil || info.Mode().IsRegular()) {
		return replace.File(name, fileMode, func(w io.Writer) error {
			out := newCompressingWriter(w, compress)
			err := b.writeTar(ctx, out)
			if closeErr := out.Close(); err == nil {
				return closeErr
			}
			return err
		})
	} else if entries, err := os.ReadDir(name); compress != nil || !errors.Is(err, fs.ErrNotExist) && (err != nil || len(entries) > 0) && artifacts.BundleFormat(name) == "" {
		return diag.Errorf(diag.Pos{}, "%s exists and is not a bundle, so rolec will not replace it", name).WithHint("choose another name with -o, or remove this one")
	} else if at := slices.IndexFunc(entries, isForeign); at >= 0 {
		return diag.Errorf(diag.Pos{}, "%s holds %s, which is no part of a bundle, so rolec will not replace it", name, entries[at].Name()).
			WithHint("choose another name with -o, or move that away")
	}
	return replace.Folder(name, func(fresh string) error {
		if err := os.Mkdir(fresh, topMode); err != nil {
			return err
		}
		return b.writeFolder(ctx, fresh)
	})
}

// isForeign reports whether something at the top of a bundle's folder was put there by its user.
func isForeign(entry fs.DirEntry) bool {
	own := []string{artifacts.FormatFile, artifacts.Folder, lockfile.Name, artifacts.PackagesFolder, sbomFile, sumsFile, signatureFile,
		"CONTENTS.txt", "hosts", "images.sh", "dnf.sh", "install.sh"}
	return !slices.Contains(own, entry.Name())
}

func (b *Bundle) writeTar(ctx context.Context, w io.Writer) error {
	archive, made, buffer := tar.NewWriter(w), map[string]bool{}, make([]byte, copyBufferSize)
	for _, name := range b.paths() {
		var dir string
		for part := range strings.SplitSeq(path.Dir(name), "/") {
			if dir += part + "/"; part != "." && !made[dir] {
				made[dir] = true
				if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: dir, Mode: int64(folderMode), ModTime: fixedTime}); err != nil {
					return err
				}
			}
		}
		f := b.files[name]
		if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: int64(f.mode), Size: f.size, ModTime: fixedTime}); err != nil {
			return err
		}
		if err := f.copyTo(ctx, archive, buffer); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (b *Bundle) writeFolder(ctx context.Context, dir string) error {
	buffer := make([]byte, copyBufferSize)
	for _, name := range b.paths() {
		f, target := b.files[name], filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), folderMode); err != nil {
			return err
		}
		// O_EXCL, since two hosts can be one folder where names ignore case.
		out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
		if err != nil {
			return err
		}
		if err = f.copyTo(ctx, out, buffer); err == nil {
			err = out.Sync()
		}
		if closeErr := out.Close(); err != nil || closeErr != nil {
			return errors.Join(err, closeErr)
		}
	}
	return nil
}

// copyTo streams a file, and fails if it is not what the bundle's lists say.
func (f *file) copyTo(ctx context.Context, w io.Writer, buffer []byte) error {
	if f.source == "" {
		_, err := w.Write(f.content.Bytes())
		return err
	}
	in, err := os.Open(f.source)
	if err != nil {
		return f.damaged(err)
	}
	defer in.Close()
	sum := sha256.New()
	for left := f.size; left > 0; {
		n, err := io.ReadFull(in, buffer[:min(left, int64(len(buffer)))])
		if err != nil {
			return f.damaged(err)
		} else if err := ctx.Err(); err != nil {
			return err
		} else if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		sum.Write(buffer[:n])
		left -= int64(n)
	}
	if fmt.Sprintf("%x", sum.Sum(nil)) != f.sha256 {
		return f.damaged(errors.New("its digest has changed"))
	}
	return nil
}

func (f *file) damaged(cause error) error {
	return diag.Errorf(diag.Pos{}, "%s is damaged: %v", f.source, cause).WithHint("run rolec fetch, which mends the cache, and then bundle again")
}
