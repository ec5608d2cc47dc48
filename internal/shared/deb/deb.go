// Package deb reads the control data of Debian packages, judges their dependencies, and writes the index by which apt finds them.
package deb

import (
	"archive/tar"
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"pault.ag/go/debian/dependency"
)

// Package is one .deb file.
type Package struct {
	Name, Version, Arch string
	// Path, Size and SHA256 (in hexadecimal) are the file's.
	Path   string
	Size   int64
	SHA256 string
	// control is its paragraph, less any field that an index adds.
	control string
	// depends has what must be there before and after it is installed, and provided the other names that it answers to.
	depends, provided []dependency.Relation
}

const (
	arMagic        = "!<arch>\n"
	arHeaderSize   = 60
	maxControlSize = 1 << 20
)

var errCutShort = errors.New("it is cut short")

// Read reads a .deb file to its end.
func Read(name string) (*Package, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := Parse(file)
	if err == nil {
		p.Path = name
	}
	return p, err
}

// Parse reads the content of one.
func Parse(content io.ReadSeeker) (*Package, error) {
	sum := sha256.New()
	control, err := readMembers(bufio.NewReader(io.TeeReader(content, sum)))
	if err != nil {
		return nil, err
	}
	size, err := content.Seek(0, io.SeekEnd)
	p := &Package{Size: size, SHA256: fmt.Sprintf("%x", sum.Sum(nil))}
	return p, errors.Join(err, p.parse(control))
}

// readMembers reads the ar archive that a package is, and returns its control file.
func readMembers(in *bufio.Reader) (control string, err error) {
	if magic, _ := in.Peek(len(arMagic)); string(magic) != arMagic {
		return "", errors.New("it is not a Debian package")
	}
	header, hasData := make([]byte, arHeaderSize), false
	for padding := len(arMagic); ; {
		_, _ = in.Discard(padding) // The last member may lack it, and the next read shows any other fault.
		if _, err := io.ReadFull(in, header); errors.Is(err, io.EOF) && hasData {
			return control, nil
		} else if err != nil {
			return "", errCutShort
		}
		name := strings.TrimRight(string(header[:16]), " /")
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 63)
		if err != nil {
			return "", errors.New("it is damaged")
		}
		member := &io.LimitedReader{R: in, N: int64(size)}
		if compression, isControl := strings.CutPrefix(name, "control.tar"); isControl {
			if control, err = readControl(member, compression); err != nil {
				return "", fmt.Errorf("its control data is damaged: %w", err)
			}
		}
		if _, err := io.Copy(io.Discard, member); err != nil || member.N > 0 {
			return "", errCutShort
		}
		hasData, padding = hasData || strings.HasPrefix(name, "data.tar"), int(size%2)
	}
}

func readControl(in io.Reader, compression string) (text string, err error) {
	switch compression {
	case ".gz":
		in, err = gzip.NewReader(in)
	case ".xz":
		in, err = xz.NewReader(in)
	case ".zst":
		in, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	}
	if err != nil {
		return "", err
	}
	for files := tar.NewReader(in); ; {
		header, err := files.Next()
		if err != nil {
			return "", err
		} else if path.Clean(header.Name) == "control" {
			control, err := io.ReadAll(io.LimitReader(files, maxControlSize))
			return string(control), err
		}
	}
}

var (
	indexField = regexp.MustCompile(`^(filename|size|md5sum|sha\d+)$`)
	plainWord  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.+~:_-]*$`)
)

func (p *Package) parse(control string) (err error) {
	values := Paragraph{}
	for _, match := range field.FindAllStringSubmatch(control, -1) {
		if name := strings.ToLower(match[1]); !indexField.MatchString(name) {
			values[name], p.control = strings.TrimSpace(match[2]), p.control+match[0]+"\n"
		}
	}
	p.Name, p.Version, p.Arch = values["package"], values["version"], values["architecture"]
	if !plainWord.MatchString(p.Name) || !plainWord.MatchString(p.Version) || !plainWord.MatchString(p.Arch) {
		return errors.New("it lacks a valid Package, Version or Architecture")
	}
	if p.provided, err = parseRelations(values, "provides"); err == nil {
		p.depends, err = parseRelations(values, "pre-depends", "depends")
	}
	return err
}

// FileName returns a name for the file that any file system and URL can hold.
func (p *Package) FileName() string {
	return strings.ReplaceAll(p.Name+"_"+p.Version+"_"+p.Arch, ":", "_") + ".deb"
}

// IndexEntry returns the package's paragraph in a file Packages, given its path in the repository.
func (p *Package) IndexEntry(path string) string {
	return fmt.Sprintf("%sFilename: %s\nSize: %d\nSHA256: %s\n\n", p.control, path, p.Size, p.SHA256)
}
