package jinja

import (
	"time"

	"github.com/rolec/rolec/compiler/internal/value"
)

// The limits of one evaluation. Those of one value are in package value.
const (
	maxTokens  = 1_000_000
	maxNesting = 1000 // of tags and expressions in the text
	maxNames   = 1000 // of the parameters of a macro, or the named arguments of a call
	maxCalls   = 250  // macros, includes and recursive loops inside each other
	maxStack   = 3000 // tags and expressions inside each other, through all calls
	maxRange   = 1_000_000
	maxSteps   = 15_000_000
	maxBytes   = 512 << 20 // made or read, in all
	maxErrors  = 20

	// maxTime stops work that steps do not measure, such as a regular expression
	// that backtracks in a loop. It can end in an error, but never change an answer.
	maxTime = 20 * time.Second
	// spendsPerLook is how often spend is called for each look at the clock.
	spendsPerLook = 256
)

const hintRunaway = "look for a loop or a macro that runs far more often than it should"

var errEndless = value.Refuse("macros and templates call each other more than %d deep, or nest more than %d tags and expressions", maxCalls, maxStack).
	WithHint("look for one that calls itself without end")

// spend accounts for work on one value of so many items and bytes.
func (r *run) spend(items, bytes int) error {
	if items < 0 || bytes < 0 || items > value.MaxItems || bytes > value.MaxBytes {
		return value.ErrTooLarge
	}
	r.steps += items
	r.bytes += bytes
	if r.steps > maxSteps || r.bytes > maxBytes {
		return value.Refuse("the template does too much work: the limits are %d steps and %d MiB of text", maxSteps, maxBytes>>20).WithHint(hintRunaway)
	}
	r.spends++
	if r.spends%spendsPerLook == 0 {
		return r.checkTime()
	}
	return nil
}

func (r *run) checkTime() error {
	if r.env.clock().Sub(r.started) > maxTime {
		return value.Refuse("the template does too much work: it takes more than %v", maxTime).WithHint(hintRunaway)
	}
	return nil
}

// account spends for making or reading all of v. Since shared parts count each
// time, no later walk of v can take much longer than this one.
func (r *run) account(v value.Value) error { return r.spendFor(value.Measure(v)) }

// walk is account for a container that is about to be read whole, and so computed whole.
func (r *run) walk(v value.Value) error {
	if _, isView := v.(*value.View); !isView && !isContainer(v) && !isChoice(v) {
		return nil
	}
	return r.spendFor(value.MeasureWhole(v))
}

func (r *run) spendFor(size value.Size) error {
	if err := size.Err(); err != nil {
		return err
	}
	r.steps += size.Terms
	return r.spend(size.Items, size.Bytes)
}

// recheck is account for a value that was measured before, unless a method has changed it.
func (r *run) recheck(v value.Value) error {
	if !r.mutated {
		return nil
	}
	return r.account(v)
}

// enter notes one more call inside the others. If it succeeds, leave must follow.
func (r *run) enter() error {
	if r.calls >= maxCalls {
		return errEndless
	}
	r.calls++
	return nil
}

func (r *run) leave() { r.calls-- }

// bytesPerStep is how many bytes, or items of a list, are scanned in about the time of one step.
const bytesPerStep = 8

// read spends for one pass over the top level of v.
func (r *run) read(v value.Value) error {
	switch v := v.(type) {
	case value.String:
		r.steps += len(v) / bytesPerStep
	case *value.List:
		r.steps += v.Len() / bytesPerStep
	case *value.Dict:
		r.steps += v.Len() / bytesPerStep
	}
	return r.spend(0, 0)
}
