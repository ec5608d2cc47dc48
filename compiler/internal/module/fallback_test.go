package module

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

// host is a Context that knows only its platform and its Python.
type host struct {
	Context
	platform string
	python   value.Value
}

func (h host) Interpreter(string) value.Value { return h.python }

func (h host) Platform() *platform.Platform {
	found, _ := platform.Find(h.platform)
	return found
}

func TestWhichOriginalTakesACall(t *testing.T) {
	for _, c := range []struct{ platform, task, want string }{
		{"debian-13", "apt_repository repo=ppa:a/b", "ansible.builtin.apt_repository repo"},
		{"debian-13", "ini_file dest=/a section_has_values=x path=/b", "community.general.ini_file section_has_values path"},
		{"debian-13", "package name=a use=auto", "ansible.builtin.apt name"},
		{"rocky-9", "package name=a download_only=yes", "ansible.builtin.dnf name download_only"},
		{"fedora-43", "yum list=a use_backend=auto", "ansible.builtin.dnf5 list"},
		{"generic", "package name=a download_only=yes", ""},
		{"generic", "dnf list=a", ""},
		{"generic", "service name=a sleep=1", "ansible.builtin.systemd_service name"},
		{"generic", "service name=a use=sysvinit", ""},
		{"generic", "uri url=a src=b remote_src=yes", "ansible.builtin.uri url src remote_src"},
		{"generic", "uri url=a src=b", ""},
		{"generic", "uri url=a body_format=form-multipart", ""},
		{"generic", "copy dest=/a attributes=i", ""},
		{"generic", "setup fact_path=/a", ""},
	} {
		words := strings.Fields(c.task)
		request := Request{Context: host{platform: c.platform}, Module: byName[words[0]]}
		for _, word := range words[1:] {
			name, text, _ := strings.Cut(word, "=")
			request.Args = append(request.Args, Arg{Name: name, Value: value.String(text)})
		}
		original, _ := request.Original()
		got := original.Name
		for _, arg := range original.Args {
			got += " " + arg.Name
		}
		if got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.task, c.platform, got, c.want)
		}
	}
}

func TestWhichPythonIsNamed(t *testing.T) {
	for named, want := range map[value.Value]ir.Text{
		value.String("auto_silent"): "", value.None{}: "", value.String("automat"): "automat", value.String("/usr/bin/env python3"): "/usr/bin/env python3",
	} {
		on := host{platform: "flatcar", python: named}
		if got, err := namedInterpreter(on, python); err != nil || got != want || HasPython(on) != (want != "") {
			t.Errorf("%v: got %v, %v", named, got, err)
		}
	}
}
