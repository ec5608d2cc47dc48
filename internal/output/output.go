// Package output makes the output folder: each target's file for each host, and
// the manifest. It renders to memory, so that checking and building are one path.
package output

import (
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/ignition"
	"github.com/rolec/rolec/targets/shell"
)

// Target is one form of output.
type Target struct {
	Name, FileName string
	mode           fs.FileMode
	emit           func(*ir.Program) ([]byte, diag.List)
}

// Targets lists the values of --target.
var Targets = []*Target{
	{"shell", "apply.sh", 0o755, emitShell},
	{string(platform.Ignition), "config.ign", 0o644, ignition.Config},
	{"butane", "config.bu", 0o644, ignition.Butane},
	{string(platform.CloudInit), "user-data", 0o644, cloudinit.UserData},
}

func emitShell(program *ir.Program) ([]byte, diag.List) {
	script, err := shell.Apply(program)
	var problems diag.List
	problems.Add(err)
	return script, problems
}

// defaultTargets returns the shell and the boot formats of the host's platform.
func defaultTargets(host ir.Host) []*Target {
	found, _ := platform.Find(host.Platform)
	return slices.DeleteFunc(slices.Clone(Targets), func(t *Target) bool {
		return t != Targets[0] && !slices.Contains(found.Boot, platform.BootFormat(t.Name))
	})
}

// File is one file of the output folder.
type File struct {
	// Path is relative to the folder, with slashes.
	Path    string
	Mode    fs.FileMode
	Content []byte
	// Host and Target are empty for the manifest.
	Host, Target string
}

// Render returns the hosts' files and then the manifest. With no targets, each
// host gets its platform's default ones.
func Render(programs []*ir.Program, targets []*Target) ([]File, diag.List) {
	files, problems := make([][]File, len(programs)), make([]diag.List, len(programs))
	var workers sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, program := range programs {
		slots <- struct{}{}
		workers.Go(func() {
			files[i], problems[i] = renderHost(program, targets)
			<-slots
		})
	}
	workers.Wait()
	all := slices.Concat(files...)
	return append(all, manifestOf(programs, all)), slices.Concat(problems...)
}

func renderHost(program *ir.Program, targets []*Target) ([]File, diag.List) {
	host := program.Host.Name
	if host == manifestName {
		return nil, diag.List{diag.Errorf(diag.Pos{}, "a host cannot be named %s, as the manifest is", host).WithHint("rename the host")}
	}
	if len(targets) == 0 {
		targets = defaultTargets(program.Host)
	}
	var files []File
	var problems diag.List
	for _, target := range targets {
		content, found := target.emit(program)
		files = append(files, File{path.Join(host, target.FileName), target.mode, content, host, target.Name})
		for _, problem := range found {
			problem.Hosts = []string{host}
		}
		problems = append(problems, found...)
	}
	return files, problems
}
