package value

import "math/big"

// ErrOverflow is the error for an integer that is no Int.
var ErrOverflow = Refuse("this integer does not fit in 64 bits").WithHint("write it as a string, or make it smaller with %% or //")

// maxIntegerBits bounds the integers that arithmetic passes through.
const maxIntegerBits = 4096

// FromInteger returns n as an Int. One that is too large is an Invalid, of
// which only arithmetic can make use, as in (name | md5 | int(base=16)) % 60.
func FromInteger(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	err := *ErrOverflow
	if n.BitLen() <= maxIntegerBits {
		err.integer = n
	}
	return Invalid{Err: &err}
}

// Integer returns a copy of a known integer or boolean, or of what FromInteger was given.
func Integer(v Value) (*big.Int, bool) {
	if invalid, ok := v.(Invalid); ok && invalid.Err.integer != nil {
		return new(big.Int).Set(invalid.Err.integer), true
	}
	n, ok := KnownInt(v)
	return big.NewInt(n), ok
}
