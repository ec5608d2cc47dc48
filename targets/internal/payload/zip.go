package payload

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/rolec/rolec/internal/base/memo"
)

// deflated compresses a file once for all hosts, whichever modules each has. The
// library is pinned, unlike the standard one, whose bytes change between Go releases.
var deflated = memo.New(func(content string) []byte {
	var out bytes.Buffer
	// The level is valid, and writes to a buffer cannot fail.
	writer, _ := flate.NewWriter(&out, flate.BestCompression)
	_, _ = writer.Write([]byte(content))
	_ = writer.Close()
	return out.Bytes()
}, func(content string, packed []byte) int { return len(content) + len(packed) })

const (
	// firstDay is 1 January 1980, the earliest that a zip can say.
	firstDay = 1<<5 | 1
	// deflateVersion is that of the format, 2.0, which brought deflate.
	deflateVersion = 20
	utf8Names      = 1 << 11
)

func zipOf(members map[string][]byte) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		content := members[name]
		packed := deflated.Get(string(content))
		// A path is far shorter than a zip's limit, and writes to a buffer cannot fail.
		member, _ := archive.CreateRaw(&zip.FileHeader{
			Name: name, Method: zip.Deflate, Flags: utf8Names, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion,
			ModifiedDate: firstDay, // CreateRaw does not read Modified.
			CRC32:        crc32.ChecksumIEEE(content), CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(len(content)),
		})
		_, _ = member.Write(packed)
	}
	_ = archive.Close()
	return out.Bytes()
}
