package yaml

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/vault"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Normalize is Tidy for a file that must be UTF-8 throughout.
func Normalize(source *diag.Source) (*diag.Source, *diag.Diagnostic) {
	source, problem := Tidy(source)
	if problem != nil {
		return nil, problem
	} else if offset := InvalidByte(source.Text); offset >= 0 {
		return nil, NotText(source.PosAt(offset), source.Text[offset])
	}
	return source, nil
}

// InvalidByte returns the offset of the first byte that is not UTF-8 text, or -1.
func InvalidByte(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return -1
}

// NotText is the error for such a byte.
func NotText(pos diag.Pos, found byte) *diag.Diagnostic {
	return diag.Errorf(pos, "the file is not UTF-8 text: it has the byte 0x%02x", found).WithHint("save it as UTF-8")
}

// Tidy returns a text file with no byte order mark and with Unix line ends. Lines and
// columns stay where an editor shows them. Bytes that are not UTF-8 stay, as a comment may have any.
func Tidy(source *diag.Source) (*diag.Source, *diag.Diagnostic) {
	text := source.Text
	switch {
	case strings.HasPrefix(text, "\xff\xfe") && len(text)%2 == 0:
		text = fromUTF16(text, binary.LittleEndian)
	case strings.HasPrefix(text, "\xfe\xff") && len(text)%2 == 0:
		text = fromUTF16(text, binary.BigEndian)
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	if text != source.Text {
		source = &diag.Source{Name: source.Name, Text: text, Secret: source.Secret}
	}
	if offset := strings.IndexByte(text, 0); offset >= 0 {
		return nil, NotText(source.PosAt(offset), 0)
	} else if vault.Is(text) {
		return nil, diag.Errorf(source.PosAt(0), "this file is encrypted with ansible-vault, but review needs to read tasks, plays and hosts").
			WithHint("decrypt it, and move its secrets to an encrypted file of variables")
	}
	return source, nil
}

func fromUTF16(text string, order binary.ByteOrder) string {
	data := []byte(text)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
