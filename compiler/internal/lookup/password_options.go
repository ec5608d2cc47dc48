package lookup

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/keyvalue"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

var passwordOptions = []string{"chars", "encrypt", "ident", "length", "seed"}

const (
	defaultPasswordLength, maxPasswordLength = 20, 1 << 16

	lowercase, uppercase, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	punctuation, whitespace      = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " \t\n\r\v\f"
)

// alphabets are those of Python's module string.
var alphabets = map[string]string{
	"ascii_letters": lowercase + uppercase, "ascii_lowercase": lowercase, "ascii_uppercase": uppercase,
	"digits": digits, "hexdigits": digits + "abcdefABCDEF", "octdigits": "01234567",
	"punctuation": punctuation, "whitespace": whitespace, "printable": digits + lowercase + uppercase + punctuation + whitespace,
}

// passwordRequest is one term of the password lookup, with its options.
type passwordRequest struct {
	path string
	ir.PasswordSpec
	// scheme and ident are as they were given.
	scheme, ident string
	seeded        bool
}

func (r request) passwordRequest(term string) (passwordRequest, error) {
	path, options, err := splitPasswordTerm(term)
	if err != nil {
		return passwordRequest{}, err
	} else if options == nil {
		options = r.options
	} else if r.options.Len() > 0 {
		r.Warn(diag.Warnf("ignored-option", r.pos, "Ansible ignores this lookup's keyword options, since its path has options too").
			WithHint("write them all in one of the two ways"))
	}
	r.options = options
	var problems []error
	text := func(name string) string {
		if v := r.option(name); v != nil && v != (value.None{}) {
			given, err := value.KnownText(v, "the option "+name)
			problems = append(problems, err)
			return given
		}
		return ""
	}
	wanted := passwordRequest{path: path, scheme: text("encrypt"), ident: text("ident")}
	seed, length := text("seed"), cmp.Or(text("length"), strconv.Itoa(defaultPasswordLength))
	wanted.Alphabet, err = alphabetOf(r.option("chars"))
	if err := errors.Join(append(problems, err)...); err != nil {
		return wanted, err
	}
	wanted.Length, err = strconv.Atoi(length)
	if err != nil || wanted.Length < 1 || wanted.Length > maxPasswordLength {
		return wanted, value.Refuse("a password's length cannot be %q", length).WithHint("write a whole number from 1 to %d", maxPasswordLength)
	}
	if err := wanted.chooseSalt(); err != nil {
		return wanted, err
	}
	wanted.seeded = seed != ""
	if wanted.seeded {
		wanted.Preset, err = filter.SeededText(seed, wanted.Alphabet, wanted.Length)
	}
	return wanted, err
}

func (p *passwordRequest) chooseSalt() error {
	if p.scheme == "" {
		return nil
	}
	p.SaltLength, p.Ident = filter.SaltLengths[p.scheme], p.ident
	if p.SaltLength == 0 {
		return value.Refuse("rolec cannot hash a password with %q", p.scheme).
			WithHint("%s", wording.Hint(p.scheme, schemeNames(), "it has: "+strings.Join(schemeNames(), ", ")))
	} else if p.scheme != filter.Bcrypt {
		return nil
	}
	p.Ident = cmp.Or(p.ident, filter.BcryptIdents[0])
	if !slices.Contains(filter.BcryptIdents, p.Ident) {
		return value.Raise("bcrypt has no ident %q", p.ident).WithHint("write one of: %s", strings.Join(filter.BcryptIdents, ", "))
	}
	return nil
}

// splitPasswordTerm reads "PATH [OPTION=VALUE...]", in which the path may have spaces.
func splitPasswordTerm(term string) (string, *value.Dict, error) {
	path, rest, _ := strings.Cut(term, " ")
	if path == "" {
		return "", nil, value.Raise("the password lookup needs the path of a file").WithHint("write one such as secrets/NAME")
	} else if rest == "" {
		return path, nil, nil
	}
	pairs, words, err := keyvalue.Parse(yaml.FromValue(value.String(rest), diag.Pos{}), nil)
	if err != nil {
		return "", nil, err
	}
	if words != nil {
		path += " " + words.Raw
		if !strings.HasPrefix(term, path) {
			return "", nil, value.Raise("the password lookup has a word that is neither in its path nor an option").WithHint("write the path, and then OPTION=VALUE")
		}
	}
	if len(pairs) == 0 {
		return path, nil, nil
	}
	options := value.NewDict()
	for _, pair := range pairs {
		if !slices.Contains(passwordOptions, pair.Name()) {
			return "", nil, value.Raise("the lookup password has no option %q", pair.Name()).WithHint("%s", wording.Hint(pair.Name(), passwordOptions, "remove it"))
		}
		given := pair.Value.Value
		if text, _ := pair.Value.Text(); pair.Name() == "chars" {
			// Only in this form does a doubled comma stand for a comma, which then comes first.
			names := strings.Split(text, ",")
			if strings.Contains(text, ",,") {
				names = slices.Insert(names, 0, ",")
			}
			given = value.Strings(names)
		}
		options.With(pair.Name(), given)
	}
	return path, options, nil
}

// alphabetOf reads chars: names of alphabets and plain characters, in a list or between commas.
func alphabetOf(chars value.Value) (string, error) {
	names := []string{"ascii_letters", "digits", ".,:-_"}
	if list, isList := chars.(*value.List); isList {
		var err error
		names, err = knownTexts(list.Items())
		if err != nil {
			return "", err
		}
	} else if chars != nil && chars != (value.None{}) {
		text, err := value.KnownText(chars, "the option chars")
		if err != nil {
			return "", err
		}
		names = lists.Map(strings.Split(text, ","), strings.TrimSpace)
	}
	alphabet := ""
	for _, name := range names {
		alphabet += cmp.Or(alphabets[name], name)
	}
	// Ansible draws no quotes, even from punctuation.
	alphabet = strings.NewReplacer(`"`, "", "'", "").Replace(alphabet)
	if alphabet == "" {
		return "", value.Raise("chars leaves no character for a password").WithHint("name some, such as ascii_letters")
	}
	return alphabet, nil
}
