package module

import "github.com/rolec/rolec/compiler/ir"

// programOptions gathers the arguments that a module's options stand for.
type programOptions struct {
	call  *Call
	words ir.Items
}

func (o *programOptions) add(on bool, words ...string) {
	if on {
		o.words = append(o.words, ir.Texts(words...)...)
	}
}

// flag adds words if a boolean option is true.
func (o *programOptions) flag(name string, words ...string) {
	o.add(o.call.Bool(name, false), words...)
}

// choice adds one of two words if a boolean option is given.
func (o *programOptions) choice(name, on, off string) {
	setting := o.call.Switch(name)
	o.add(setting == ir.On, on)
	o.add(setting == ir.Off, off)
}

// text adds an option's value after a prefix, unless it is empty.
func (o *programOptions) text(prefix string, text ir.Expr) {
	if text != nil && text != ir.Text("") {
		o.words = append(o.words, ir.Concat(ir.Text(prefix), text))
	}
}

func (o *programOptions) list() ir.Expr {
	if len(o.words) == 0 {
		return nil
	}
	return o.words
}
