package bundle

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/targets/shell"
)

// host is one host on its way into the bundle.
type host struct {
	// Needs is nil for a host that cannot be bundled at all.
	*artifacts.Needs
	revision string
	checks   checklist
	request  *packages.Request
	// debs are the packages that the bundle has for it, and assumed the names of those that it has already.
	debs    []*deb.Package
	assumed []string
	rpms    hostRPMs

	script, secrets []byte
	problems        diag.List
}

// addHosts compiles and emits on all cores. What the hosts share is added in their order, which can decide a file's name.
func (b *builder) addHosts(programs []ir.Deferred) {
	all := lists.MapInParallel(programs, newHost)
	hosts := slices.DeleteFunc(slices.Clone(all), func(h *host) bool { return h.Needs == nil })
	for _, h := range hosts {
		b.addNeeds(h)
	}
	lists.InParallel(len(hosts), func(i int) { hosts[i].emit(b.options.WithoutSecrets) })
	for _, h := range hosts {
		b.addScript(h)
	}
	for _, h := range all {
		b.problems = append(b.problems, h.problems...)
	}
}

var folderName = regexp.MustCompile(`^[^-./\\\pC][^/\\\pC]*$`)

func newHost(deferred ir.Deferred) *host {
	h := &host{}
	if name := deferred.Host.Name; !folderName.MatchString(name) {
		h.problems.Add(diag.Errorf(diag.Pos{}, "the host name %q cannot name a folder of a bundle", name).WithHint("give the host another name, and its address in ansible_host"))
		return h
	}
	program, err := deferred.Compile()
	if h.problems.Add(err); err != nil {
		return h
	}
	h.revision, _ = revisionOf(program) // The script has the same errors.
	h.Needs, h.problems = artifacts.List(program)
	h.problems = append(h.problems, h.Warnings()...)
	return h
}

// addNeeds adds all that a host would download, and rewrites its program to take that from the bundle.
func (b *builder) addNeeds(h *host) {
	h.FollowPins(b.pins)
	placeDeclaredTasks(h.Program)
	h.request = packages.Of(h.Needs)
	h.checks.machine(h.Program.Host)
	b.addDownloads(h)
	b.addPackages(h)
	b.addImages(h)
	h.checks.programs(h, h.debs)
}

func (h *host) emit(withoutSecrets bool) {
	var err error
	if withoutSecrets {
		h.script, h.secrets, err = shell.ApplyWithoutSecrets(h.Program)
	} else {
		h.script, err = shell.Apply(h.Program)
	}
	var found diag.List
	found.Add(err)
	for _, problem := range found {
		h.problems.Add(artifacts.ForHost(h.Program.Host, h.Program.Conceal(problem)))
	}
}

func (b *builder) addScript(h *host) {
	program, name, mode := h.Program, h.Program.Host.Name, plainMode
	if h.secrets != nil {
		b.Secrets[name] = h.secrets
		h.checks.secrets(h.secrets)
	} else if len(program.TaskSecrets()) > 0 {
		b.HoldsSecrets, mode = true, secretMode
	}
	b.addText(revisionFile(program.Host), plainMode, []byte(h.revision+"\n"))
	// After the first comments, which hold a directive for the whole file.
	b.addText(scriptFile(program.Host), mode, bytes.Replace(h.script, []byte("\n\n"), []byte("\n\n"+guard), 1))
	b.addText("hosts/"+name+"/needs", plainMode, h.checks.text())
	b.contents.addHost(program, h.secrets != nil)
	b.sbom.addPackages(h)
	b.sbom.addModules(program, b.pins)
}
