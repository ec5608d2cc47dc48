package compiler

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/galaxy"
)

// This file is about the roles and collections that ansible-galaxy installs, which git does not have.

type (
	// Mount has a confined project find an installed role or collection at some path.
	Mount = galaxy.Mount
	// Requirements has the mounts for each side of a review, the requirements that differ, and those to install first.
	Requirements = galaxy.Plan
	// Install says how to install one for a review.
	Install = galaxy.Install
)

// InstallStamp names the file in Install.Dir that is to hold Review.Revision once all else is there.
const InstallStamp = galaxy.Stamp

// Review is a confined work tree, and the revision that it is compared with, if any.
type Review struct {
	Work Options
	Base *Options
	// Revision tells that base from any other.
	Revision string
	// Store is the folder of the copies that are installed for reviews.
	Store string
	// Trusts says that the work tree's requirements are no stranger's.
	Trusts bool
}

// Requirements reads the sides' requirements.yml, and looks for what they require. It installs nothing.
func (r Review) Requirements() (Requirements, diag.List) {
	request := galaxy.Request{Work: sideOf(r.Work), Revision: r.Revision, Store: r.Store, Trusts: r.Trusts}
	if r.Base != nil {
		request.Base = sideOf(*r.Base)
	}
	if request.Work == nil || r.Base != nil && request.Base == nil {
		return Requirements{}, nil // Compiling it says why.
	}
	return galaxy.Choose(request)
}

func sideOf(options Options) *galaxy.Side {
	options.Confined, options.Redact, options.Mounts = true, true, nil
	c := &compilation{options: options}
	if !c.openSettings() {
		return nil
	}
	c.share(nil)
	return &galaxy.Side{Root: c.Root, PlaybookDir: c.File.Dir(), Config: c.Config, Pins: c.modulePins}
}
