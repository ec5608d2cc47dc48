package document

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

// Which writer a file gets, and what that has compressed before, depends on the cores.
func TestGzipDoesNotDependOnEarlierFiles(t *testing.T) {
	words := strings.Fields("listen = 10.0.0.1 : 8000 [service] /etc/ssl/node key certificate # a b c")
	random := rand.New(rand.NewPCG(1, 2))
	for level, used := range map[int]*Compressor{quickLevel: quick, gzip.BestCompression: best} {
		for range 40 {
			var content strings.Builder
			for range random.IntN(1 << random.IntN(15)) {
				content.WriteString(words[random.IntN(len(words))])
			}
			if !bytes.Equal(used.Gzip(content.String()), newCompressor(level).Gzip(content.String())) {
				t.Fatalf("at level %d, a used writer differs from a new one on %d bytes", level, content.Len())
			}
		}
	}
}
