package rpm

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
)

// This file is the XML of a repository's folder repodata.

// ListingFile is the path of a repository's Listing.
const ListingFile = "repodata/repomd.xml"

// Listing names the other files of a repository's index.
type Listing struct {
	XMLName xml.Name `xml:"repomd"`
	Parts   []Part   `xml:"data"`
}

// Part is one of them.
type Part struct {
	Type     string   `xml:"type,attr"`
	Checksum Checksum `xml:"checksum"`
	Location Location `xml:"location"`
}

// Checksum is a digest, in hexadecimal.
type Checksum struct {
	Type string `xml:"type,attr"`
	Hex  string `xml:",chardata"`
}

// Location is a path from the top of the repository.
type Location struct {
	Href string `xml:"href,attr"`
}

// Text returns the content of ListingFile.
func (l Listing) Text() []byte { return document(l) }

func document(root any) []byte {
	text, _ := xml.MarshalIndent(root, "", " ") // These types have nothing that XML cannot hold.
	return slices.Concat([]byte(xml.Header), text, []byte("\n"))
}

type primaryXML struct {
	XMLName  xml.Name     `xml:"http://linux.duke.edu/metadata/common metadata"`
	RPM      string       `xml:"xmlns:rpm,attr"`
	Count    int          `xml:"packages,attr"`
	Packages []packageXML `xml:"package"`
}

type packageXML struct {
	Type     string     `xml:"type,attr"`
	Name     string     `xml:"name"`
	Arch     string     `xml:"arch"`
	Version  versionXML `xml:"version"`
	Checksum Checksum   `xml:"checksum"`
	Size     sizeXML    `xml:"size"`
	Location Location   `xml:"location"`
	Format   formatXML  `xml:"format"`
}

type versionXML struct {
	Epoch   string `xml:"epoch,attr,omitempty"`
	Version string `xml:"ver,attr,omitempty"`
	Release string `xml:"rel,attr,omitempty"`
}

type sizeXML struct {
	Package   int64 `xml:"package,attr"`
	Installed int64 `xml:"installed,attr"`
}

type formatXML struct {
	Relations []relationsXML
	// Files has them all, since a newer dnf does not read a separate list.
	Files []string `xml:"file"`
}

type relationsXML struct {
	XMLName xml.Name
	Entries []entryXML `xml:"rpm:entry"`
}

type entryXML struct {
	Name  string `xml:"name,attr"`
	Flags string `xml:"flags,attr,omitempty"`
	versionXML
	Pre int `xml:"pre,attr,omitempty"`
}

// Index returns, by their paths, the files that make a repository of some packages, which are given by theirs. It holds no time.
func Index(packages map[string]*Package) map[string][]byte {
	primary := primaryXML{RPM: "http://linux.duke.edu/metadata/rpm", Count: len(packages)}
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		primary.Packages = append(primary.Packages, packages[path].indexEntry(path))
	}
	text := document(primary)
	part := Part{"primary", Checksum{"sha256", fmt.Sprintf("%x", sha256.Sum256(text))}, Location{"repodata/primary.xml"}}
	return map[string][]byte{part.Location.Href: text, ListingFile: Listing{Parts: []Part{part}}.Text()}
}

func (p *Package) indexEntry(path string) packageXML {
	format := formatXML{Files: p.files}
	for _, kind := range kinds {
		list := relationsXML{XMLName: xml.Name{Local: "rpm:" + kind.name}}
		for _, d := range p.relations[kind.name] {
			entry := entryXML{Name: d.Name, Flags: operators[d.comparison()].word, versionXML: versionXML(d.version)}
			if d.sense&early != 0 && kind.name == "requires" {
				entry.Pre = 1
			}
			list.Entries = append(list.Entries, entry)
		}
		if len(list.Entries) > 0 {
			format.Relations = append(format.Relations, list)
		}
	}
	return packageXML{"rpm", p.Name, p.Arch, versionXML(p.Version), Checksum{"sha256", p.SHA256}, sizeXML{p.Size, p.installedSize}, Location{path}, format}
}
