package ir

import "fmt"

// Op is an operator. Each has the meaning of its namesake in Python, counting
// characters and not bytes, and fails where Python raises an error or where
// the node cannot give Python's answer.
type Op uint8

// The operators. Their argument and result types are in signatures.
const (
	OpNot Op = iota
	OpAnd    // stops at the first false
	OpOr     // stops at the first true
	// OpChecking is whether the whole run is in check mode, whatever the task says.
	OpChecking

	OpAdd
	OpSubtract
	OpMultiply
	OpFloorDivide
	OpModulo
	OpIntEqual
	OpIntLess
	OpIntText

	OpFloat // (text): the Float that a literal or OpIntText spells
	OpFloatAdd
	OpFloatSubtract
	OpFloatMultiply
	OpFloatDivide
	OpFloatRound // (number, places), for places that are not negative
	OpFloatFloor
	OpFloatOrder // (a, b): -1, 0 or 1
	OpFloatToInt
	OpFloatText
	OpToFloat // (text, fallback), as Jinja's float filter

	OpConcat
	OpEqual
	OpLess
	OpContains // (text, part)
	OpHasPrefix
	OpHasSuffix
	OpFind // (text, part): its index, or -1
	OpLength
	OpSubstring // (text, from, to), with Python's rules for slices
	OpLower
	OpUpper
	OpTrimLeft     // (text, characters)
	OpTrimRight    // (text, characters)
	OpReplace      // (text, old, new)
	OpToInt        // (text, fallback), as Jinja's int filter
	OpVersionOrder // (a, b): -1, 0 or 1, as loose versions
	OpBase64Encode
	OpBase64Decode
	OpShellQuote // as shlex.quote
	OpRegexEscape
	OpRepr
	OpExpand // $NAME and a leading ~, as Ansible expands a path

	OpSplit      // (text, separator)
	OpFields     // split at runs of white space
	OpLines      // as splitlines
	OpShellWords // as shlex.split
	OpJoin       // (list, separator)
	OpCount
	OpItem // (list, index); a negative index counts from the end
	OpHas  // (list, item)
	OpAppend
	OpLowerEach
	OpSum  // of the integers that the items spell
	OpSort // (list, keys, whether those spell integers, descending); it is stable

	OpEntry   // (table, key): the key's first value, or empty; see NodeNames
	OpEntries // (table, key): all of its values
)

type signature struct {
	name   string
	result Type
	params []Type
	// variadic repeats the only parameter.
	variadic bool
}

var signatures = [...]signature{
	OpNot:      {"not", Bool, []Type{Bool}, false},
	OpAnd:      {"and", Bool, []Type{Bool}, true},
	OpOr:       {"or", Bool, []Type{Bool}, true},
	OpChecking: {"check_mode", Bool, nil, false},

	OpAdd:         {"+", Int, []Type{Int, Int}, false},
	OpSubtract:    {"-", Int, []Type{Int, Int}, false},
	OpMultiply:    {"*", Int, []Type{Int, Int}, false},
	OpFloorDivide: {"//", Int, []Type{Int, Int}, false},
	OpModulo:      {"%", Int, []Type{Int, Int}, false},
	OpIntEqual:    {"==", Bool, []Type{Int, Int}, false},
	OpIntLess:     {"<", Bool, []Type{Int, Int}, false},
	OpIntText:     {"string", String, []Type{Int}, false},

	OpFloat:         {"float", Float, []Type{String}, false},
	OpFloatAdd:      {"+", Float, []Type{Float, Float}, false},
	OpFloatSubtract: {"-", Float, []Type{Float, Float}, false},
	OpFloatMultiply: {"*", Float, []Type{Float, Float}, false},
	OpFloatDivide:   {"/", Float, []Type{Float, Float}, false},
	OpFloatRound:    {"round", Float, []Type{Float, Int}, false},
	OpFloatFloor:    {"floor", Float, []Type{Float}, false},
	OpFloatOrder:    {"order", Int, []Type{Float, Float}, false},
	OpFloatToInt:    {"int", Int, []Type{Float}, false},
	OpFloatText:     {"string", String, []Type{Float}, false},
	OpToFloat:       {"float", Float, []Type{String, Float}, false},

	OpConcat:       {"~", String, []Type{String}, true},
	OpEqual:        {"==", Bool, []Type{String, String}, false},
	OpLess:         {"<", Bool, []Type{String, String}, false},
	OpContains:     {"contains", Bool, []Type{String, String}, false},
	OpHasPrefix:    {"startswith", Bool, []Type{String, String}, false},
	OpHasSuffix:    {"endswith", Bool, []Type{String, String}, false},
	OpFind:         {"find", Int, []Type{String, String}, false},
	OpLength:       {"length", Int, []Type{String}, false},
	OpSubstring:    {"substring", String, []Type{String, Int, Int}, false},
	OpLower:        {"lower", String, []Type{String}, false},
	OpUpper:        {"upper", String, []Type{String}, false},
	OpTrimLeft:     {"lstrip", String, []Type{String, String}, false},
	OpTrimRight:    {"rstrip", String, []Type{String, String}, false},
	OpReplace:      {"replace", String, []Type{String, String, String}, false},
	OpToInt:        {"int", Int, []Type{String, Int}, false},
	OpVersionOrder: {"version_order", Int, []Type{String, String}, false},
	OpBase64Encode: {"b64encode", String, []Type{String}, false},
	OpBase64Decode: {"b64decode", String, []Type{String}, false},
	OpShellQuote:   {"quote", String, []Type{String}, false},
	OpRegexEscape:  {"regex_escape", String, []Type{String}, false},
	OpRepr:         {"repr", String, []Type{String}, false},
	OpExpand:       {"expand", String, []Type{String}, false},

	OpSplit:      {"split", List, []Type{String, String}, false},
	OpFields:     {"split", List, []Type{String}, false},
	OpLines:      {"lines", List, []Type{String}, false},
	OpShellWords: {"words", List, []Type{String}, false},
	OpJoin:       {"join", String, []Type{List, String}, false},
	OpCount:      {"length", Int, []Type{List}, false},
	OpItem:       {"item", String, []Type{List, Int}, false},
	OpHas:        {"has", Bool, []Type{List, String}, false},
	OpAppend:     {"+", List, []Type{List, List}, false},
	OpLowerEach:  {"lower", List, []Type{List}, false},
	OpSum:        {"sum", Int, []Type{List}, false},
	OpSort:       {"sort", List, []Type{List, List, Bool, Bool}, false},

	OpEntry:   {"entry", String, []Type{String, String}, false},
	OpEntries: {"entries", List, []Type{String, String}, false},
}

func (op Op) String() string { return signatures[op].name }

// Of applies the operator. It panics on arguments of the wrong types, which
// only a fault in the compiler can supply.
func (op Op) Of(args ...Expr) Expr {
	want := signatures[op]
	if !want.variadic && len(args) != len(want.params) {
		panic(fmt.Sprintf("ir: %s takes %d arguments, not %d", op, len(want.params), len(args)))
	}
	for i, arg := range args {
		if param := want.params[min(i, len(want.params)-1)]; arg.Type() != param {
			panic(fmt.Sprintf("ir: argument %d of %s is a %s, not a %s", i+1, op, arg.Type(), param))
		}
	}
	return &Apply{op, args}
}
