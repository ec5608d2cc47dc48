package nocloud

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// This file writes an ISO 9660 image (ECMA-119) with one folder and Joliet names.
// go-diskfs v1.9.4 can too, but it stages the files, secrets and all, in a
// temporary folder, and stamps the image with the clock.

// file is a file in the disc's root. Its name is short, and in ASCII.
type file struct {
	name    string
	content []byte
}

const sectorSize = 2048

// The sectors before the files. Each naming has a descriptor, two path tables and a root.
const (
	firstDescriptor = 16
	terminator      = firstDescriptor + 2
	firstTables     = terminator + 1
	tableSectors    = 3
	firstFile       = firstTables + 2*tableSectors
)

// naming is one of the disc's two views of the same files.
type naming struct {
	descriptorType byte
	escapes        string
	text           func(string) []byte
	fileName       func(string) string
}

var namings = [...]naming{
	{1, "", func(text string) []byte { return []byte(text) }, shortName},
	{2, "%/E", ucs2, func(name string) string { return name }},
}

// shortName returns a name that a reader without Joliet takes.
func shortName(name string) string {
	name = strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	return name[:min(8, len(name))] + ".;1"
}

func ucs2(ascii string) []byte {
	var out []byte
	for _, b := range []byte(ascii) {
		out = append(out, 0, b)
	}
	return out
}

func sectorsFor(size int) int { return (size + sectorSize - 1) / sectorSize }

// disc returns an image of files, which are sorted by name.
func disc(label string, files []file) []byte {
	starts, end := make([]int, len(files)), firstFile
	for i, f := range files {
		starts[i], end = end, end+sectorsFor(len(f.content))
	}
	image := make([]byte, end*sectorSize)
	put := func(sector int, data []byte) { copy(image[sector*sectorSize:], data) }
	for i, n := range namings {
		tables := firstTables + i*tableSectors
		root := tables + 2
		folder := slices.Concat(record([]byte{0}, root, sectorSize, isFolder), record([]byte{1}, root, sectorSize, isFolder))
		for j, f := range files {
			folder = append(folder, record(n.text(n.fileName(f.name)), starts[j], len(f.content), 0)...)
		}
		put(firstDescriptor+i, n.descriptor(label, end, tables))
		put(tables, pathTable(binary.LittleEndian, root))
		put(tables+1, pathTable(binary.BigEndian, root))
		put(root, folder)
	}
	put(terminator, []byte("\xffCD001\x01"))
	for i, f := range files {
		put(starts[i], f.content)
	}
	return image
}

// descriptor returns a volume descriptor. The offsets are those of ECMA-119, 8.4.
func (n naming) descriptor(label string, sectors, tables int) []byte {
	d := make([]byte, sectorSize)
	text := func(from, to int, value string) { copy(d[from:to], n.text(value+strings.Repeat(" ", to-from))) }
	d[0] = n.descriptorType
	copy(d[1:], "CD001\x01")
	text(8, 40, "")
	text(40, 72, label)
	copy(d[80:], both32(sectors))
	copy(d[88:], n.escapes)
	copy(d[120:], slices.Concat(both16(1), both16(1), both16(sectorSize), both32(len(pathTable(binary.BigEndian, 0)))))
	binary.LittleEndian.PutUint32(d[140:], uint32(tables))
	binary.BigEndian.PutUint32(d[148:], uint32(tables+1))
	copy(d[156:], record([]byte{0}, tables+2, sectorSize, isFolder))
	text(190, 702, "") // publisher and the like
	for from := 702; from < 813; from += 37 {
		text(from, from+37, "")
	}
	copy(d[813:], bytes.Repeat([]byte("0000000000000000\x00"), 4)) // no dates
	d[881] = 1
	return d
}

const isFolder = 2

// record returns an entry of a folder, dated 1 January 1970.
func record(name []byte, sector, size int, flags byte) []byte {
	r := slices.Concat([]byte{0, 0}, both32(sector), both32(size), []byte{70, 1, 1, 0, 0, 0, 0, flags, 0, 0}, both16(1), []byte{byte(len(name))}, name)
	r = append(r, make([]byte, len(r)%2)...)
	r[0] = byte(len(r))
	return r
}

// pathTable lists the root, which is its own parent.
func pathTable(order binary.AppendByteOrder, root int) []byte {
	return append(order.AppendUint16(order.AppendUint32([]byte{1, 0}, uint32(root)), 1), 0, 0)
}

func both16(n uint16) []byte {
	return binary.BigEndian.AppendUint16(binary.LittleEndian.AppendUint16(nil, n), n)
}

func both32(n int) []byte {
	return binary.BigEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(n)), uint32(n))
}
