package galaxy

import "testing"

func TestInRange(t *testing.T) {
	for versions, want := range map[string]bool{
		"": true, "*": true, "1.10.0": true, "== 1.10.0": true, "1.1.0": false, ">=1.9.0, <2": true, ">1.10.0": false,
		"<=1.10.0": true, "<1.10.0": false, ">=1.0.0,!=1.10.0": false, ">1.10.0-rc1": true, "main": false, "=>1.0.0": false,
	} {
		if got := inRange("1.10.0", plainRange(versions)); got != want {
			t.Errorf("1.10.0 in %q: got %v", versions, got)
		}
	}
}
