package bundle

import (
	"maps"
	"path"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	purl "github.com/package-url/packageurl-go"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file describes each kind of thing that a host's script uses, for the bill of materials.

// identified returns a part whose package URL is also its bom-ref. Empty qualifiers are left out.
func identified(kind cdx.ComponentType, id purl.PackageURL, qualifiers map[string]string) cdx.Component {
	maps.DeleteFunc(qualifiers, func(_, value string) bool { return value == "" })
	id.Qualifiers = purl.QualifiersFromMap(qualifiers)
	return cdx.Component{BOMRef: id.String(), PackageURL: id.String(), Type: kind, Name: id.Name, Version: id.Version}
}

// addDownload uses only the download's public name, which for a hidden one is no URL.
func (s *sbom) addDownload(d *artifacts.Download, digest string) {
	name, url := d.Name, ""
	if !d.IsHidden() && !artifacts.IsHashedName(d.Name) {
		name, url = artifacts.FileName(d.Name), d.Name
	} else if !artifacts.IsHashedName(d.Name) { // It was pinned before it was hidden.
		name = artifacts.Hex(digest)
	}
	part := identified(cdx.ComponentTypeFile, purl.PackageURL{Type: purl.TypeGeneric, Name: name}, map[string]string{"checksum": digest, "download_url": url})
	part.Hashes = hashesOf(artifacts.Hex(digest))
	s.add(scriptFile(d.Host), part)
}

// addImage names the manifest of the host's architecture, since the bundle has no other.
func (s *sbom) addImage(i image) {
	repository, _, hasDigest := strings.Cut(i.Name, "@")
	var tag string
	if colon := strings.LastIndexByte(repository, ':'); !hasDigest {
		repository, tag = repository[:colon], repository[colon+1:]
	}
	part := identified(cdx.ComponentTypeContainer, purl.PackageURL{Type: purl.TypeOCI, Name: path.Base(repository), Version: "sha256:" + i.manifest},
		map[string]string{"arch": i.Host.Arch, "repository_url": repository, "tag": tag})
	part.BOMRef, part.Name, part.Hashes = i.Name+" "+i.Host.Arch, i.Name, hashesOf(i.manifest)
	s.add(scriptFile(i.Host), part)
	for _, blob := range i.blobs {
		if blob != i.manifest {
			s.uses[part.BOMRef] = append(s.uses[part.BOMRef], artifactPath("sha256:"+blob))
		}
	}
}

// systemPackage is a .deb or an RPM.
type systemPackage struct {
	// kind is purl.TypeDebian or purl.TypeRPM. Only an RPM has its epoch apart from its version.
	kind, name, epoch, version, arch, sha256 string
}

func (s *sbom) addPackage(host ir.Host, p systemPackage) {
	vendor, _, _ := strings.Cut(host.Platform, "-")
	distro := host.Platform
	if vendor == "generic" {
		vendor, distro = map[string]string{purl.TypeDebian: "debian", purl.TypeRPM: "generic"}[p.kind], ""
	}
	part := identified(cdx.ComponentTypeLibrary, purl.PackageURL{Type: p.kind, Namespace: vendor, Name: p.name, Version: p.version},
		map[string]string{"arch": p.arch, "distro": distro, "epoch": p.epoch})
	// Two repositories may each have built this version.
	part.BOMRef, part.Hashes = part.BOMRef+" "+p.sha256, hashesOf(p.sha256)
	s.add(scriptFile(host), part)
}

func (s *sbom) addPackages(h *host) {
	for _, p := range h.rpms.all {
		s.addPackage(h.Program.Host, systemPackage{purl.TypeRPM, p.Name, p.Version.Epoch, p.Version.Version + "-" + p.Version.Release, p.Arch, p.SHA256})
	}
	for _, p := range h.debs {
		s.addPackage(h.Program.Host, systemPackage{kind: purl.TypeDebian, name: p.Name, version: p.Version, arch: p.Arch, sha256: p.SHA256})
	}
}

// addModules adds those of Ansible's modules that lie in a host's script, and the releases that their files come from.
func (s *sbom) addModules(program *ir.Program, pins lockfile.Pins) {
	for module := range walk.Each[*ir.Module](walk.Plays(program)) {
		code := module.Code
		part := identified(cdx.ComponentTypeLibrary, purl.PackageURL{Type: purl.TypeGeneric, Name: code.Name}, map[string]string{"checksum": "sha256:" + code.Digest})
		part.Hashes, part.Description = hashesOf(code.Digest), "A module for Ansible. The digest covers all that it imports."
		s.add(scriptFile(program.Host), part)
		for _, asked := range slices.Sorted(maps.Keys(pins.Modules)) {
			if pin := pins.Modules[asked]; pin.Name == code.Name && pin.From != "" && (pin.Own || artifacts.Hex(pin.Digest) == code.Digest) {
				for _, release := range pin.Releases() {
					s.add(part.BOMRef, releasePart(release))
				}
			}
		}
	}
}

func releasePart(release lockfile.Release) cdx.Component {
	id := purl.PackageURL{Type: purl.TypeGeneric, Name: release.Name, Version: release.Version}
	if release.Name == "ansible-core" {
		id.Type = purl.TypePyPi
	}
	part := identified(cdx.ComponentTypeLibrary, id, nil)
	part.Description = "The bundle has only those of its files that the modules need."
	return part
}
