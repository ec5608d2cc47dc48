package artifacts

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Pin makes the program's steps refuse any download that differs from its pin.
func Pin(program *ir.Program, pins lockfile.Pins) (problems diag.List) {
	if len(pins.Downloads) == 0 {
		return nil
	}
	needs, _ := List(program) // What cannot be listed has no pin, and troubles only a bundle.
	needs.FollowPins(pins)
	for _, d := range needs.Downloads {
		pin, pinned := pins.Downloads[d.Name]
		own := d.Checksum.Digest()
		switch {
		case !pinned || d.IsSums || own == pin.Digest:
		case own != "":
			problems.Add(d.Contradicts(pin))
		default:
			d.pin(ir.Pin{SHA256: Hex(pin.Digest)})
		}
	}
	return problems
}

// Contradicts returns the error for a task whose SHA-256 is not that of its pin.
func (d *Download) Contradicts(pin lockfile.Download) *diag.Diagnostic {
	return d.Errorf("the checksum of %s is %s here, but %s in %s", d.Name, d.Checksum, pin.Digest, lockfile.Name).
		WithHint("if you trust the new one, run: rolec fetch --update")
}

func (d *Download) pin(pin ir.Pin) {
	o, _ := operandsOf(d.Site.Step)
	*o.pin = pin
	// With a checksum, a file that is already there is judged too, and needs no server.
	if fetch, ok := d.Site.Step.(*ir.Fetch); ok && fetch.Checksum == nil {
		fetch.Checksum = ir.Text("sha256:" + pin.SHA256)
	}
}

// TakeFromBundle makes the download's step copy the bundle's file. The step keeps no credentials.
func (d *Download) TakeFromBundle(digest, fileName string) {
	o, _ := operandsOf(d.Site.Step)
	*o.url, *o.transfer = ir.Text(d.Name), ir.Transfer{}
	if d.Sums != nil {
		*o.checksum = nil
	}
	d.pin(ir.Pin{SHA256: Hex(digest), BundledAs: fileName})
}
