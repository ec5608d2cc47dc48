package shell

import (
	"net/url"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Vetting returns a script that, under --check, only tells whether a host would refuse the
// program as too large a step. It returns nil if no host can.
func Vetting(p *ir.Program) ([]byte, error) {
	if len(p.Releases)+len(p.Trust) == 0 {
		return nil, nil
	}
	releases := lists.Map(p.Releases, func(release ir.Release) ir.Release {
		release.AtMost = nil // An earlier play may raise it.
		return release
	})
	return Apply(&ir.Program{Host: ir.Host{Name: p.Host.Name}, Releases: releases, Trust: p.Trust})
}

// transition emits the functions with which runtime/transition.sh judges the step from what a host has.
func (e *emitter) transition(p *ir.Program) {
	if len(p.Releases) > 0 && !e.boot {
		e.enable("releases")
		e.comment("The releases that the roles install, and how to tell which the host has.")
		e.define("releases", e.capture(func() {
			for _, release := range p.Releases {
				e.release(release)
			}
		}))
	}
	// A host with no record has the first key, so a boot has to note only what has rotated.
	trust := slices.DeleteFunc(slices.Clone(p.Trust), func(t ir.Trust) bool { return e.boot && !t.HasRotated() })
	if len(trust) == 0 {
		return
	}
	e.enable("trust")
	e.comment("Each CA and key pair: the key that signs, and then those that are trusted.")
	e.define("each_trust", e.capture(func() {
		for _, t := range trust {
			arguments := []word{quote(url.QueryEscape(t.Name)), quote(t.Signer + " " + strings.Join(t.Trusted, " "))}
			if !e.boot {
				arguments = append(arguments, quote(wording.Printable(t.Name)), quote(t.First), quote(t.File))
			}
			e.line(command(`"$1"`, arguments...))
		}
	}))
	if !e.boot {
		var last word
		if !p.Partial && len(p.Plays) > 0 {
			last = number(p.Plays[len(p.Plays)-1].Number)
		}
		e.line("trust_play=" + string(last))
	}
}

func (e *emitter) release(r ir.Release) {
	name, version := quote(wording.Printable(r.Name)), quote(wording.Printable(r.Version))
	e.line(command(e.invoke("check_release", name, version), lists.Map(r.Installed, quote)...))
	if r.AtMost != nil {
		check := e.invoke("check_release_limit", number(r.Play), name, version, quote(wording.Printable(r.AtMost.Name)))
		e.line(command(check, lists.Map(r.AtMost.Command, quote)...))
	}
}
