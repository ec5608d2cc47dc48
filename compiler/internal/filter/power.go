package filter

import (
	"math"
	"math/big"
)

// Go's math.Log and math.Pow are often wrong in the last digit, in ways that
// differ between processors. These round the true answer, as C's nearly always do.

// exactBits is the precision of the steps in between.
const exactBits = 160

func exact(f float64) *big.Float { return new(big.Float).SetPrec(exactBits).SetFloat64(f) }

func nearest(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// exactExp sums the series for a small part of x, and squares its way back.
func exactExp(x *big.Float) *big.Float {
	const halvings, terms = 20, 16
	small := exact(0).SetMantExp(x, -halvings)
	total, term := exact(1), exact(1)
	for n := 1.0; n <= terms; n++ {
		total.Add(total, term.Quo(term.Mul(term, small), exact(n)))
	}
	for range halvings {
		total.Mul(total, total)
	}
	return total
}

// exactLog refines Go's answer for a positive x by Newton's method.
func exactLog(x float64) *big.Float {
	if x == 1 {
		return exact(0)
	}
	fraction, exponent := math.Frexp(x)
	y := exact(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 2 {
		ratio := exact(x)
		y.Add(y, ratio.Sub(ratio.Quo(ratio, exactExp(y)), exact(1)))
	}
	return y
}

func logarithm(x, base float64) float64 {
	switch {
	case x <= 0 || base <= 0 || !isFinite(x) || !isFinite(base):
		return math.NaN()
	case base == 10:
		return nearest(exact(0).Quo(exactLog(x), exactLog(base)))
	}
	return nearest(exactLog(x)) / nearest(exactLog(base))
}

func power(x, y float64) float64 {
	rough := math.Pow(x, y)
	if rough == 0 || !isFinite(rough) || !isFinite(x) || !isFinite(y) || x == 0 {
		return rough
	}
	return math.Copysign(nearest(exactExp(exact(0).Mul(exact(y), exactLog(math.Abs(x))))), rough)
}

func root(x, degree float64) float64 {
	switch degree {
	case 0:
		return math.NaN()
	case 2:
		return math.Sqrt(x)
	}
	return power(x, 1/degree)
}
