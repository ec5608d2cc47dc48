package ignition

import (
	"encoding/base64"
	"slices"

	"github.com/coreos/ignition/v2/config/v3_6/types"
	"github.com/vincent-petithory/dataurl"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/document"
)

// An encoder puts the content of a file into a config.
type encoder func(content string) types.Resource

// The two kinds of data URL.
const (
	escapedURL = "data:,"
	base64URL  = "data:;base64,"
)

// minCompressedSize is the size below which gzip cannot make up for its header.
const minCompressedSize = 128

// verbatim is the shorter of the two kinds of data URL.
func verbatim(content string) types.Resource {
	if escapedSize(content) <= base64Size(content) {
		return types.Resource{Source: new(escapedURL + dataurl.EscapeString(content))}
	}
	return types.Resource{Source: new(base64URL + base64.StdEncoding.EncodeToString([]byte(content)))}
}

// compact returns an encoder that also tries gzip.
func compact(host ir.Host) encoder {
	compressor := document.CompressorFor(host)
	return func(content string) types.Resource {
		if len(content) >= minCompressedSize {
			packed := compressor.GzipBase64(content)
			size := len(base64URL) + len(packed) + len(`"compression":"gzip",`)
			if size < len(content) || size < base64Size(content) && size < escapedSize(content) { // Neither is ever below the length.
				return types.Resource{Source: new(base64URL + packed), Compression: new("gzip")}
			}
		}
		return verbatim(content)
	}
}

func base64Size(content string) int {
	return len(base64URL) + base64.StdEncoding.EncodedLen(len(content))
}

func escapedSize(content string) int {
	size := len(escapedURL)
	for i := range len(content) {
		size += escapedSizes[content[i]]
	}
	return size
}

// escapedSizes is 1 for each byte that stands for itself in a data URL, and 3 for the others.
var escapedSizes = func() (sizes [256]int) {
	for b := range sizes {
		sizes[b] = len(dataurl.Escape([]byte{byte(b)}))
	}
	return sizes
}()

// reencoded returns a snippet's files, with rolec's own encoding for those that are inline.
func reencoded(files []types.File, encode encoder) []types.File {
	files = slices.Clone(files)
	for i := range files {
		contents := &files[i].Contents
		if contents.Source == nil || contents.Compression != nil && *contents.Compression != "" {
			continue
		}
		if url, err := dataurl.DecodeString(*contents.Source); err == nil {
			encoded := encode(string(url.Data))
			contents.Source, contents.Compression = encoded.Source, encoded.Compression
		}
	}
	return files
}
