package playbook

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/roles"
)

const schemaFile = "../../../docs/rolec.schema.json"

func TestSchemaHasTheParsersKeys(t *testing.T) {
	type object struct {
		Properties  map[string]json.RawMessage
		Required    []string
		Definitions map[string]object
	}
	var schema object
	text, err := os.ReadFile(schemaFile)
	testkit.Succeed(t, err)
	testkit.Succeed(t, json.Unmarshal(text, &schema))
	expect := func(name string, got object, required, optional []string) {
		inAnyOrder := cmpopts.SortSlices(func(a, b string) bool { return a < b })
		if diff := cmp.Diff(slices.Concat(required, optional), slices.Collect(maps.Keys(got.Properties)), inAnyOrder); diff != "" {
			t.Errorf("the keys of %s (-parser +schema):\n%s", name, diff)
		}
		if diff := cmp.Diff(required, got.Required, inAnyOrder); diff != "" {
			t.Errorf("the required keys of %s (-parser +schema):\n%s", name, diff)
		}
	}
	expect("the file", schema, nil, rolecKeys)
	expect("a warning", schema.Definitions["warning"], warningKeys, optionalWarningKeys)
	expect("a release", schema.Definitions["release"], releaseKeys, optionalReleaseKeys)
	expect("at_most", schema.Definitions["at_most"], releaseLimitKeys, nil)
	expect("a kubeconfig", schema.Definitions["kubeconfig"], kubeconfigKeys, nil)
	expect("a download", schema.Definitions["download"], downloadKeys, optionalDownloadKeys)
	expect("containerd", schema.Definitions["containerd"], containerdKeys, optionalContainerdKeys)
	expect("a place of certificates", schema.Definitions["certificate_place"], certificatePlaceKeys, optionalCertificatePlaceKeys)
	expect("an image", schema.Definitions["image"], needKeys, optionalImageKeys)
	expect("a package", schema.Definitions["package"], needKeys, optionalPackageKeys)
	for _, shape := range secretShapes {
		kind := string(shape.kind)
		expect(kind, schema.Definitions[kind], append([]string{kind}, shape.required...), append([]string{"when", "rotation"}, shape.optional...))
	}
	expect("a rotation", schema.Definitions["rotation"], nil, rotationKeys(ir.SecretToken))
	expect("a rotation in steps", schema.Definitions["rotation_in_steps"], nil, rotationKeys(ir.SecretCA))
}

func TestSchemaFitsTheBuiltinRoles(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	testkit.Succeed(t, err)
	validate := func(text []byte) error {
		var document any
		testkit.Succeed(t, yaml.Unmarshal(text, &document))
		return schema.Validate(document)
	}
	files, err := fs.Glob(roles.FS, "*/meta/rolec.yml")
	if testkit.Succeed(t, err); len(files) == 0 {
		t.Fatal("no role has a meta/rolec.yml")
	}
	for _, file := range files {
		text, err := roles.FS.ReadFile(file)
		testkit.Succeed(t, err)
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
	for _, wrong := range []string{`{secret: []}`, `{secrets: [{token: a, format: hexx}]}`, `{secrets: [{ca: ca, token: a}]}`, `{secrets: [{certificate: a}]}`} {
		if validate([]byte(wrong)) == nil {
			t.Errorf("the schema allows %s", wrong)
		}
	}
}
