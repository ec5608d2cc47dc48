package filter

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var base64Filters = table{
	"b64encode": base64Filter(ir.OpBase64Encode, base64Encode),
	"b64decode": base64Filter(ir.OpBase64Decode, base64Decode),
}

// charsets are by Python's names, in lower case and without - and _.
var charsets = map[string]encoding.Encoding{
	"utf8":     encoding.Nop,
	"utf16le":  unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"utf16be":  unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"utf16":    unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"latin1":   charmap.ISO8859_1,
	"iso88591": charmap.ISO8859_1,
}

func base64Filter(onNode ir.Op, convert func(text string, charset encoding.Encoding, urlSafe bool) (string, error)) jinja.Function {
	run := func(c *jinja.Call) (value.Value, error) {
		charset, ok := charsets[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(c.String("encoding")))]
		if !ok {
			return nil, value.Refuse("the encoding %q is not supported", c.String("encoding")).WithHint("use utf-8, utf-16-le, utf-16-be or latin-1")
		}
		subject, err := value.Text(c.Operand)
		if err != nil {
			return nil, err
		} else if text, known := ir.Known(subject); known {
			converted, err := convert(text, charset, c.Bool("urlsafe"))
			return value.String(converted), err
		} else if charset != encoding.Nop || c.Bool("urlsafe") {
			return nil, value.NotKnown(c.Operand, "the input of "+c.Name+" with options")
		}
		return c.Result(onNode.Of(subject)), nil
	}
	return jinja.Function{Params: params{optional("encoding", value.String("utf-8")), optional("urlsafe", no)}, Accepts: jinja.RunTime, Run: run}
}

func base64Encode(text string, charset encoding.Encoding, urlSafe bool) (string, error) {
	bytes, err := charset.NewEncoder().String(text)
	if err != nil {
		return "", value.Raise("the text has characters that the encoding lacks")
	} else if urlSafe {
		return base64.URLEncoding.EncodeToString([]byte(bytes)), nil
	}
	return base64.StdEncoding.EncodeToString([]byte(bytes)), nil
}

// onlyBase64 drops the characters that Python skips.
func onlyBase64(r rune) rune {
	if strings.ContainsRune(alphanumerics+"+/=", r) {
		return r
	}
	return -1
}

func base64Decode(text string, charset encoding.Encoding, urlSafe bool) (string, error) {
	if urlSafe {
		text = strings.NewReplacer("-", "+", "_", "/").Replace(text)
	}
	text = strings.Map(onlyBase64, text)
	data := strings.TrimRight(text, "=")
	if strings.Contains(data, "=") {
		return "", value.Refuse("the base64 text goes on after its padding, which versions of Python read differently").WithHint("decode each part by itself")
	}
	bytes, err := base64.RawStdEncoding.DecodeString(data)
	if err != nil || len(text) < (len(data)+3)/4*4 {
		return "", value.Raise("the text is not base64: its length is wrong")
	}
	return charset.NewDecoder().String(string(bytes))
}
