package secrets

import (
	"strings"
	"testing"
)

func TestAuthorityKeysAreToldByName(t *testing.T) {
	for want, names := range map[bool]string{
		true: `secrets/etcd/ca.key secrets/front-proxy-ca.key files/ca-key.pem private/cakey.pem rootCA.key intermediateca.key ca/private.key
			vault_ca_key ca_private_key etcd_ca_key_pem CA_KEY kubeCaKey files/ca.key.vault`,
		false: `secrets/etcd/ca.crt secrets/etcd/example.ca.key secrets/replica.key america_key ca_key_passphrase ca_key_size
			secrets/ca/web.key group_vars/all/ca-key.yml local_key`,
	} {
		for name := range strings.FieldsSeq(names) {
			if IsAuthorityKey(name) != want {
				t.Errorf("IsAuthorityKey(%q) is not %t", name, want)
			}
		}
	}
}
