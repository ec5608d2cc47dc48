package cli

import (
	"strings"
	"testing"
	"time"
)

func TestProgress(t *testing.T) {
	for _, test := range []struct {
		name     string
		terminal bool
		aHost    time.Duration
		want     string
	}{
		{"short on a terminal", true, time.Millisecond, ""},
		{"long on a terminal", true, 400 * time.Millisecond, "\rcompiled 3 of 4 hosts\x1b[K\rcompiled 4 of 4 hosts\x1b[K\r\x1b[K"},
		{"short in a log", false, 2 * time.Second, ""},
		{"long in a log", false, 6 * time.Second, "compiled 2 of 4 hosts\n"},
	} {
		var out strings.Builder
		var clock time.Time
		p := newProgress(&out, test.terminal, func() time.Time { return clock })
		for done := 1; done <= 4; done++ {
			clock = clock.Add(test.aHost)
			p.report(done, 4)
		}
		if p.end(); out.String() != test.want {
			t.Errorf("%s: got %q, want %q", test.name, &out, test.want)
		}
	}
}
