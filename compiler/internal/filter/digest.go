package filter

import (
	"crypto"
	_ "crypto/md5" // each of these registers its digests with package crypto
	"crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/GehirnInc/crypt"
	"github.com/GehirnInc/crypt/md5_crypt"
	"github.com/GehirnInc/crypt/sha256_crypt"
	"github.com/GehirnInc/crypt/sha512_crypt"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var digestFilters = aliased(table{
	"hash":    {Params: params{optional("hashtype", value.String("sha1"))}, Accepts: jinja.RunTime, Run: namedDigest},
	"md5":     {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return digest(c, crypto.MD5) }},
	"sha1":    {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return digest(c, crypto.SHA1) }},
	"to_uuid": {Params: params{optional("namespace", value.String(ansibleNamespace))}, Accepts: jinja.RunTime, Run: toUUID},
	"password_hash": {
		Params: params{
			optional("hashtype", value.String("sha512")), optional("salt", none), optional("salt_size", none), optional("rounds", none), optional("ident", none),
		},
		Run: onString(passwordHash),
	},
}, map[string]string{"checksum": "sha1"})

var digests = map[string]crypto.Hash{
	"md5": crypto.MD5, "sha1": crypto.SHA1, "sha224": crypto.SHA224, "sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512,
	"sha512_224": crypto.SHA512_224, "sha512_256": crypto.SHA512_256,
	"sha3_224": crypto.SHA3_224, "sha3_256": crypto.SHA3_256, "sha3_384": crypto.SHA3_384, "sha3_512": crypto.SHA3_512,
}

// digestPrograms names the digests for which a node has a program, such as md5sum.
var digestPrograms = map[crypto.Hash]ir.Text{
	crypto.MD5: "md5", crypto.SHA1: "sha1", crypto.SHA224: "sha224", crypto.SHA256: "sha256", crypto.SHA384: "sha384", crypto.SHA512: "sha512",
}

func digest(c *jinja.Call, kind crypto.Hash) (value.Value, error) {
	text, err := value.Text(c.Operand)
	if known, ok := ir.Known(text); ok || err != nil {
		h := kind.New()
		h.Write([]byte(known))
		return value.String(hex.EncodeToString(h.Sum(nil))), err
	} else if digestPrograms[kind] == "" {
		return nil, value.NotKnown(c.Operand, "the input of this kind of hash")
	}
	return c.Result(ir.OpDigest.Of(digestPrograms[kind], text)), nil
}

func namedDigest(c *jinja.Call) (value.Value, error) {
	kind, ok := digests[strings.ToLower(c.String("hashtype"))]
	if !ok {
		return nil, value.Refuse("the hash %q is not supported", c.String("hashtype")).WithHint("use md5, sha1, sha256, sha512 or another of SHA-2 and SHA-3")
	}
	return digest(c, kind)
}

// ansibleNamespace is the default that the manual of to_uuid gives.
const ansibleNamespace = "361E6D51-FAEC-444A-9079-341386DA8E2E"

// toUUID makes a UUID of version 5, as RFC 9562 defines it.
func toUUID(c *jinja.Call) (value.Value, error) {
	namespace, err := hex.DecodeString(strings.NewReplacer("urn:", "", "uuid:", "", "{", "", "}", "", "-", "").Replace(c.String("namespace")))
	if err != nil || len(namespace) != 16 {
		return nil, value.Raise("the namespace %q is not a UUID", c.String("namespace"))
	}
	name, err := value.Text(c.Operand)
	text, known := ir.Known(name)
	if err != nil {
		return nil, err
	} else if !known {
		return c.Result(ir.OpUUID.Of(ir.Text(hex.EncodeToString(namespace)), name)), nil
	}
	id := sha1.Sum(append(namespace, text...))
	id[6], id[8] = id[6]&0x0f|0x50, id[8]&0x3f|0x80
	return value.String(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])), nil
}

// passwordScheme is a format of crypt(3), with the defaults of passlib.
type passwordScheme struct {
	prefix           string
	rounds, saltSize int
	crypter          func() crypt.Crypter
}

var passwordSchemes = map[string]passwordScheme{
	"md5":    {"$1$", 0, 8, md5_crypt.New},
	"sha256": {"$5$", 535000, 16, sha256_crypt.New},
	"sha512": {"$6$", 656000, 16, sha512_crypt.New},
}

const (
	fewestRounds = 1000
	// impliedRounds is what a hash that names no rounds has.
	impliedRounds = 5000
	// maxRounds and maxPassword keep one hash within some seconds.
	maxRounds   = 5_000_000
	maxPassword = 256
)

func passwordHash(c *jinja.Call, password string) (value.Value, error) {
	kind := c.String("hashtype")
	isBcrypt := kind == Bcrypt || kind == "blowfish"
	scheme, ok := passwordSchemes[strings.TrimSuffix(kind, "_crypt")]
	if !ok && !isBcrypt {
		return nil, value.Refuse("this kind of password hash is not supported").WithHint("use sha512 or bcrypt, or make the hash beforehand and put it in a variable")
	} else if !c.Bool("salt") {
		return nil, value.Refuse("password_hash with no salt would give other output on every build").
			WithHint("give one that stays the same: password_hash('sha512', 65534 | random(seed=inventory_hostname) | string)")
	}
	salt, err := value.KnownText(c.Arg("salt"), "the salt")
	if err != nil {
		return nil, err
	} else if strings.Contains(password, "\x00") {
		return nil, value.Raise("a password cannot hold a NUL")
	} else if isBcrypt {
		return bcryptHash(c, password, salt)
	}
	rounds := scheme.rounds
	if c.Bool("rounds") {
		rounds = c.Int("rounds")
	}
	switch {
	case len(salt) > scheme.saltSize || strings.Trim(salt, alphanumerics+"./") != "":
		return nil, value.Raise("the salt must be at most %d letters, digits, dots and slashes", scheme.saltSize)
	case rounds != scheme.rounds && (scheme.rounds == 0 || rounds < fewestRounds):
		return nil, value.Raise("rounds must be at least %d, and md5 has none", fewestRounds)
	case rounds > maxRounds || len(password) > maxPassword:
		return nil, value.Refuse("more than %d rounds or %d bytes of password are not supported", maxRounds, maxPassword)
	case rounds != 0 && rounds != impliedRounds:
		salt = fmt.Sprintf("rounds=%d$%s", rounds, salt)
	}
	if err := c.Spend(0, rounds); err != nil {
		return nil, err
	}
	hash, err := scheme.crypter().Generate([]byte(password), []byte(scheme.prefix+salt))
	return value.String(hash), err
}
