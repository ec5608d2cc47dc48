package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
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
	AnyMember bool   `json:"any_member,omitempty"`
	Provider  string `json:"provider,omitempty"`
	// Files is keyed by target. What a stub fetches has "-remote" after that.
	Files map[string]manifestFile `json:"files"`
}

type manifestFile struct {
	Path   string `json:"path"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
	// Secret says that the file holds one, or is derived from one.
	Secret bool `json:"secret,omitempty"`
	// Encoding is "gzip" for user-data that is compressed whole.
	Encoding string `json:"encoding,omitempty"`
	// ProviderSize is the size as the provider counts it against ProviderLimit.
	ProviderSize  int    `json:"provider_size,omitempty"`
	ProviderLimit int    `json:"provider_limit,omitempty"`
	URL           string `json:"url,omitempty"`
}

func manifestOf(hosts []Host) File {
	m := manifest{manifestFormat, manifestVersion, map[string]manifestHost{}, map[string][]string{}}
	mode := fs.FileMode(publicMode)
	for _, host := range hosts {
		files := map[string]manifestFile{}
		for _, file := range host.Files {
			// A digest lets whoever knows the rest of a file try passwords.
			files[file.Target] = file.entry
			if file.entry.Secret {
				mode = secretMode
			}
		}
		m.Hosts[host.Name] = manifestHost{host.Platform, host.Arch, append([]string{}, host.Groups...), host.AnyMember, host.Provider, files}
		for _, group := range append([]string{"all"}, host.Groups...) {
			m.Groups[group] = append(m.Groups[group], host.Name)
		}
	}
	content, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		panic(err) // Strings, numbers and maps of them always encode.
	}
	return File{Path: manifestName, Mode: mode, Content: append(content, '\n')}
}

var gzipMagic = []byte{0x1f, 0x8b}

func entryOf(file File) manifestFile {
	entry := manifestFile{
		Path: file.Path, Size: len(file.Content), SHA256: fmt.Sprintf("%x", sha256.Sum256(file.Content)),
		Secret: len(file.Secrets) > 0, URL: file.URL,
	}
	if bytes.HasPrefix(file.Content, gzipMagic) {
		entry.Encoding = "gzip"
	}
	if file.Provider != nil {
		entry.ProviderSize, entry.ProviderLimit = file.Provider.Count(entry.Size), file.Provider.Limit
	}
	return entry
}
