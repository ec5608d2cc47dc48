// Package output makes the output folder: each target's file for each host, and
// the manifest. A host is rendered to memory, so that checking and building are one
// path, and a build then writes it at once, so that no fleet is too large.
package output

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/targets/shell"
)

const (
	publicMode, secretMode = 0o644, 0o600
	// RemoteFolder holds what stubs fetch, and nothing else, so that it can be served as it is.
	RemoteFolder = "_remote"
	// deliveryName is the file, and the key in the manifest, of a host's delivered secrets.
	deliveryName = "secrets"
)

// File is one file of the output folder.
type File struct {
	// Path is relative to the folder, with slashes.
	Path    string
	Mode    fs.FileMode
	Content []byte
	// Host and Target are empty for the manifest. Target is the file's key there.
	Host, Target string
	// Secrets names those that the file holds, or is derived from.
	Secrets []string
	// Provider is the one that the file passes through, if any.
	Provider *platform.Provider
	// URL is where a stub looks for the file, as Public has it.
	URL string
	// boots says that it is a boot config.
	boots bool
	// entry describes the content, and outlasts it.
	entry manifestFile
}

// Request says what to render.
type Request struct {
	// Targets, if empty, are each host's default ones.
	Targets []*Target
	// RemoteBase, if set, is where RemoteFolder will be served. Boot configs are then stubs.
	RemoteBase *url.URL
}

// Host is what one program renders to.
type Host struct {
	ir.Host
	Files    []File
	Problems diag.List
}

// Render returns a program's files.
func (r Request) Render(program *ir.Program) Host {
	files, problems := r.renderHost(program)
	for i := range files {
		files[i].entry = entryOf(files[i])
	}
	return Host{program.Host, files, problems}
}

// WithoutContents returns what is worth keeping of a host once its files are written.
func (h Host) WithoutContents() Host {
	h.Files = slices.Clone(h.Files)
	for i := range h.Files {
		h.Files[i].Content = nil
	}
	return h
}

// Files returns every file of the hosts' folder: theirs, each once, and then the manifest.
func Files(hosts []Host) []File {
	var all []File
	seen := map[string]bool{} // Hosts that are alike fetch the same file.
	for _, host := range hosts {
		for _, file := range host.Files {
			if !seen[file.Path] {
				all, seen[file.Path] = append(all, file), true
			}
		}
	}
	return append(all, manifestOf(hosts))
}

func (r Request) renderHost(program *ir.Program) ([]File, diag.List) {
	host := program.Host.Name
	if host == manifestName {
		return nil, diag.List{diag.Errorf(diag.Pos{}, "a host cannot be named %s, as the manifest is", host).WithHint("rename the host")}
	} else if host == RemoteFolder && r.RemoteBase != nil {
		return nil, diag.List{diag.Errorf(diag.Pos{}, "a host cannot be named %s, as the folder to upload is", host).WithHint("rename the host")}
	} else if path.Base(host) != host || host == "." || host == ".." {
		return nil, diag.List{diag.Errorf(diag.Pos{}, "%q cannot be the name of a folder", host).WithHint("rename the group")}
	}
	targets := r.Targets
	if len(targets) == 0 {
		targets = defaultTargets(program.Host)
	}
	var files []File
	var problems diag.List
	scripts := shell.NewBootScripts(program)
	for _, target := range targets {
		made, found := r.renderFitting(scripts, target)
		files, problems = append(files, made...), append(problems, found...)
	}
	if !problems.HasErrors() && slices.ContainsFunc(targets, (*Target).boots) {
		delivery, err := scripts.Delivery()
		problems.Add(err)
		if delivery != nil {
			files = append(files, File{Path: path.Join(host, deliveryName), Content: delivery, Target: deliveryName, Secrets: program.TaskSecrets()})
		}
	}
	for i := range files {
		files[i].Host = host
		if len(files[i].Secrets) > 0 {
			files[i].Mode = secretMode
		}
	}
	for i, problem := range problems {
		problems[i] = program.Conceal(problem)
		problems[i].Hosts = []string{host}
	}
	return files, problems
}

func (r Request) renderTarget(scripts *shell.BootScripts, target *Target) ([]File, diag.List) {
	program := scripts.Program()
	file := File{
		Path: path.Join(program.Host.Name, target.FileName), Mode: target.mode,
		Target: target.Name, Secrets: target.secrets(program), boots: target.boots(),
	}
	if target.stub != nil {
		file.Provider, _ = platform.FindProvider(program.Host.Provider)
	}
	var problems diag.List
	if r.RemoteBase == nil || target.stub == nil {
		if r.RemoteBase != nil { // config.bu shows the full config, which has no limit then.
			unlimited := *program
			unlimited.Host.Provider = ""
			scripts = shell.NewBootScripts(&unlimited)
		}
		file.Content, problems = target.emit(scripts)
		return []File{file}, problems
	}
	// A name that follows the content lets older stubs work on after an upload.
	remote := File{Mode: target.mode, Target: target.Name + "-remote", Secrets: file.Secrets, boots: true}
	var stubSecrets []string
	file.Content, remote.Content, problems = target.stub(program, func(content []byte) string {
		name := fmt.Sprintf("%x%s", sha256.Sum256(content), target.remoteExtension)
		address := r.RemoteBase.JoinPath(name)
		remote.Path, remote.URL = path.Join(RemoteFolder, name), Public(address)
		if program.Redacted || remote.URL == address.String() {
			return remote.URL
		}
		stubSecrets = []string{secrecy.URLCredential}
		return address.String()
	})
	file.Secrets = slices.Concat(file.Secrets, stubSecrets)
	if remote.Content == nil {
		return []File{file}, problems
	}
	return []File{file, remote}, problems
}
