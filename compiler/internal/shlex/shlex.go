// Package shlex splits text into words as Python's shlex.split does: by a
// shell's rules of quoting, with no expansion of any kind.
package shlex

import (
	"errors"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
)

// Word is a word with its quoting removed, and the bytes of the text that spell it.
type Word struct {
	Text       string
	Start, End int
}

const blanks = " \t\r\n"

// Split returns the words of text. A # is an ordinary character.
func Split(text string) ([]string, error) {
	words, err := scan(text, blanks)
	if err != nil {
		return nil, err
	}
	return lists.Map(words, func(word Word) string { return word.Text }), nil
}

// Words is Split with positions, for text in which an unquoted # starts a
// comment, even inside a word. After an error, the last word is the faulty one.
func Words(text string) ([]Word, error) { return scan(text, blanks+"#") }

func scan(text, separators string) ([]Word, error) {
	var words []Word
	for at := 0; at < len(text); {
		switch {
		case strings.IndexByte(separators, text[at]) < 0:
			word, err := scanWord(text, at, separators)
			words, at = append(words, word), word.End
			if err != nil {
				return words, err
			}
		case text[at] == '#':
			comment, _, _ := strings.Cut(text[at:], "\n")
			at += len(comment)
		default:
			at++
		}
	}
	return words, nil
}

func scanWord(text string, start int, separators string) (Word, error) {
	var out strings.Builder
	var quote byte
	at := start
	for ; at < len(text) && (quote != 0 || strings.IndexByte(separators, text[at]) < 0); at++ {
		switch c := text[at]; {
		case c == '\\' && quote != '\'':
			at++
			if at == len(text) {
				return Word{Start: start, End: at}, errors.New("nothing follows the last backslash")
			}
			if quote == '"' && text[at] != '"' && text[at] != '\\' {
				out.WriteByte(c)
			}
			out.WriteByte(text[at])
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			out.WriteByte(c)
		}
	}
	word := Word{out.String(), start, at}
	if quote != 0 {
		return word, errors.New("a quote is never closed")
	}
	return word, nil
}
