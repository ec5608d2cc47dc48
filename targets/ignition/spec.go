package ignition

import (
	"github.com/coreos/ignition/v2/config/v3_3"
	"github.com/coreos/ignition/v2/config/v3_4"
	"github.com/coreos/ignition/v2/config/v3_5"
	"github.com/coreos/ignition/v2/config/v3_6"
	"github.com/coreos/vcontext/report"

	"github.com/rolec/rolec/compiler/ir"
)

// variant is a dialect of Butane.
type variant string

const (
	fcos    variant = "fcos"
	flatcar variant = "flatcar"
)

// specs lists Ignition's specs from the oldest that is written, each with the
// versions of Butane that translate to it.
var specs = []struct {
	ignition string
	validate validator
	butane   map[variant]string
}{
	{"3.3.0", validatorOf(v3_3.Parse), map[variant]string{fcos: "1.4.0", flatcar: "1.0.0"}},
	{"3.4.0", validatorOf(v3_4.Parse), map[variant]string{fcos: "1.5.0", flatcar: "1.1.0"}},
	{"3.5.0", validatorOf(v3_5.Parse), map[variant]string{fcos: "1.6.0"}},
	{"3.6.0", validatorOf(v3_6.Parse), map[variant]string{fcos: "1.7.0"}},
}

func variantOf(host ir.Host) variant {
	if host.Platform == string(flatcar) {
		return flatcar
	}
	return fcos
}

// validator is Ignition's check of a config of one spec. Its general parser
// does the same, and then spends as long on translating to the newest spec.
type validator func(config []byte) (report.Report, error)

func validatorOf[Config any](parse func([]byte) (Config, report.Report, error)) validator {
	return func(config []byte) (report.Report, error) {
		_, found, err := parse(config)
		return found, err
	}
}
