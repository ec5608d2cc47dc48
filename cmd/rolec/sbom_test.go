package main_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	purl "github.com/package-url/packageurl-go"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rolec/rolec/internal/testkit"
)

// cycloneDXSchema returns the standard's own, which the library carries.
func cycloneDXSchema(t *testing.T) *jsonschema.Schema {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	testkit.Succeed(t, err)
	const base = "http://cyclonedx.org/schema/"
	compiler := jsonschema.NewCompiler()
	for name, file := range map[string]string{"bom-1.6.schema.json": "bom-1.6.schema.json", "spdx.schema.json": "spdx.schema.json", "jsf-0.82.schema.json": "jsf-0.82.schemax.json"} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(testkit.Read(t, filepath.Join(strings.TrimSpace(string(dir)), "schema", file))))
		testkit.Succeed(t, err)
		testkit.Succeed(t, compiler.AddResource(base+name, document))
	}
	schema, err := compiler.Compile(base + "bom-1.6.schema.json")
	testkit.Succeed(t, err)
	return schema
}

func TestBillOfMaterials(t *testing.T) {
	s, image := newSite(t), newImage("1")
	s.publish(image)
	s.logIn()
	s.handle("/tool", reply(payload))
	s.handle("/canary/hidden", reply("hidden"))
	s.deb("debs/a.deb", "tool", runtime.GOARCH, "")
	s.write("secrets/password", "canary")
	s.write("library/greet", "#!/bin/sh\necho '{}'\n")
	s.write("group_vars/all/images.yml", `rolec_images: ["{{ registry }}/team/app:1"]`)
	s.tasks(`get_url: {url: "http://me:canary@{{ registry }}/tool?v=1&token=canary", dest: /opt/tool}`,
		`{get_url: {url: "{{ server }}/canary/hidden", dest: /opt/hidden}, no_log: true}`,
		`copy: {src: secrets/password, dest: /opt/password}`, `greet: {}`, `apt: {name: tool}`)
	s.write("group_vars/all/packages.yml", "rolec_platform: debian-13\nrolec_repositories: []\n")
	s.run("rolec fetch && rolec bundle -o b --packages debs")
	text := s.read("b/sbom.cdx.json")
	s.omits("the list", text, "canary", s.dir, hexOf(s.read("b/hosts/node1/apply.sh")))
	s.run("printf other >secrets/password && rolec bundle -o again --packages debs && cmp b/sbom.cdx.json again/sbom.cdx.json")

	plain, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	testkit.Succeed(t, err)
	testkit.Succeed(t, cycloneDXSchema(t).Validate(plain))

	var document cdx.BOM
	testkit.Succeed(t, json.Unmarshal([]byte(text), &document))
	digests, refs := map[string]string{}, []string{document.Metadata.Component.BOMRef}
	var ids []string
	for _, part := range *document.Components {
		refs = append(refs, part.BOMRef)
		if part.PackageURL != "" {
			id, err := purl.FromString(part.PackageURL)
			testkit.Succeed(t, err)
			ids = append(ids, strings.Join([]string{id.Type, id.Namespace, id.Name, id.Version, id.Qualifiers.Map()["download_url"]}, " "))
		}
		if part.Evidence != nil {
			digests[(*part.Evidence.Occurrences)[0].Location] = (*part.Hashes)[0].Value
		} else if part.Hashes != nil {
			digests[part.Name] = (*part.Hashes)[0].Value
		}
	}
	s.mentions("the package URLs", strings.Join(ids, "\n"), "generic  tool  "+s.url+"/tool?v=1", "deb debian tool 1:2.0",
		"oci  app "+digest(image.manifests[runtime.GOARCH]), "generic  ansible.legacy.greet")
	for line := range strings.Lines(s.read("b/SHA256SUMS")) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if digests[name] != sum && !slices.Contains([]string{"FORMAT", "sbom.cdx.json", "hosts/node1/apply.sh"}, name) {
			t.Errorf("the list gives %s the digest %q, want %s", name, digests[name], sum)
		}
	}
	for _, user := range *document.Dependencies {
		for _, ref := range append(*user.Dependencies, user.Ref) {
			if !slices.Contains(refs, ref) {
				t.Errorf("a dependency names %s, which is no component", ref)
			}
		}
	}
}
