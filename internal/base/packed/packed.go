// Package packed holds many texts that are much alike, such as the scripts of a fleet's hosts,
// in little more memory than their differences take. Nothing goes to disk, so they may hold secrets.
package packed

import (
	"bytes"
	"hash/crc32"
	"slices"
	"unique"
)

// Text is a run of pieces, each of which is in memory once for all texts. Its zero is empty.
type Text struct {
	pieces []unique.Handle[string]
	size   int
}

// linesPerPiece is a mean. Longer pieces take fewer handles, and more around each difference.
const linesPerPiece = 8

// Of packs a text. A line's own content says whether it ends a piece, so that
// two texts are cut alike again soon after a difference.
func Of(text []byte) Text {
	var pieces []unique.Handle[string]
	start, end := 0, 0
	for line := range bytes.Lines(text) {
		if end += len(line); end == len(text) || crc32.ChecksumIEEE(line)%linesPerPiece == 0 {
			pieces, start = append(pieces, unique.Make(string(text[start:end]))), end
		}
	}
	return Text{slices.Clone(pieces), len(text)} // The clone has no spare room.
}

// Len returns the text's length in bytes.
func (t Text) Len() int { return t.size }

// Bytes returns a new copy of the text.
func (t Text) Bytes() []byte {
	text := make([]byte, 0, t.size)
	for _, piece := range t.pieces {
		text = append(text, piece.Value()...)
	}
	return text
}
