package shell

import "github.com/rolec/rolec/compiler/ir"

// pin returns the options for "download_pinned".
func (e *emitter) pin(pin ir.Pin) word {
	if pin.SHA256 == "" {
		return ""
	}
	e.enable("pinned")
	e.need("sha256sum")
	options := "pinned=" + e.literal(pin.SHA256)
	if pin.BundledAs == "" {
		return options
	}
	e.enable("bundled")
	return together(options, e.option("bundled_as", ir.Text(pin.BundledAs)))
}

// download returns the options for "download". A file in the bundle needs no client.
func (e *emitter) download(t ir.Transfer, pin ir.Pin) word {
	if pin.BundledAs != "" {
		return e.pin(pin)
	}
	return together(e.transfer(t), e.pin(pin))
}
