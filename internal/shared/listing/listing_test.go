package listing

import (
	"encoding/json"
	"strings"
	"testing"
)

// The projects in cmd/rolec/testdata/inventories hold what is listed to Ansible.

// ansible-core 2.20 cannot read any of these either.
func TestScriptsThatAreRefused(t *testing.T) {
	for printed, want := range map[string]string{
		``:                           "is not JSON",
		`g: [canary]`:                "is not JSON, from byte 1 of 11 on",
		`["canary"]`:                 "must be a JSON object",
		`{"_meta": null}`:            "_meta must be",
		`{"_meta": {}}`:              "_meta.hostvars must be",
		`{"": []}`:                   "is empty",
		`{"g": null}`:                `the hosts of the group "g"`,
		`{"g": "canary"}`:            `the hosts of the group "g"`,
		`{"g": [1]}`:                 `the hosts of the group "g"`,
		`{"g": {"hosts": {"a": 1}}}`: `the hosts of the group "g"`,
		`{"g": {"vars": []}}`:        `the vars of the group "g"`,
		`{"g": {"children": null}}`:  `the children of the group "g"`,
		`{"g": ["a"], "_meta": {"hostvars": {"a": null}}}`:  `the entry for "a"`,
		`{"_meta": {"hostvars": {}, "profile": "tagless"}}`: "_meta.profile",
	} {
		_, err := FromScript(func(...string) ([]byte, error) { return []byte(printed), nil })
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s: got %v, want %q", printed, err, want)
		}
	}
}

func varsIn(t *testing.T, text string) (vars Vars) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &vars); err != nil {
		t.Fatal(text, err)
	}
	return vars
}

func TestThePublicListingHasNoSecret(t *testing.T) {
	for _, secret := range []string{
		`"db_password": "canary"`, `"db_password": {"__ansible_unsafe": "canary"}`, `"pin_token": 12345678`,
		`"passwords": {"ann": "canary"}`, `"credentials": {"deep": [{"key": "canary"}]}`,
		`"env": [{"name": "API_TOKEN", "value": "canary"}]`, `"x": ["https://me:canary@host/"]`, `"x": {"https://me:canary@host/": 1}`,
		`"user_data": "set -e\nPASSWORD=canary\n"`, `"x": "{\"deep\": {\"passwords\": [\"canary\"]}}"`,
		`"x": {"__ansible_vault": "canary"}`, `"x": {"__rolec_secret": "canary"}`,
	} {
		vars := varsIn(t, `{"use_password": true, "token_ttl": 86400, "password_file": "/etc/x", `+secret+`}`)
		whole := Listing{Groups: []Group{{Name: "g", Vars: vars}}, Hosts: []Host{{"h", vars}}}.Marked()
		public := string(whole.Public().Canonical())
		if strings.Contains(public, "canary") || strings.Contains(public, "12345678") || !whole.HasSecrets || whole.Equal(whole.Public()) {
			t.Errorf("%s: got %s", secret, public)
		}
		for _, plain := range []string{`"use_password":true`, "86400", "/etc/x"} {
			if !strings.Contains(public, plain) {
				t.Errorf("%s lacks %s", public, plain)
			}
		}
	}
}

func TestWhatDerivesFromASecret(t *testing.T) {
	seen := []Vars{varsIn(t, `{"app": {"role": "web", "password": "canary-word", "dsn": "{{ app.password }}"}, "far": "{{ app.dsn }}"}`)}
	for expression, isSecret := range map[string]bool{
		"app.role": false, "app['role'] | upper": false, "app.get('role', 'none')": false, "tags.Name": false,
		"app": true, "app.password": true, "app['pass' ~ 'word']": true, "app.get('pass' ~ 'word')": true, "app.values() | list": true,
		"far | b64encode": true, "tags.api_token": true, "first": true, "lookup('env', 'X')": true,
	} {
		recipe := Recipe{Compose: map[string]string{"first": "far", "x": expression}, Seen: seen}
		listed := Listing{Hosts: []Host{{"h", varsIn(t, `{"x": "result", "tags": {"Name": "h", "api_token": "canary"}}`)}}}
		whole, err := recipe.Marked(listed, nil)
		if public := string(whole.Public().Canonical()); err != nil || strings.Contains(public, "result") == isSecret {
			t.Errorf("%s: got %s, %v", expression, public, err)
		}
		recipe.Keys = []string{expression}
		if _, err := recipe.Marked(listed, nil); (err != nil) != isSecret {
			t.Errorf("as a key, %s: got %v", expression, err)
		}
	}
	copied := Listing{Hosts: []Host{{"h", varsIn(t, `{"a": "with canary-word", "b": "canary-vault!", "c": "canary-option"}`)}}}
	whole, _ := Recipe{Seen: seen, Options: varsIn(t, `{"token": "canary-option"}`)}.Marked(copied, []string{"canary-vault"})
	if public := string(whole.Public().Canonical()); strings.Contains(public, "canary") {
		t.Error(public)
	}
}

func TestWhatAPluginPrintsIsMasked(t *testing.T) {
	recipe := Recipe{Options: varsIn(t, `{"token": "canary-option"}`)}
	got := recipe.Masked("refused canary-option and canary-vault\nin {'db_password': 'canary-own', 'port': 5432}", []string{"canary-vault"})
	if strings.Contains(got, "canary") || !strings.Contains(got, "5432") {
		t.Error(got)
	}
}
