package cli

import (
	"io"
	"testing"
)

// BenchmarkExample compiles the example to memory. Work that a process does only once is in the first pass alone.
func BenchmarkExample(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if status := Run([]string{"check", "-C", "../../../examples/etcd"}, io.Discard, io.Discard); status != exitDone {
			b.Fatalf("exit status %d", status)
		}
	}
}
