package output

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/rolec/rolec/compiler/ir"
)

const (
	manifestName = "manifest.json"
	// manifestFormat marks a folder as rolec's own.
	manifestFormat  = "rolec-manifest"
	manifestVersion = 1
)

// manifest is manifest.json. Other programs read it, so fields are only ever added.
type manifest struct {
	Format  string                  `json:"format"`
	Version int                     `json:"version"`
	Hosts   map[string]manifestHost `json:"hosts"`
	Groups  map[string][]string     `json:"groups"`
}

type manifestHost struct {
	Platform string   `json:"platform"`
	Arch     string   `json:"arch"`
	Groups   []string `json:"groups"`
	// AnyMember marks the config of a group, whose name the entry has.
	AnyMember bool `json:"any_member,omitempty"`
	// Files is keyed by target.
	Files map[string]manifestFile `json:"files"`
}

type manifestFile struct {
	Path   string `json:"path"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

func manifestOf(programs []*ir.Program, files []File) File {
	m := manifest{manifestFormat, manifestVersion, map[string]manifestHost{}, map[string][]string{}}
	for _, program := range programs {
		host := program.Host
		m.Hosts[host.Name] = manifestHost{host.Platform, host.Arch, append([]string{}, host.Groups...), host.AnyMember, map[string]manifestFile{}}
		for _, group := range append([]string{"all"}, host.Groups...) {
			m.Groups[group] = append(m.Groups[group], host.Name)
		}
	}
	for _, file := range files {
		m.Hosts[file.Host].Files[file.Target] = manifestFile{file.Path, len(file.Content), fmt.Sprintf("%x", sha256.Sum256(file.Content))}
	}
	content, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		panic(err) // Strings, numbers and maps of them always encode.
	}
	return File{Path: manifestName, Mode: 0o644, Content: append(content, '\n')}
}
