// Package regex gives regular expressions the meaning that they have in
// Python's re module, both while compiling and on the node.
//
// No engine at hand reads Python's dialect, and the dialects differ silently:
// in what \Z, \s and {,3} mean, in how groups are numbered, in where an empty
// match may stand. So a pattern is parsed once, here, into a tree in which
// flags and shorthands are resolved, and each engine is given a spelling of
// that tree which leaves it nothing to interpret:
//
//	dotnet.go    regexp2, which matches while compiling
//	ere.go       awk's own engine on the node, where that is equivalent
//	program.go   the backtracking matcher in awk/, for all else
//
// Text is UTF-8. A byte that is no part of a valid sequence is one character,
// as under Python's surrogateescape, and comes out as it went in.
package regex

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/rolec/rolec/internal/base/memo"
)

// Flags are Python's flags for a whole pattern.
type Flags uint8

// The flags. The others can only be set inside a pattern.
const (
	IgnoreCase Flags = 1 << iota
	Multiline
	DotAll
	verbose
	asciiOnly
)

// The limits on one search.
const (
	timeLimit  = 3 * time.Second
	stackLimit = 32 << 20
)

// ErrTooCostly reports a search that was given up.
var ErrTooCostly = errors.New("the regular expression backtracks too much on this text")

// Error is a fault in a pattern or a replacement, in Python's words.
type Error struct {
	Message string
	// Offset counts characters from 0.
	Offset int
}

func (e *Error) Error() string { return fmt.Sprintf("%s at position %d", e.Message, e.Offset) }

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	*tree
	engines [len(framings)]func() (*regexp2.Regexp, error)
}

// framing is where a match may begin and end.
type framing uint8

const (
	anywhere framing = iota
	atStart
	whole
	advancing // anywhere, but not empty at the place where the search begins
)

var framings = [...]string{anywhere: `%s`, atStart: `\A(?:%s)`, whole: `\A(?:%s)\z`, advancing: `(?:%s)(?!\G)`}

type cacheKey struct {
	pattern string
	flags   Flags
}

// cache keeps each pattern, since every host asks for the same few.
var cache memo.Map[cacheKey, *Regexp, error]

// Compile is re.compile. A fault in the pattern is an *Error.
func Compile(pattern string, flags Flags) (*Regexp, error) {
	return cache.Get(cacheKey{pattern, flags}, func() (*Regexp, error) { return compile(pattern, flags) })
}

func compile(pattern string, flags Flags) (*Regexp, error) {
	parsed, err := parse([]string{pattern}, flags)
	if err != nil {
		return nil, err
	}
	re := &Regexp{tree: parsed}
	for i, frame := range framings {
		re.engines[i] = sync.OnceValues(func() (*regexp2.Regexp, error) {
			return newEngine(fmt.Sprintf(frame, dotNet(parsed.root)))
		})
	}
	return re, nil
}

func newEngine(source string) (*regexp2.Regexp, error) {
	engine, err := regexp2.Compile(source, regexp2.OptionMaxBacktrackingStackSize(stackLimit))
	if err != nil {
		return nil, fmt.Errorf("the regular expression is not supported: %w", err)
	}
	engine.MatchTimeout = timeLimit
	return engine, nil
}

// Search is re.search. With no match it returns nil.
func (re *Regexp) Search(text string) (*Match, error) { return re.find(anywhere, decode(text), 0) }

// Match is re.match. With no match it returns nil.
func (re *Regexp) Match(text string) (*Match, error) { return re.find(atStart, decode(text), 0) }

// FullMatch is re.fullmatch. With no match it returns nil.
func (re *Regexp) FullMatch(text string) (*Match, error) { return re.find(whole, decode(text), 0) }

// FindAll is re.finditer, stopped after limit matches unless that is 0.
func (re *Regexp) FindAll(text string, limit int) ([]*Match, error) {
	return re.findAllBy(time.Now().Add(timeLimit), text, limit)
}

// findAllBy gives up at a deadline, since many searches may each keep to their own limit.
func (re *Regexp) findAllBy(deadline time.Time, text string, limit int) ([]*Match, error) {
	var matches []*Match
	in, frame, from := decode(text), anywhere, 0
	for limit == 0 || len(matches) < limit {
		match, err := re.find(frame, in, from)
		if match == nil {
			return matches, err
		}
		if time.Now().After(deadline) {
			return nil, ErrTooCostly
		}
		matches = append(matches, match)
		frame, from = anywhere, match.spans[0].end
		if match.spans[0].start == from {
			frame = advancing
		}
	}
	return matches, nil
}

func (re *Regexp) find(frame framing, in *subject, from int) (*Match, error) {
	engine, err := re.engines[frame]()
	if err != nil {
		return nil, err
	}
	var match *Match
	err = engine.FindRunesMatches(in.chars, from, func(view regexp2.MatchView) bool {
		match = &Match{in, make([]span, len(re.names))}
		for group := range match.spans {
			match.spans[group] = span{-1, -1}
			if start, length, ok := view.GroupRange(group); ok {
				match.spans[group] = span{start, start + length}
			}
		}
		return false
	})
	if err != nil {
		// The engine's own message quotes the text, which may be a secret.
		return nil, ErrTooCostly
	}
	return match, nil
}
