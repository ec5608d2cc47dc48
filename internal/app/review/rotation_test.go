package review

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

func TestStepsInWords(t *testing.T) {
	// Two rotations, from a to b to c. The signer comes first.
	at := func(index int) ir.Trust {
		keys := strings.Fields("a ab ba b bc cb c")[index]
		return ir.Trust{Name: "ca", Trusted: strings.Split(keys, ""), Step: []int{0, 1, 2, 3, 1, 2, 3}[index]}
	}
	for sides, want := range map[[2]int]string{
		{0, 1}: "takes step 1", {1, 2}: "takes step 2", {2, 3}: "takes step 3", {3, 4}: "takes step 1",
		{1, 0}: "undoes step 1", {2, 1}: "undoes step 2", {3, 2}: "undoes step 3", {4, 3}: "undoes step 1",
		{2, 4}: "more than one step, to step 1", {4, 2}: "more than one step, to step 2",
	} {
		if got := stepBetween(at(sides[0]), at(sides[1])).phrase("").format; !strings.Contains(got, want) {
			t.Errorf("%v: got %q, want %q", sides, got, want)
		}
	}
}
