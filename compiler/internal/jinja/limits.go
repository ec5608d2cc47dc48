package jinja

import "github.com/rolec/rolec/compiler/internal/value"

// The limits of one evaluation.
const (
	maxNesting = 1000 // of tags and expressions in the text, and of lists and dicts
	maxCalls   = 250  // macros, includes and recursive loops inside each other
	maxItems   = 4_000_000
	maxRange   = 1_000_000
	maxText    = 64 << 20
	maxTerms   = 100_000 // in one value that the node computes
	maxSteps   = 30_000_000
	maxBytes   = 1 << 30 // made or read, in all
	maxErrors  = 20
)

var (
	maxSize = value.Size{Items: maxItems, Bytes: maxText, Depth: maxNesting, Terms: maxTerms}

	errOverflow = value.Refuse("this integer does not fit in 64 bits").WithHint("write it as a string")
	errTooLarge = value.Refuse("this value is too large: the limits are %d items and %d MiB of text", maxItems, maxText>>20)
)

// spend accounts for work on one value of so many items and bytes.
func (r *run) spend(items, bytes int) error {
	if items < 0 || bytes < 0 || items > maxItems || bytes > maxText {
		return errTooLarge
	}
	r.steps += items
	r.bytes += bytes
	if r.steps > maxSteps || r.bytes > maxBytes {
		return value.Refuse("the template does too much work: the limits are %d steps and %d MiB of text", maxSteps, maxBytes>>20).
			WithHint("look for a loop or a macro that runs far more often than it should")
	}
	return nil
}

// account spends for making or reading all of v. Since shared parts count each
// time, no later walk of v can take much longer than this one.
func (r *run) account(v value.Value) error { return r.spendFor(value.Measure(v, maxSize)) }

// walk is account for a container that is about to be read whole, and so computed whole.
func (r *run) walk(v value.Value) error {
	if _, isView := v.(*value.View); !isView && !isContainer(v) && !isChoice(v) {
		return nil
	}
	return r.spendFor(value.MeasureWhole(v, maxSize))
}

func (r *run) spendFor(size value.Size, fits bool) error {
	switch {
	case fits:
		return r.spend(size.Items+size.Terms, size.Bytes)
	case size.Depth > maxNesting:
		return value.Refuse("this value holds itself, or is nested more than %d deep", maxNesting)
	case size.Terms > maxTerms:
		return value.Refuse("this would leave the node an expression of more than %d terms", maxTerms).
			WithHint("set more of its inputs in the inventory, or do this work on the node in a command")
	}
	return errTooLarge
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
		return value.Refuse("macros and templates call each other more than %d deep", maxCalls).WithHint("look for one that calls itself without end")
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
