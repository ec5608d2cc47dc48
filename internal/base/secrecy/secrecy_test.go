package secrecy

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for _, name := range strings.Fields(`password db_password PGPASSWORD mysql_root_pass ansible_ssh_pass ansible_become_password
		url_password proxy_password ssh_key_passphrase api_token X-Auth-Token Authorization Cookie apiKey APIKey X-Api-Key
		aws_secret_access_key secret_key_base client_secret password_hash db_password_prod token2 wifi_psk consul_encrypt_key
		plugin_auth_string`) {
		if !IsCredential(name) {
			t.Errorf("%s is no credential", name)
		}
	}
	for _, name := range strings.Fields(`token_ttl password_file secretName tlsPrivateKeyFile ansible_ssh_private_key_file key ssh_key
		public_key aws_access_key_id update_password proxy_pass PasswordAuthentication password_expire_max passive bypass
		pass_through tokenizer keyboard db_passwords`) {
		if IsCredential(name) {
			t.Errorf("%s is a credential", name)
		}
	}
	if !IsCredentials("db_passwords") || !IsCredentials("api_keys") || IsCredentials("ssh_keys") || IsCredentials("token_files") {
		t.Error("the plurals are wrong")
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]bool{
		"hunter2": true, "123456": true, "/k9Xw2/Qa+b=": true, "$6$salt$hash": true,
		"": false, "60": false, "no": false, "!": false, "/etc/app/token": false, "~/.ssh/id_rsa": false, "server.key": false,
	} {
		if CouldBeCredential(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

// In each text, the secrets stand between « and ».
func TestFind(t *testing.T) {
	for _, marked := range []string{
		"a https://me:«p@ss»@host/x and redis://:«word»@host", "https://me:«a/b»@host/x", "https://«ghp_0123456789abcdefghij»@host/x",
		"https://host/?v=1&token=«abc»&X-Amz-Signature=«0123abcd»#x", "https://" + Gap + ":«word»@" + Gap,
		"https://host:8080/@scope/x", "https://a:2379,https://b:2379,me@host", "ssh://git@host:22/x", "https://host/?key=id&token_ttl=5",
		"http://user:password@proxy/", "https://%s:%s@host", "https://me:$PASSWORD@host", "https://me:{{ word }}@host",
		"x\n«-----BEGIN OPENSSH PRIVATE KEY-----\nabcd\n-----END OPENSSH PRIVATE KEY-----»\n-----BEGIN CERTIFICATE-----\nabcd",
		`{"key": "«-----BEGIN PRIVATE KEY-----\nabcd\n-----END PRIVATE KEY-----»\n"}`,
		"«-----BEGIN RSA PRIVATE KEY-----\n0123456789abcdef0123»\ncut off", "grep -q -- '-----BEGIN PRIVATE KEY-----' file",
		"client-key-data: «LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlF»\nca-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMvakND",
		"PrivateKey = «" + strings.Repeat("a", 43) + "=»",
		`curl -H "Authorization: Bearer «abc.def»" -H 'X-Api-Key: «word»' -H 'Accept: text/plain'`, `-H "Authorization: Bearer $TOKEN"`,
		"--authorization-mode=Node,RBAC",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got := Replace(text, func(_, secret string) string { return "«" + secret + "»" }); got != marked {
			t.Errorf("got  %s\nwant %s", got, marked)
		}
	}
}

func TestOnlyARealKeyHasAPublicFingerprint(t *testing.T) {
	long := strings.Repeat("a", minKeySize)
	if none := Key(nil); none.SpanFingerprint(PrivateKey, long) == "" || none.SpanFingerprint(PrivateKey, "short")+none.SpanFingerprint(URLCredential, long) != "" {
		t.Error("the nil key is wrong")
	}
	if key := NewKey(); key.Fingerprint("a") == key.Fingerprint("b") || key.Fingerprint("a") == NewKey().Fingerprint("a") {
		t.Error("a fingerprint does not follow both the text and the key")
	}
}

// No line may show the word SECRET, and each with the word shown must show it.
func TestSourceLine(t *testing.T) {
	const source = `db_password: SECRET with SECRET
shown_password: "{{ vault_password }}"
other_token: "{{ x | default('SECRET') }}"
users: [{name: shown, password: SECRET}, {"token":"SECRET SECRET"}]
host shown=1 ansible_password='SECRET SECRET' api_key=SECRET
api_secret: |
  SECRET: SECRET
next_password:
  SECRET
passwords:
  alice: SECRET
  bob: SECRET
token_ttl: shown
env:
- name: DB_PASSWORD
  value: SECRET
- name: OTHER
  value: shown
key: |
  -----BEGIN PRIVATE KEY-----
  SECRET
  -----END PRIVATE KEY-----
tasks:
  - command: shown
  - name: a
    copy:
      content: |
        SECRET

        - SECRET
    no_log: true
  - command: shown https://me:SECRET@host/?token=SECRET
    no_log: false
  - diff: false
    block:
    - copy: content=SECRET
  - {command: SECRET, no_log: "{{ quiet }}"}
  - command: shown
`
	for i, line := range strings.Split(source, "\n") {
		got, _ := SourceLine(source, i+1)
		if strings.Contains(got, "SECRET") || strings.Contains(line, "shown") && (!strings.Contains(got, "shown") || len(got) != len(line)) {
			t.Errorf("%q shows as %q", line, got)
		}
	}
}
