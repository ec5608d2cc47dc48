package document

import (
	"bytes"
	"encoding/base64"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/memo"
)

// Compressor writes gzip at one level. Its library is pinned, unlike the
// standard one, whose bytes change between Go releases.
type Compressor struct {
	// writers take a megabyte each to set up, and a fleet has thousands of files.
	writers sync.Pool
	encoded *memo.Cache[string, string]
}

// quickLevel takes a third of the time of the best, for about 2% more bytes.
const quickLevel = 6

var quick, best = newCompressor(quickLevel), newCompressor(gzip.BestCompression)

// CompressorFor returns the best compressor if the host's provider sets a limit,
// and otherwise a quick one.
func CompressorFor(host ir.Host) *Compressor {
	if host.Provider != "" {
		return best
	}
	return quick
}

func newCompressor(level int) *Compressor {
	c := &Compressor{}
	c.writers.New = func() any {
		writer, _ := gzip.NewWriterLevel(nil, level) // fails only for a bad level
		return writer
	}
	c.encoded = memo.New(
		func(content string) string { return base64.StdEncoding.EncodeToString(c.Gzip(content)) },
		func(content, encoded string) int { return len(content) + len(encoded) })
	return c
}

// Gzip compresses content.
func (c *Compressor) Gzip(content string) []byte {
	writer := c.writers.Get().(*gzip.Writer)
	defer c.writers.Put(writer)
	var out bytes.Buffer
	out.Grow(len(content) * 3 / 4)
	writer.Reset(&out)
	// Writes to a buffer cannot fail.
	_, _ = io.WriteString(writer, content)
	_ = writer.Close()
	return out.Bytes()
}

// GzipBase64 is Gzip and then base64. A file that many hosts have is compressed once.
func (c *Compressor) GzipBase64(content string) string { return c.encoded.Get(content) }
