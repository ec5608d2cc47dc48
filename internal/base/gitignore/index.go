package gitignore

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"strings"
)

// The layout of git's index, in versions 2 to 4.
const (
	headerSize = 12
	statSize   = 40
	flagsSize  = 2
	// extendedFlag, in the first byte of an entry's flags, says that more flags follow.
	extendedFlag = 0x40
	alignment    = 8
	// sharesPrefixes is the version in which a name starts with part of the one before.
	sharesPrefixes = 4
)

// indexed returns the paths in an index, as far as it can be read.
func indexed(index string, isSHA256 bool) map[string]bool {
	paths := map[string]bool{}
	if len(index) < headerSize || !strings.HasPrefix(index, "DIRC") {
		return paths
	}
	flagsAt := statSize + sha1.Size
	if isSHA256 {
		flagsAt = statSize + sha256.Size
	}
	version, count := binary.BigEndian.Uint32([]byte(index[4:8])), binary.BigEndian.Uint32([]byte(index[8:headerSize]))
	rest, previous := index[headerSize:], ""
	for ; count > 0 && len(rest) > flagsAt+2*flagsSize; count-- {
		nameAt, kept := flagsAt+flagsSize, 0
		if rest[flagsAt]&extendedFlag != 0 {
			nameAt += flagsSize
		}
		if version == sharesPrefixes {
			dropped, size := varint(rest[nameAt:])
			nameAt, kept = nameAt+size, min(max(len(previous)-dropped, 0), len(previous))
		}
		name, _, _ := strings.Cut(rest[nameAt:], "\x00")
		previous = previous[:kept] + name
		paths[strings.TrimSuffix(previous, "/")] = true
		size := nameAt + len(name) + 1
		if version != sharesPrefixes {
			size = (size + alignment - 1) / alignment * alignment
		}
		rest = rest[min(size, len(rest)):]
	}
	return paths
}

// varint reads git's own encoding of a number: seven bits a byte, highest first, each but the last less one.
func varint(text string) (number, size int) {
	for size < len(text) {
		b := text[size]
		number, size = number<<7|int(b&0x7f), size+1
		if b&0x80 == 0 {
			break
		}
		number++
	}
	return number, size
}
