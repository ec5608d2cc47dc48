package bundle

import (
	"bytes"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Both formats allow a file to be many whole streams, one after the other. So an
// archive is cut at fixed places and the pieces are compressed apart: on all
// cores, and to bytes that do not depend on how many there are.
const (
	pieceSize  = 2 << 20
	maxWorkers = 4
)

// compressor appends one whole stream to a buffer. It serves one goroutine at a time.
type compressor func(dst, src []byte) []byte

// compressorFor returns the maker of the compressors that a file's name asks for, or nil.
func compressorFor(name string) func() compressor {
	switch {
	case strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz"):
		return newGzip
	case strings.HasSuffix(name, ".tar.zst"):
		return newZstd
	}
	return nil
}

func newGzip() compressor {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return func(dst, src []byte) []byte {
		out := bytes.NewBuffer(dst)
		w.Reset(out)
		_, _ = w.Write(src) // A buffer takes anything.
		_ = w.Close()
		return out.Bytes()
	}
}

func newZstd() compressor {
	// The options are valid.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(pieceSize))
	return func(dst, src []byte) []byte { return encoder.EncodeAll(src, dst) }
}

// piece is a part of the archive, with the means to compress it.
type piece struct {
	compress      compressor
	plain, packed []byte
	compressing   sync.WaitGroup
}

// compressingWriter fills a ring of pieces. Each is written out when its turn to be filled comes again.
type compressingWriter struct {
	out  io.Writer
	ring []*piece
	next int
	err  error
}

func newCompressingWriter(out io.Writer, newCompressor func() compressor) *compressingWriter {
	w := &compressingWriter{out: out}
	for range min(runtime.GOMAXPROCS(0), maxWorkers) + 2 {
		w.ring = append(w.ring, &piece{compress: newCompressor(), plain: make([]byte, 0, pieceSize)})
	}
	return w
}

func (w *compressingWriter) Write(data []byte) (written int, err error) {
	for written < len(data) && w.err == nil {
		p := w.ring[w.next]
		n := min(len(data)-written, pieceSize-len(p.plain))
		p.plain, written = append(p.plain, data[written:written+n]...), written+n
		if len(p.plain) == pieceSize {
			w.advance()
		}
	}
	return written, w.err
}

// advance starts on the present piece, if it has anything, and frees the next.
func (w *compressingWriter) advance() {
	if p := w.ring[w.next]; len(p.plain) > 0 {
		p.compressing.Go(func() { p.packed = p.compress(p.packed[:0], p.plain) })
	}
	w.next = (w.next + 1) % len(w.ring)
	p := w.ring[w.next]
	p.compressing.Wait()
	if len(p.plain) > 0 && w.err == nil {
		_, w.err = w.out.Write(p.packed)
	}
	p.plain = p.plain[:0]
}

// Close writes what is left, and waits for every piece even after a failure.
func (w *compressingWriter) Close() error {
	for range w.ring {
		w.advance()
	}
	return w.err
}
