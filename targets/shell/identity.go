package shell

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

func init() {
	expression(func(_ *emitter, identity *ir.Identity) word {
		return expansion(map[ir.IdentityPart]string{ir.HostName: "own_name", ir.ShortHostName: "own_short_name", ir.HostAddress: "own_address"}[identity.Part])
	})
	expression(func(e *emitter, group *ir.OpenGroup) word {
		e.refuse("this task needs all of "+group.What+", but a group's config also serves machines that the inventory lacks",
			`only "in" can be asked of it: use another group or a list of your own, or build for each host, without --group`)
		return "''"
	})
}

// identify has the node find those parts of its identity that the program reads.
func (e *emitter) identify(program *ir.Program) {
	if !program.Host.AnyMember {
		return
	}
	read := map[ir.IdentityPart]*ir.Identity{}
	for identity := range walk.InputParts[*ir.Identity](walk.Plays(program)) {
		read[identity.Part] = identity
	}
	if read[ir.HostName] != nil || read[ir.ShortHostName] != nil {
		e.call("find_name")
	}
	if address := read[ir.HostAddress]; address != nil {
		e.call("find_address", addressQuery(address)...)
	}
}

// addressQuery returns the arguments of find_address.
func addressQuery(address *ir.Identity) []word {
	if address.Interface == "" && address.CIDR == "" {
		// As for ansible_default_ipv4. No packet is sent.
		return []word{quote("on a default route"), "-4 route get 8.8.8.8"}
	}
	where, query := []string{}, []word{"-4 addr show up scope global"}
	if strings.Contains(address.CIDR, ":") {
		query[0] = "-6 addr show up scope global"
	}
	if address.Interface != "" {
		where, query = append(where, "on "+address.Interface), append(query, "dev", quote(address.Interface))
	}
	if address.CIDR != "" {
		where, query = append(where, "in "+address.CIDR), append(query, "to", quote(address.CIDR))
	}
	return append([]word{quote(strings.Join(where, " "))}, query...)
}
