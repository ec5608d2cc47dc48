package wording

import (
	"slices"
	"testing"
)

func TestLongListsAreCut(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	for limit, want := range map[int]string{2: "a, b and 2 more", 4: "a, b, c, d"} {
		if got := List(names, limit); got != want {
			t.Errorf("List with the limit %d is %q, want %q", limit, got, want)
		}
	}
	if got := Shortened(names, 2); !slices.Equal(got, []string{"a", "b", "and 2 more"}) || names[2] != "c" {
		t.Errorf("Shortened gives %q, and leaves %q", got, names)
	}
}
