// Package nocloud writes a program as a seed for cloud-init's NoCloud source: a
// small disc that libvirt, Proxmox or QEMU attaches to a new machine.
package nocloud

import (
	"errors"
	"net/netip"
	"regexp"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/internal/cloudschema"
	"github.com/rolec/rolec/targets/internal/document"
)

// label is how cloud-init finds the disc.
const label = "cidata"

// Seed returns seed.iso. It returns nil if any of the diagnostics is an error.
func Seed(p *ir.Program) ([]byte, diag.List) {
	unlimited := *p
	unlimited.Host.Provider = "" // A disc does not pass through a provider.
	userData, problems := cloudinit.UserData(&unlimited)
	metaData, err := document.Encode(metaDataOf(p.Host))
	problems.Add(err)
	files := []file{{"meta-data", metaData}}
	// Even an empty network-config would keep cloud-init from falling back to DHCP.
	if p.NetworkConfig != nil {
		network, err := networkConfig(p)
		problems.Add(err)
		files = append(files, file{"network-config", network})
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return disc(label, append(files, file{"user-data", userData})), problems
}

var hostname = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*$`)

// isHostname counts apart, since a pattern with that bound takes a millisecond of each start.
func isHostname(name string) bool {
	const maxLength = 253
	return len(name) <= maxLength && hostname.MatchString(name)
}

// metaDataOf keeps the instance's ID from one revision to the next: with a new
// one, cloud-init would give a running machine new SSH keys.
func metaDataOf(host ir.Host) *yaml.Node {
	root := document.Mapping()
	document.Set(root, "instance-id", document.String("rolec-"+host.Name))
	if _, notAddress := netip.ParseAddr(host.Name); notAddress != nil && !host.AnyMember && isHostname(host.Name) {
		document.Set(root, "local-hostname", document.String(host.Name))
	}
	return root
}

func networkConfig(p *ir.Program) ([]byte, error) {
	snippet := *p.NetworkConfig
	root, err := document.ReadSnippet(snippet)
	if err != nil {
		return nil, err
	}
	if err := document.CheckDeliverable(p.Host, snippet); err != nil {
		return nil, err
	}
	// Older releases read only the form with no key around it.
	if inner := document.Get(root, "network"); inner != nil && len(root.Content) == 2 {
		root = inner
	}
	is := func(key, text string) bool {
		value := document.Get(root, key)
		return value != nil && value.Value == text && (value.Tag == "!!int") == (key == "version")
	}
	if !is("version", "1") && !is("version", "2") && !is("config", "disabled") {
		return nil, diag.Errorf(snippet.Pos, "this is not a network-config that cloud-init knows").
			WithHint(`start it with "version: 2" (netplan's format) or "version: 1", or write "config: disabled"`)
	}
	var problems []error
	for _, fault := range cloudschema.Network(root, p.Host.Platform) {
		problems = append(problems, snippet.Place(fault.Node.Line, fault.Node.Column, fault.Problem))
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return document.Encode(root)
}
