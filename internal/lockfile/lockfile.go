// Package lockfile reads and writes rolec.lock, which is committed with a
// project and pins what the project uses but does not hold.
package lockfile

import (
	"bytes"
	"errors"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
)

// Name is the name of the file.
const Name = "rolec.lock"

const (
	version = 1
	header  = "# Written by rolec. Commit this file: it holds nothing secret.\n"
)

// Lock is what rolec.lock holds.
type Lock struct {
	// Secrets maps the path of each secret file, from the lock's folder, to a public fingerprint.
	Secrets map[string]string
	Pins
	// others are the sections that this release does not know, and hands on as they are.
	others map[string]yaml.Node
}

type document struct {
	Version int                  `yaml:"version"`
	Secrets map[string]string    `yaml:"secrets,omitempty"`
	Pins    Pins                 `yaml:",inline"`
	Others  map[string]yaml.Node `yaml:",inline"`
}

// Parse reads a lock. An empty file is a lock that pins nothing.
func Parse(source *diag.Source) (*Lock, error) {
	pos := diag.Pos{Source: source}
	// The version is read alone, since a newer one may give the rest another shape.
	var head struct{ Version int }
	err := yaml.Unmarshal([]byte(source.Text), &head)
	if head.Version > version {
		return nil, diag.Errorf(pos, "%s has version %d, and this rolec reads only version %d", Name, head.Version, version).WithHint("use a newer rolec")
	}
	var found document
	if err == nil {
		err = yaml.Unmarshal([]byte(source.Text), &found)
	}
	if err == nil && found.Version != version && len(found.Secrets)+len(found.Pins.Downloads)+len(found.Pins.Images)+len(found.Others) > 0 {
		err = errors.New("it has no version")
	} else if err == nil {
		err = found.Pins.check()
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
	return &Lock{Secrets: found.Secrets, Pins: found.Pins, others: found.Others}, nil
}

// Marshal returns the text of the lock, sorted and with one line for each entry.
func (l *Lock) Marshal() ([]byte, error) {
	text := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document{version, l.Secrets, l.Pins, l.others}), encoder.Close())
	return text.Bytes(), err
}
