package unitfile

import (
	"slices"
	"testing"
)

func TestLocate(t *testing.T) {
	for path, want := range map[string]Place{
		"/etc/systemd/system/a.service":             {AdminFolder, "a.service", ""},
		"/lib/systemd/system/a@.timer.d/x.conf":     {"/lib/systemd/system", "a@.timer", "x.conf"},
		"/etc/systemd/system/a.service.d/notes":     {},
		"/etc/systemd/system/a.target.wants/b.path": {},
		"/etc/systemd/system/a.env":                 {},
		"/etc/a.service":                            {},
	} {
		if got, ok := Locate(path); ok != (want != Place{}) || ok && (got != want || got.Path() != path) {
			t.Errorf("Locate(%q) = %v, %v", path, got, ok)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string][]int{
		"\ufeff# note\r\n[Unit]\r\nAfter = a\r\n[X-Mine]\nA=b": nil,
		"[Service]\nA=b \\\n# note\n  c \\\n\nD=e\\":           nil,
		"[Service]\nA=b\\\\\nc\n":                              {3},
		"A=b\n[Timer]\n=c\n[Service] # note\n":                 {1, 2, 3, 4},
	} {
		var got []int
		for _, fault := range Parse("a.service", text).Faults {
			got = append(got, fault.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has faults at lines %v, want %v", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	file := Parse("a.service", "[Unit]\nWantedBy=x\n[Install]\nWantedBy=a\nWantedBy=\nWantedBy=b \\\n c\nWantedBy=d")
	if got := file.Words("Install", "WantedBy"); !slices.Equal(got, []string{"b", "c", "d"}) {
		t.Errorf("got %q", got)
	}
}
