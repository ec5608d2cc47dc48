package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
)

// ordered sorts a play's roles so that each follows those that its
// meta/rolec.yml names under "after". Otherwise they keep their written order.
func (l *lowerer) ordered(written []*activeRole) []*activeRole {
	var sorted, path []*activeRole
	var place func(role *activeRole, because *yaml.Node)
	place = func(role *activeRole, because *yaml.Node) {
		if start := slices.Index(path, role); start >= 0 {
			names := lists.Map(append(path[start:], role), func(role *activeRole) string { return role.Name })
			l.note(diag.List{diag.Errorf(because.Pos, "roles come after each other in a circle: %s", strings.Join(names, " -> ")).
				WithHint(`remove one of these from "after" in meta/rolec.yml`)})
			return
		}
		if slices.Contains(sorted, role) {
			return
		}
		path = append(path, role)
		for _, part := range role.withDependencies() {
			for _, name := range part.After {
				first := slices.IndexFunc(written, func(other *activeRole) bool { return other.provides(name.Raw) })
				if first >= 0 && !role.provides(name.Raw) {
					place(written[first], name)
				}
			}
		}
		path = path[:len(path)-1]
		sorted = append(sorted, role)
	}
	for _, role := range written {
		place(role, nil)
	}
	return sorted
}

// provides reports whether running the role runs the one of that name.
func (r *activeRole) provides(name string) bool {
	return slices.ContainsFunc(r.withDependencies(), func(part *activeRole) bool { return part.Name == name || part.FullName() == name })
}

// checkRoleOrder warns of an order that sorting could not mend, because the
// roles stand in different plays or are included by tasks.
func (l *lowerer) checkRoleOrder(role *activeRole) {
	if slices.Contains(l.startedRoles, role.Role) {
		return
	}
	for _, earlier := range l.startedRoles {
		for _, name := range earlier.After {
			if name.Raw == role.Name || name.Raw == role.FullName() {
				l.report(name.Pos, diag.Warnf("role-order", role.use.Name.Pos, "the role %s runs after %s, which needs it first", role.Name, earlier.Name).
					WithNote(name.Pos, "%s says so here", earlier.Name).
					WithHint(`move it earlier, or list both under one play's "roles"`))
			}
		}
	}
	l.startedRoles = append(l.startedRoles, role.Role)
}
