package module

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

// This file says which of Ansible's own modules can take a call that rolec declines.

// Decline is Reject for what Ansible's own module can do, so that the call may fall back to that.
func (c *Call) Decline(name, problem, remedy string) {
	c.Report(name, c.refusal(problem, remedy).Declined())
}

// retiredOptions are refused by rolec, and unknown to today's Ansible too.
var retiredOptions = []string{"sha256sum", "get_md5"}

// onController lists the modules of whose work Ansible does a part on the controller, in an action plugin.
var onController = strings.Fields("assemble async_status command copy pause raw reboot script setup shell template unarchive")

// Original is a call of one of Ansible's own modules.
type Original struct {
	// Name has its collection.
	Name string
	Args []Arg
}

// Original returns the call that Ansible would make on the node, if that is all that it would do.
func (r Request) Original() (Original, bool) {
	m := r.Module
	if m.Code != nil || m.Computes || slices.Contains(onController, m.Name) || r.Async != nil && r.Async.Limit() == nil {
		return Original{}, false
	}
	c := &Call{Request: r}
	c.Args = nil
	for _, arg := range r.Args {
		option, _ := m.Option(arg.Name)
		arg.Name = option.Name
		c.Args = append(c.argsWithout(arg.Name), arg)
	}
	name := c.backend()
	if name == "" || c.errors != nil || c.split != nil {
		return Original{}, false
	} else if m.Collection != "" {
		return Original{m.Collection + "." + name, c.Args}, true
	}
	return Original{"ansible.builtin." + name, c.Args}, true
}

func (c *Call) argsWithout(names ...string) []Arg {
	return slices.DeleteFunc(c.Args, func(arg Arg) bool { return slices.Contains(names, arg.Name) })
}

// backend does what the action plugins do that only choose a module. It is empty if there is none to be sure of.
func (c *Call) backend() string {
	switch c.Module.Name {
	case "package":
		use := strings.TrimPrefix(c.String("use", "auto"), "ansible.builtin.")
		c.Args = c.argsWithout("use")
		if os := c.Platform().OS; use == "auto" && os != nil {
			use = string(os.Packages)
		}
		if use == string(platform.Apt) {
			return use
		} else if use == string(platform.Dnf) {
			return c.dnfBackend()
		}
		return ""
	case "dnf":
		return c.dnfBackend()
	case "service":
		use := c.String("use", "auto")
		c.Args = c.argsWithout("use", "pattern", "runlevel", "sleep", "arguments")
		if use != "auto" && !strings.Contains(use, "systemd") {
			return ""
		}
		return "systemd_service"
	case "systemd":
		return "systemd_service"
	case "uri":
		if c.Has("src") && !c.Bool("remote_src", false) || c.String("body_format", "") == "form-multipart" {
			return "" // These send files from the controller.
		}
	}
	return c.Module.Name
}

func (c *Call) dnfBackend() string {
	use, os := c.String("use_backend", "auto"), c.Platform().OS
	c.Args = c.argsWithout("use_backend")
	switch {
	case use == "auto" && os == nil:
		return ""
	case use == "dnf5" || use == "auto" && os.Dnf5:
		return "dnf5"
	}
	return "dnf"
}

// HasPython reports whether a host may have one.
func HasPython(host Context) bool {
	if !host.Platform().LacksPython() {
		return true
	}
	command, err := namedInterpreter(host, python)
	return err != nil || command != ir.Text("")
}

// declinedOption is the error for one of Module.Refused.
func (m *Module) declinedOption(arg Arg) error {
	err := value.At(arg.NamePos, value.Refuse("rolec does not support the option %q of %s", arg.Name, m.Name).WithHint("%s", m.Refused[arg.Name]))
	if slices.Contains(retiredOptions, arg.Name) {
		return err
	}
	return err.Declined()
}
