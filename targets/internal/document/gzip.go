package document

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// A compressor takes a megabyte to set up, and a fleet has thousands of files.
var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestCompression) // fails only for a bad level
	return compressor
}}

// Gzip compresses content. The library is pinned, unlike the standard one,
// whose bytes change between Go releases.
func Gzip(content string) []byte {
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	var out bytes.Buffer
	compressor.Reset(&out)
	// Writes to a buffer cannot fail.
	_, _ = io.WriteString(compressor, content)
	_ = compressor.Close()
	return out.Bytes()
}
