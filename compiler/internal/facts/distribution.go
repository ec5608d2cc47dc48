package facts

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
)

var distributionFacts = finders{
	"distribution":         ofDistribution(func(n *node, os *platform.OS) value.Value { return n.fixed(os.Distribution) }),
	"distribution_release": ofDistribution(releaseName),
	"distribution_version": ofSystem(version),
	"distribution_major_version": ofSystem(func(n *node, os *platform.OS) value.Value {
		return n.fixedOr(os.MajorVersion, "major_version")
	}),
	"distribution_minor_version": ofSystem(minorVersion),
	"distribution_file_parsed":   ofSystem(func(*node, *platform.OS) value.Value { return value.Bool(true) }),
	"distribution_file_path":     ofDistribution(func(n *node, os *platform.OS) value.Value { return n.fixed(os.File.Path) }),
	"distribution_file_variety":  ofDistribution(func(n *node, os *platform.OS) value.Value { return n.fixed(os.File.Variety) }),
	"distribution_file_search_string": ofDistribution(func(n *node, os *platform.OS) value.Value {
		return n.ifGiven(os.File.SearchString)
	}),
}

func (n *node) release() table { return n.table("release", ir.NodeRelease) }

// ifGiven returns a fact that Ansible has only on some systems.
func (n *node) ifGiven(text string) value.Value {
	if text == "" {
		return value.Missing("Ansible does not have %s on this system", n.from.What)
	}
	return value.String(text)
}

// fixedOr is fixed for a fact that the node's release has too.
func (n *node) fixedOr(text, key string) value.Value {
	if text == "" {
		return n.release().text(key)
	}
	return value.String(text)
}

// ofDistribution is for a fact that differs among a platform's clones. It is then a choice
// among their values, so that whatever holds for all of them, or none, is decided at compile time.
func ofDistribution(find func(*node, *platform.OS) value.Value) func(*node) value.Value {
	return ofSystem(func(n *node, os *platform.OS) value.Value {
		if os.Clones == nil {
			return find(n, os)
		}
		tests := n.cloneTests(os.Clones)
		var fact value.Value
		for i, clone := range slices.Backward(os.Clones) {
			if own := find(n, clone); fact == nil {
				fact = own
			} else {
				fact = value.Choose(tests[i], own, fact, n.from)
			}
		}
		return fact
	})
}

// cloneTests returns whether the node is each of the clones, and has it fail if it is none.
// They are the same for every fact, so that one test settles all of those.
func (n *node) cloneTests(clones []*platform.OS) []ir.Expr {
	release := n.release()
	if n.isClone == nil {
		n.isClone = lists.Map(clones, func(clone *platform.OS) ir.Expr { return release.is("id", clone.ID) })
	}
	n.require(ir.Or(n.isClone...), "rolec does not know this distribution's facts: declare those that the roles read")
	return n.isClone
}

// requirement is what a fact takes the node to be.
type requirement struct {
	holds   ir.Expr
	problem string
}

// require fails the gathering of facts on a node that is not as they take it to be.
func (n *node) require(cond ir.Expr, problem string) {
	if n.listing {
		n.required = append(n.required, requirement{cond, problem})
	} else if n.probe != nil && !slices.ContainsFunc(n.checked, func(other ir.Expr) bool { return ir.Same(other, cond) }) {
		n.checked = append(n.checked, cond)
		n.probe(&ir.If{Cond: ir.Not(cond), Then: []ir.Step{&ir.Fail{Message: ir.Text(problem)}}})
	}
}

func releaseName(n *node, os *platform.OS) value.Value {
	switch os.Release {
	case platform.EmptyRelease:
		return value.String("")
	case platform.ReleaseOfMinorVersion:
		// With its blank in plain sight, it is known to be none of Debian's or Ubuntu's.
		release := n.release()
		n.require(ir.Or(ir.Not(release.is("id", os.ID)), release.has("name_rest")), "rolec cannot tell this release's name: declare ansible_distribution_release")
		return release.value(ir.Concat(release.entry("name_first"), ir.Text(" "), release.entry("name_rest")))
	}
	return n.fixed(os.Release)
}

// version starts with known text where the platform fixes the major version, so
// that much of what roles ask of it is decided at compile time.
func version(n *node, os *platform.OS) value.Value {
	if os.Version != "" || os.MajorVersion == "" {
		return n.fixedOr(os.Version, "version")
	}
	release := n.release()
	full := release.value(ir.Concat(ir.Text(os.MajorVersion+"."), release.entry("minor_version")))
	if os.Clones == nil {
		return full
	}
	// CentOS Stream has no minor version.
	return &value.Choice{If: release.has("minor_version"), Then: full, Else: value.String(os.MajorVersion), From: n.from}
}

func minorVersion(n *node, os *platform.OS) value.Value {
	if os.ID == "debian" {
		return n.release().optional("minor_version")
	}
	return n.ifGiven(os.MinorVersion)
}
