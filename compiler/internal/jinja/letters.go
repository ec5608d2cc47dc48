package jinja

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// letterMethods are the methods of str that change or test the kinds of characters.
func letterMethods() map[string]Function {
	return map[string]Function{
		"lower":        recaser(lower, ir.OpLower),
		"upper":        recaser(upper, ir.OpUpper),
		"casefold":     {Run: onString(func(_ *Call, text string) string { return cases.Fold().String(text) })},
		"capitalize":   {OnNode: onText(capitalizeOnNode), Run: onString(func(_ *Call, text string) string { return capitalize(text) })},
		"title":        {OnNode: onText(titleOnNode), Run: onString(func(_ *Call, text string) string { return title(text) })},
		"swapcase":     {Run: onString(func(_ *Call, text string) string { return swapCase(text) })},
		"islower":      caseTest(isLower, ir.OpLower, ir.OpUpper),
		"isupper":      caseTest(isUpper, ir.OpUpper, ir.OpLower),
		"istitle":      predicate(func(text string) bool { return strings.ContainsFunc(text, isCased) && title(text) == text }),
		"isprintable":  predicate(func(text string) bool { return strings.TrimLeftFunc(text, unicode.IsPrint) == "" }),
		"isascii":      predicate(isASCII),
		"isidentifier": predicate(func(text string) bool { return consistsOf(text, isNamePart) && !unicode.IsDigit([]rune(text)[0]) }),
		"isalpha":      class(unicode.IsLetter),
		"isalnum":      class(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
		"isdecimal":    class(unicode.IsDigit),
		"isdigit": class(func(r rune) bool {
			return unicode.IsDigit(r) || strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", r)
		}),
		"isnumeric": class(unicode.IsNumber),
		"isspace":   class(value.IsSpace),
	}
}

func recaser(known func(string) string, op ir.Op) Function {
	return Function{Accepts: RunTime, Run: func(c *Call) (value.Value, error) {
		if text, ok := c.string(); ok {
			return value.String(known(text)), nil
		}
		// A short text keeps its known pieces in sight, as comparisons are decided by them.
		const maxPieces = 3
		pieces := slices.Clone(ir.Pieces(c.operandExpr()))
		for i, piece := range pieces {
			if text, ok := ir.Known(piece); len(pieces) > maxPieces || !isASCII(text) {
				return c.Result(op.Of(c.operandExpr())), nil
			} else if ok {
				pieces[i] = ir.Text(known(text))
			} else {
				pieces[i] = op.Of(piece)
			}
		}
		return c.Result(ir.Concat(pieces...)), nil
	}}
}

func predicate(holds func(string) bool) Function {
	return Function{Run: func(c *Call) (value.Value, error) {
		text, _ := c.string()
		return value.Bool(holds(text)), nil
	}}
}

func class(has func(rune) bool) Function {
	test := predicate(func(text string) bool { return consistsOf(text, has) })
	test.OnNode = classOnNode(has)
	return test
}

// caseTest makes islower or isupper. On the node, such text is changed by only one of the two operators.
func caseTest(has func(rune) bool, keeps, changes ir.Op) Function {
	test := predicate(func(text string) bool { return isAllOfCase(text, has) })
	test.OnNode = onText(func(_ *Call, text ir.Expr) ir.Expr {
		text = withPlainOrdinals(text)
		return ir.And(ir.OpEqual.Of(keeps.Of(text), text), ir.Not(ir.OpEqual.Of(changes.Of(text), text)))
	})
	return test
}

// withPlainOrdinals replaces the two small letters of Latin-1 that have no capital.
func withPlainOrdinals(text ir.Expr) ir.Expr {
	return ir.OpReplace.Of(ir.OpReplace.Of(text, ir.Text("ª"), ir.Text("a")), ir.Text("º"), ir.Text("o"))
}

func titleOnNode(c *Call, text ir.Expr) ir.Expr {
	return value.MapLetters(text, func(before, letter ir.Expr) ir.Expr {
		before = withPlainOrdinals(before)
		return ir.Select(ir.OpEqual.Of(ir.OpLower.Of(before), ir.OpUpper.Of(before)), capitalizeOnNode(c, letter), ir.OpLower.Of(letter))
	})
}

func consistsOf(text string, has func(rune) bool) bool {
	return text != "" && strings.TrimLeftFunc(text, has) == ""
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func isLower(r rune) bool { return unicode.In(r, unicode.Ll, unicode.Other_Lowercase) }

func isUpper(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Other_Uppercase) }

func isCased(r rune) bool { return isLower(r) || isUpper(r) || unicode.IsTitle(r) }

func isAllOfCase(text string, has func(rune) bool) bool {
	return strings.ContainsFunc(text, has) && !strings.ContainsFunc(text, func(r rune) bool { return isCased(r) && !has(r) })
}

// lower and upper use Unicode's full mappings, in which ß becomes SS.
func lower(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return cases.Lower(language.Und).String(text)
}

func upper(text string) string {
	if isASCII(text) {
		return strings.ToUpper(text)
	}
	return cases.Upper(language.Und).String(text)
}

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	// The rest is lowered in its place, since a sigma's form depends on what precedes it.
	return cases.Title(language.Und).String(text[:size]) + lower(text)[len(lower(text[:size])):]
}

func title(text string) string {
	var out strings.Builder
	for text != "" {
		word := strings.TrimLeftFunc(text, func(r rune) bool { return !isCased(r) })
		rest := strings.TrimLeftFunc(word, isCased)
		out.WriteString(text[:len(text)-len(word)] + capitalize(word[:len(word)-len(rest)]))
		text = rest
	}
	return out.String()
}

func swapCase(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isUpper(r) {
			out.WriteString(lower(string(r)))
		} else {
			out.WriteString(upper(string(r)))
		}
	}
	return out.String()
}
