package bundle

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/rolec/rolec/internal/base/lists"
)

const sbomFile = "sbom.cdx.json"

// sbom gathers the bundle's bill of materials. It has no time and nothing of this machine, so that it
// can be made again. It is for handing out, so it tells nothing of a secret, not even a digest.
type sbom struct {
	// parts and uses are by bom-ref, which for a plain file is its path.
	parts map[string]cdx.Component
	uses  map[string][]string
}

func newSBOM() *sbom { return &sbom{parts: map[string]cdx.Component{}, uses: map[string][]string{}} }

// add notes a part, and the bom-ref of what uses it.
func (s *sbom) add(user string, part cdx.Component) {
	s.parts[part.BOMRef] = part
	s.uses[user] = append(s.uses[user], part.BOMRef)
}

func hashesOf(sha256 string) *[]cdx.Hash {
	return &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: sha256}}
}

// components returns the parts, each with the files that have its digest, and all other files as they are.
func (s *sbom) components(files map[string]*file) []cdx.Component {
	all, paths := maps.Clone(s.parts), slices.Sorted(maps.Keys(files))
	places, told := map[string][]cdx.EvidenceOccurrence{}, map[string]bool{}
	for _, name := range paths {
		if f := files[name]; f.source != "" {
			places[f.sha256] = append(places[f.sha256], cdx.EvidenceOccurrence{Location: name})
		}
	}
	for ref, part := range all {
		if part.Hashes == nil {
			continue
		}
		digest := (*part.Hashes)[0].Value
		if found := places[digest]; found != nil {
			part.Evidence = &cdx.Evidence{Occurrences: &found}
			all[ref], told[digest] = part, true
		}
	}
	used := map[string]bool{}
	for _, refs := range s.uses {
		for _, ref := range refs {
			used[ref] = true
		}
	}
	for _, name := range paths {
		f := files[name]
		if f.source != "" && told[f.sha256] && !used[name] {
			continue
		}
		part := cdx.Component{BOMRef: name, Type: cdx.ComponentTypeFile, Name: name, Hashes: hashesOf(f.sha256)}
		if path.Ext(name) == ".sh" {
			part.MIMEType = "application/x-sh"
		}
		if f.mode == secretMode {
			part.Hashes, part.Description = nil, "It holds secrets, which could be guessed from its digest."
		}
		all[name] = part
	}
	return slices.SortedFunc(maps.Values(all), func(a, b cdx.Component) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), strings.Compare(a.BOMRef, b.BOMRef))
	})
}

// text returns the document, in the release of CycloneDX that scanners widely read.
func (s *sbom) text(files map[string]*file) ([]byte, error) {
	const whole = "bundle"
	components := s.components(files)
	dependencies := []cdx.Dependency{{Ref: whole, Dependencies: new([]string)}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if files[name].source == "" {
			*dependencies[0].Dependencies = append(*dependencies[0].Dependencies, name)
		}
	}
	for _, user := range slices.Sorted(maps.Keys(s.uses)) {
		dependencies = append(dependencies, cdx.Dependency{Ref: user, Dependencies: new(lists.Distinct(s.uses[user]))})
	}
	document := &cdx.BOM{
		JSONSchema: "http://cyclonedx.org/schema/bom-1.6.schema.json", BOMFormat: cdx.BOMFormat, SpecVersion: cdx.SpecVersion1_6, Version: 1,
		Metadata: &cdx.Metadata{
			Tools:     &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: "rolec"}}},
			Component: &cdx.Component{BOMRef: whole, Type: cdx.ComponentTypeApplication, Name: "rolec-bundle"},
		},
		Components: &components, Dependencies: &dependencies,
	}
	unnumbered, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	document.SerialNumber = serialNumber(unnumbered)
	var text bytes.Buffer
	err = cdx.NewBOMEncoder(&text, cdx.BOMFileFormatJSON).SetPretty(true).SetEscapeHTML(false).Encode(document)
	return text.Bytes(), err
}

// serialNumber returns a UUID of version 8, which RFC 9562 has for one that is made from a SHA-256.
func serialNumber(content []byte) string {
	id := sha256.Sum256(content)
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}
