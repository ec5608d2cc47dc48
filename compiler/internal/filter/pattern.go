package filter

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/regex"
)

// search is a pattern and the text that it is applied to.
type search struct {
	pattern ir.Pattern
	subject ir.Expr
	// compiled has stand-ins for the holes of the pattern, if it has any.
	compiled *regex.Regexp
	// text is the subject, if known is set. That means that the pattern is known too.
	text  string
	known bool
}

// newSearch reads the operand, a pattern, and the arguments ignorecase and multiline.
func newSearch(c *jinja.Call, pattern value.Value, ignoreCase, multiline bool) (search, error) {
	source, ok := value.StringExpr(pattern)
	if !ok {
		return search{}, value.Raise("a regular expression must be a string, not %s", pattern.TypeName())
	}
	s := search{pattern: ir.Pattern{Source: withPlainParts(source), IgnoreCase: ignoreCase, Multiline: multiline}}
	parts, holes, ok := s.pattern.Split()
	if !ok {
		return search{}, value.NotKnown(pattern, "a regular expression").WithHint("pass its run-time part through regex_escape")
	}
	var flags regex.Flags
	if ignoreCase {
		flags |= regex.IgnoreCase
	}
	if multiline {
		flags |= regex.Multiline
	}
	var err error
	s.compiled, err = regex.Compile(strings.Join(parts, "(?:x)"), flags)
	if err != nil {
		return search{}, regexError(err)
	}
	s.subject, err = value.Text(c.Operand)
	if err != nil {
		return search{}, err
	}
	s.text, s.known = ir.Known(s.subject)
	s.known = s.known && len(holes) == 0
	return s, nil
}

// changesPlainText matches the flags under which a dot or a space has another meaning.
var changesPlainText = regexp.MustCompile(`\(\?[a-zA-Z]*[sx]`)

// withPlainParts takes the run-time parts of a pattern that are not escaped for plain text, such as a
// name or an address. A part that is made with a special character stays as it is, and is refused.
func withPlainParts(source ir.Expr) ir.Expr {
	pieces := slices.Clone(ir.Pieces(source))
	for i, piece := range pieces {
		if text, known := ir.Known(piece); changesPlainText.MatchString(text) {
			return source
		} else if !known && ir.AllParts(piece, addsNoSign) {
			pieces[i] = ir.OpPlainPattern.Of(piece)
		}
	}
	return ir.Concat(pieces...)
}

func addsNoSign(e ir.Expr) bool {
	apply, _ := e.(*ir.Apply)
	text, _ := ir.Known(e)
	return !strings.ContainsAny(text, ir.PatternSigns) && (apply == nil || apply.Op != ir.OpRegexEscape)
}

// regexError tells the faults that Python finds too from the limits of rolec.
func regexError(err error) error {
	if _, ok := errors.AsType[*regex.Error](err); ok {
		return value.Raise("in the regular expression: %v", err)
	}
	return err
}

// findAll returns the matches in a known text: all, or up to a limit that is not 0.
func (s search) findAll(limit int) ([]*regex.Match, error) {
	most := value.MaxItems / (s.compiled.Groups() + 2)
	matches, err := s.compiled.FindAll(s.text, min(cmp.Or(limit, math.MaxInt), most+1))
	if len(matches) > most {
		return nil, value.Refuse("the regular expression matches more than %d times", most).WithHint("use replace or split")
	}
	return matches, err
}

// onNode returns the list of ir.Search.
func (s search) onNode(all bool) ir.Expr {
	return &ir.Search{Pattern: s.pattern, Subject: s.subject, All: all}
}

func nonEmpty(list ir.Expr) ir.Expr { return value.IntLess(ir.Number(0), ir.OpCount.Of(list)) }

var leadingFlags = regexp.MustCompile(`^(?:\(\?[aiLmsux]+\))*`)

// anchored returns the search that matches only from the start, and up to end.
func (s search) anchored(end string) search {
	parts, holes, _ := s.pattern.Split()
	flags := leadingFlags.FindString(parts[0])
	end = ")" + end
	if strings.Contains(flags, "x") {
		end = "\n" + end // a comment may run to the end of the pattern
	}
	source := []ir.Expr{ir.Text(flags + `\A(?:` + parts[0][len(flags):])}
	for i, hole := range holes {
		source = append(source, hole, ir.Text(parts[i+1]))
	}
	s.pattern.Source = ir.Concat(append(source, ir.Text(end))...)
	return s
}

var groupReference = regexp.MustCompile(`^\\(?:(\d+)|g<(\S+)>)`)

// group returns the number of the group that an argument such as \1 or \g<name> means.
func (s search) group(reference value.Value) (int, error) {
	text, _ := reference.(value.String)
	m := groupReference.FindStringSubmatch(string(text))
	if m == nil {
		return 0, value.Raise(`an argument after the pattern must name a group, as '\\1' or '\\g<name>' do`)
	}
	if number, err := strconv.Atoi(m[1]); err == nil && number <= s.compiled.Groups() {
		return number, nil
	} else if number, ok := s.compiled.GroupIndex(m[2]); ok && m[2] != "" {
		return number, nil
	}
	return 0, value.Raise("the regular expression has no group %s", text)
}
