// Package keyvalue reads Ansible's one-line arguments: `src=a dest="b c"`, and
// free-form text with options among it, as in `make all chdir=/src`.
package keyvalue

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Parse splits a string node into its options, whose values are all strings,
// and the rest of its words, or nil if there are none. A key=value word is an
// option if isOption is nil or accepts the key; a repeated key keeps its last value.
func Parse(n *yaml.Node, isOption func(string) bool) (pairs []yaml.Pair, rest *yaml.Node, err error) {
	source, _ := n.Text()
	words, err := split(n, source)
	if err != nil {
		return nil, nil, err
	}
	var free []excerpt
	places := map[string]int{}
	for _, word := range words {
		decoded, unknown := word.unescape()
		equals := decoded.separator()
		switch {
		case !slices.Contains(decoded.text, '='):
			free = append(free, word)
		case equals >= 0 && isOption != nil && !isOption(string(decoded.text[:equals])):
			free = append(free, word)
		case unknown >= 0:
			return nil, nil, diag.Errorf(n.PosAt(unknown), "this escape names no character that rolec knows").WithHint("write the character itself")
		case equals < 0:
			free = append(free, decoded.withoutEscapedEquals())
		default:
			pair := yaml.Pair{
				Key:   decoded.slice(0, equals).trim().node(n),
				Value: decoded.slice(equals+1, len(decoded.text)).trim().unquote().node(n),
			}
			if place, seen := places[pair.Name()]; seen {
				pairs[place] = pair
			} else {
				places[pair.Name()], pairs = len(pairs), append(pairs, pair)
			}
		}
	}
	if free != nil {
		rest = join(free).node(n)
	}
	return pairs, rest, nil
}

// join puts a space between words, except after one that ends its line.
func join(words []excerpt) excerpt {
	var joined excerpt
	for _, word := range words {
		if last := len(joined.text) - 1; last >= 0 && joined.text[last] != '\n' {
			joined.add(" ", joined.end)
		}
		joined.extend(word)
	}
	return joined
}

var delimiters = [...]struct{ open, close string }{{"{{", "}}"}, {"{%", "%}"}, {"{#", "#}"}}

// nesting follows the quotes and Jinja tags in which a space ends no word.
// Neither hides the other: Ansible counts a {{ in quotes, and a quote in {{ }}.
type nesting struct {
	quote   byte
	quoteAt int
	tags    [len(delimiters)]struct{ depth, at int }
}

func (s *nesting) read(piece string, offset int) {
	for i := range len(piece) {
		switch c := piece[i]; {
		case c != '"' && c != '\'', i > 0 && piece[i-1] == '\\':
		case s.quote == 0:
			s.quote, s.quoteAt = c, offset+i
		case s.quote == c:
			s.quote = 0
		}
	}
	for i, delimiter := range delimiters {
		tag := &s.tags[i]
		if tag.depth == 0 {
			tag.at = offset + strings.Index(piece, delimiter.open)
		}
		tag.depth = max(0, tag.depth+strings.Count(piece, delimiter.open)-strings.Count(piece, delimiter.close))
	}
}

// open returns what has yet to be closed, if anything, and where it starts.
func (s *nesting) open() (what string, offset int) {
	if s.quote != 0 {
		return "quote", s.quoteAt
	}
	for i, tag := range s.tags {
		if tag.depth > 0 {
			return delimiters[i].open, tag.at
		}
	}
	return "", 0
}

// split returns the words of source. Each keeps the spacing that follows it,
// beyond the one space that join puts back. A lone backslash joins two lines.
func split(n *yaml.Node, source string) ([]excerpt, error) {
	var words []excerpt
	appendToLast := func(text string, offset int) {
		if words == nil {
			words = []excerpt{{}}
		}
		words[len(words)-1].add(text, offset)
	}
	var state nesting
	offset := 0
	for line := range strings.SplitSeq(source, "\n") {
		continued := false
		for i, piece := range strings.Split(line, " ") {
			switch inside, _ := state.open(); {
			case piece == "" && i > 0:
				appendToLast(" ", offset-1)
			case piece == `\` && state.quote == 0:
				continued = true
			case inside != "":
				if i > 0 {
					appendToLast(" ", offset-1)
				}
				appendToLast(piece, offset)
			case piece != "":
				words = append(words, excerpt{})
				appendToLast(piece, offset)
			}
			state.read(piece, offset)
			offset += len(piece) + 1
		}
		if offset <= len(source) && !continued {
			appendToLast("\n", offset-1)
		}
	}
	if what, at := state.open(); what != "" {
		return nil, diag.Errorf(n.PosAt(at), "this %s is never closed, so the arguments cannot be split", what).
			WithHint("close it, or write the arguments as a mapping (a command goes under cmd)")
	}
	return words, nil
}
