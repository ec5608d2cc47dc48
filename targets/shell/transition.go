package shell

import (
	"net/url"
	"slices"
	"strconv"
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
	switch {
	case !e.boot:
		e.checkedTrust(p)
	case e.delivery != nil && len(p.Trust) > 0:
		// The keys come with the secrets, so that a rotation changes no boot config.
		e.enable("delivered_trust")
		e.setWithholding(true)
		e.eachTrust(p.Trust)
		e.setWithholding(false)
	case slices.ContainsFunc(p.Trust, ir.Trust.HasRotated):
		// A host with no record has the first key, so a boot has to note only what has rotated.
		e.enable("trust")
		e.eachTrust(slices.DeleteFunc(slices.Clone(p.Trust), func(t ir.Trust) bool { return !t.HasRotated() }))
	}
}

// checkedTrust also names the plays that must all succeed for a step to count. With tags, none is enough.
func (e *emitter) checkedTrust(p *ir.Program) {
	if len(p.Trust) == 0 {
		return
	}
	e.enable("trust")
	e.eachTrust(p.Trust)
	var plays []string
	if !p.Partial {
		plays = lists.Map(p.Plays, func(play *ir.Play) string { return strconv.Itoa(play.Number) })
	}
	e.line(command("trust_plays="+string(quote(strings.Join(plays, " "))), "trust_moves="))
}

// eachTrust defines the function with which the runtime goes through the keys.
func (e *emitter) eachTrust(all []ir.Trust) {
	e.comment("Each CA and key pair: the key that signs, and then those that are trusted.")
	e.define("each_trust", e.capture(func() {
		for _, t := range all {
			id, keys := quote(url.QueryEscape(t.Name)), t.Signer+" "+strings.Join(t.Trusted, " ")
			if e.boot {
				e.line(command(`"$1"`, id, e.literal(keys)))
			} else {
				e.line(command(`"$1"`, append([]word{id, quote(keys), quote(wording.Printable(t.Name)), quote(t.First)}, lists.Map(t.Files, quote)...)...))
			}
		}
	}))
}

func (e *emitter) release(r ir.Release) {
	name, version := quote(wording.Printable(r.Name)), quote(wording.Printable(r.Version))
	e.line(command(e.invoke("check_release", name, version), lists.Map(r.Installed, quote)...))
	if r.AtMost != nil {
		check := e.invoke("check_release_limit", number(r.Play), name, version, quote(wording.Printable(r.AtMost.Name)))
		e.line(command(check, lists.Map(r.AtMost.Command, quote)...))
	}
}
