package filter

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/regex"
)

var ignoreCase, multiline = optional("ignorecase", no), optional("multiline", no)

var regexFilters = table{
	"regex_replace": {
		Params: params{
			optional("pattern", empty), optional("replacement", empty), ignoreCase, multiline,
			optional("count", value.Int(0)), optional("mandatory_count", value.Int(0)),
		},
		Accepts: runTimeInputs, Run: onSearch("pattern", regexReplace),
	},
	"regex_findall": {Params: params{required("regex"), multiline, ignoreCase}, Accepts: runTimeInputs, Run: onSearch("regex", regexFindAll)},
	"regex_search":  {Params: params{required("regex")}, Variadic: true, Accepts: runTimeInputs, Run: regexSearch},
	"regex_escape":  {Params: params{optional("re_type", value.String("python"))}, Accepts: jinja.RunTime, Run: regexEscape},
}

var regexTests = table{
	"match":  matchTest(func(*jinja.Call) string { return "match" }),
	"search": matchTest(func(*jinja.Call) string { return "search" }),
	"regex":  matchTest(func(c *jinja.Call) string { return c.String("match_type") }, optional("match_type", value.String("search"))),
}

func onSearch(param string, run func(*jinja.Call, search) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		s, err := newSearch(c, c.Arg(param), c.Bool("ignorecase"), c.Bool("multiline"))
		if err != nil {
			return nil, err
		}
		answer, err := run(c, s)
		return answer, regexError(err)
	}
}

func matchTest(kind func(*jinja.Call) string, more ...jinja.Param) jinja.Function {
	run := func(c *jinja.Call, s search) (value.Value, error) {
		find := s.compiled.Search
		switch kind(c) {
		case "search":
		case "match":
			find, s = s.compiled.Match, s.anchored("")
		case "fullmatch":
			find, s = s.compiled.FullMatch, s.anchored(`\Z`)
		default:
			return nil, value.Raise("match_type must be search, match or fullmatch")
		}
		if !s.known {
			return c.Result(nonEmpty(s.onNode(false))), nil
		}
		match, err := find(s.text)
		return value.Bool(match != nil), err
	}
	return jinja.Function{
		Params:  append(params{optional("pattern", empty), ignoreCase, multiline}, more...),
		Accepts: runTimeInputs, Run: onSearch("pattern", run),
	}
}

func regexReplace(c *jinja.Call, s search) (value.Value, error) {
	replacement, ok := value.StringExpr(c.Arg("replacement"))
	if !ok {
		return nil, value.Raise("the replacement must be a string, not %s", c.Arg("replacement").TypeName())
	}
	text, known := ir.Known(replacement)
	limit, wanted := c.Int("count"), c.Int("mandatory_count")
	if err := s.compiled.CheckReplacement(text); err != nil {
		return nil, err
	} else if limit < 0 {
		return c.Result(s.subject), nil
	}
	if !known || !s.known {
		replaced := c.Result(&ir.Substitute{Pattern: s.pattern, Subject: s.subject, Replacement: replacement, Limit: limit})
		if wanted != 0 {
			return nil, value.NotKnown(replaced, "the input of regex_replace with mandatory_count")
		}
		return replaced, nil
	}
	matches, err := s.findAll(limit)
	if err != nil {
		return nil, err
	} else if wanted != 0 && len(matches) != wanted {
		return nil, value.Raise("the regular expression should match %d times, but matches %d times", wanted, len(matches))
	} else if len(matches) == 0 {
		return value.String(s.text), nil
	} else if err := c.Spend(0, len(matches)*len(text)+strings.Count(text, `\`)*len(s.text)); err != nil {
		return nil, err
	}
	replaced, err := s.compiled.Sub(s.text, text, limit)
	return value.String(replaced), err
}

// findAllItem is the whole match if there is no group, the only group, or a tuple of all.
func findAllItem(groups int, group func(number int) value.Value) value.Value {
	if groups < 2 {
		return group(groups)
	}
	tuple := value.NewTuple()
	for number := 1; number <= groups; number++ {
		tuple.Append(group(number))
	}
	return tuple
}

func regexFindAll(c *jinja.Call, s search) (value.Value, error) {
	groups := s.compiled.Groups()
	if !s.known {
		flat := s.onNode(true)
		if groups == 0 {
			return c.Result(flat), nil
		}
		stride := ir.Number(groups + 1)
		at := func(index ir.Expr) value.Value {
			return findAllItem(groups, func(number int) value.Value {
				return c.Result(ir.OpItem.Of(flat, value.Offset(ir.OpMultiply.Of(index, stride), ir.Number(number))))
			})
		}
		return &value.Series{Length: ir.OpFloorDivide.Of(ir.OpCount.Of(flat), stride), At: at, From: value.SourceOf(c.Result(flat))}, nil
	}
	matches, err := s.findAll(0)
	return value.ListOf(matches, func(match *regex.Match) value.Value {
		return findAllItem(groups, func(number int) value.Value {
			text, _ := match.Group(number)
			return value.String(text)
		})
	}), err
}

// namedFlag reads a named argument of a variadic function as Call.Bool does.
func namedFlag(c *jinja.Call, name string) (bool, error) {
	arg, given := c.Named.Get(value.String(name))
	if !given {
		return false, nil
	}
	truth, err := value.Truth(arg)
	known, ok := truth.(ir.Truth)
	if err == nil && !ok {
		err = value.NotKnown(arg, "the argument "+name)
	}
	return bool(known), err
}

func regexSearch(c *jinja.Call) (value.Value, error) {
	flags, err := lists.TryMap([]string{"ignorecase", "multiline"}, func(name string) (bool, error) { return namedFlag(c, name) })
	if err != nil {
		return nil, err
	}
	s, err := newSearch(c, c.Arg("regex"), flags[0], flags[1])
	if err != nil {
		return nil, err
	}
	if !s.known {
		match := s.onNode(false)
		found, err := chosenGroups(c, s, func(number int) value.Value { return s.groupOnNode(c, match, number) })
		return value.Choose(nonEmpty(match), found, none, value.SourceOf(c.Result(match))), err
	}
	match, err := s.compiled.Search(s.text)
	if match == nil {
		return none, err
	}
	return chosenGroups(c, s, func(number int) value.Value {
		if text, tookPart := match.Group(number); tookPart {
			return value.String(text)
		}
		return none
	})
}

// chosenGroups returns the list of the groups that the arguments name, or else the whole match.
func chosenGroups(c *jinja.Call, s search, group func(number int) value.Value) (value.Value, error) {
	if len(c.Args) == 0 {
		return group(0), nil
	}
	numbers, err := lists.TryMap(c.Args, s.group)
	return value.ListOf(numbers, group), err
}

// groupOnNode returns a group of an ir.Search, which is none if it took no part.
func (s search) groupOnNode(c *jinja.Call, match ir.Expr, number int) value.Value {
	text := ir.OpItem.Of(match, ir.Number(number))
	mayBeAbsent, mayBeEmpty := s.compiled.Presence(number)
	if !mayBeAbsent {
		return c.Result(text)
	}
	ifEmpty := none
	if mayBeEmpty {
		ifEmpty = c.Result(beyondNode(c, ir.String, "cannot tell a group that is empty from one that took no part"))
	}
	return value.Choose(ir.OpEqual.Of(text, ir.Text("")), ifEmpty, c.Result(text), value.SourceOf(c.Result(text)))
}

var basicEscaper = strings.NewReplacer(`\`, `\\`, `.`, `\.`, `[`, `\[`, `]`, `\]`, `^`, `\^`, `$`, `\$`, `*`, `\*`)

func regexEscape(c *jinja.Call) (value.Value, error) {
	subject, err := value.Text(c.Operand)
	if err != nil {
		return nil, err
	}
	text, known := ir.Known(subject)
	switch dialect := c.String("re_type"); {
	case dialect == "python" && known:
		return value.String(regex.Escape(text)), nil
	case dialect == "python":
		return c.Result(ir.OpRegexEscape.Of(subject)), nil
	case dialect != "posix_basic":
		return nil, value.Raise("re_type must be python or posix_basic")
	case !known:
		return nil, value.NotKnown(c.Operand, "the input of regex_escape for posix_basic")
	}
	return value.String(basicEscaper.Replace(text)), nil
}
