// Package lockfile reads and writes rolec.lock, which is committed with a
// project and pins what the project uses but does not hold.
package lockfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
)

// Name is the name of the file.
const Name = "rolec.lock"

const (
	// A lock has the lowest version that can hold it. The second has rotations, whose steps an older rolec would not keep to.
	plainVersion, version = 1, 2

	header = "# Written by rolec. Commit this file: it holds nothing secret.\n"
)

// Lock is what rolec.lock holds.
type Lock struct {
	// Secrets maps the path of each secret file, from the lock's folder, to a public fingerprint.
	Secrets map[string]string
	// Rotations has an entry for each CA and key pair that was ever rotated, by its name.
	Rotations map[string]Rotation
	Pins
	// others are the sections that this release does not know, and hands on as they are.
	others map[string]yaml.Node
}

type document struct {
	Version   int                  `yaml:"version"`
	Secrets   fingerprints         `yaml:"secrets,omitempty"`
	Rotations map[string]Rotation  `yaml:"rotations,omitempty"`
	Pins      Pins                 `yaml:",inline"`
	Others    map[string]yaml.Node `yaml:",inline"`
}

// fingerprints has several entries for each host of a fleet.
type fingerprints map[string]string

// UnmarshalYAML stands in for the library's own, which looks for repeated keys in quadratic time.
func (f *fingerprints) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: the secrets are not a mapping", node.Line)
	}
	*f = make(fingerprints, len(node.Content)/2)
	for pair := range slices.Chunk(node.Content, 2) {
		file, fingerprint := pair[0], pair[1]
		if file.Kind != yaml.ScalarNode || fingerprint.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: this is not a file and its fingerprint", file.Line)
		} else if _, repeated := (*f)[file.Value]; repeated {
			return fmt.Errorf("line %d: %s is already defined", file.Line, file.Value)
		}
		(*f)[file.Value] = fingerprint.Value
	}
	return nil
}

// Parse reads a lock. An empty file is a lock that pins nothing.
func Parse(source *diag.Source) (*Lock, error) {
	pos := diag.Pos{Source: source}
	// The version is read alone, since a newer one may give the rest another shape.
	var head struct{ Version int }
	var tree yaml.Node
	err := yaml.Unmarshal([]byte(source.Text), &tree)
	if err == nil {
		err = tree.Decode(&head)
	}
	if head.Version > version {
		return nil, diag.Errorf(pos, "%s has version %d, and this rolec reads only up to version %d", Name, head.Version, version).WithHint("use a newer rolec")
	}
	var found document
	if err == nil {
		err = tree.Decode(&found)
	}
	if err == nil && found.Version < plainVersion && len(found.Secrets)+len(found.Rotations)+len(found.Pins.Downloads)+len(found.Pins.Images)+len(found.Pins.Packages)+len(found.Pins.Modules)+len(found.Others) > 0 {
		err = errors.New("it has no version")
	} else if err == nil {
		err = cmp.Or(found.Pins.check(), checkRotations(found.Rotations))
	}
	if err != nil {
		if mistakes, ok := errors.AsType[*yaml.TypeError](err); ok {
			err = errors.New(mistakes.Errors[0])
		}
		return nil, diag.Errorf(pos, "%s is damaged: %v", Name, err).WithHint("restore it from version control, or finish merging it")
	}
	if found.Secrets == nil {
		found.Secrets = map[string]string{}
	}
	if found.Rotations == nil {
		found.Rotations = map[string]Rotation{}
	}
	return &Lock{Secrets: found.Secrets, Rotations: found.Rotations, Pins: found.Pins, others: found.Others}, nil
}

// Marshal returns the text of the lock, sorted and with one line for each entry.
func (l *Lock) Marshal() ([]byte, error) {
	text := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	whole := document{plainVersion, l.Secrets, l.Rotations, l.Pins, l.others}
	if len(l.Rotations) > 0 {
		whole.Version = version
	}
	err := errors.Join(encoder.Encode(whole), encoder.Close())
	return text.Bytes(), err
}
