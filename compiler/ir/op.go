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
	OpDivide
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
	OpCount      // of a List, or of Data that is a list
	OpItem       // (list, index); a negative index counts from the end
	OpHas        // (list, item)
	OpAppend
	OpLowerEach // of the strings in a list of any items
	OpSum       // (list, start)
	OpSort      // (keys, descending, whether equal ones need no order): the list of their indexes in order; it is stable

	OpEntry    // (table, key): the key's value, or empty; see NodeNames
	OpIntEntry // (table, key): the digits that it starts with, or 0

	OpExpandEach
	OpDigest      // (algorithm, text), in hexadecimal; the algorithm is a literal
	OpHex         // as "%x"
	OpFirstFields // OpFields, with a limit on the splits
	OpFixed       // (number, places), as "%.2f"

	// These make Data.

	OpData       // of an expression of any type
	OpLiteral    // (text): of JSON, in which any scalar may be a key
	OpList       // (item...)
	OpTuple      // (list)
	OpDict       // (list of keys and values in turn)
	OpUnreadable // (message): an item of a container that it is an error to use
	OpRaise      // (message): fails, as an Abort does
	OpFromJSON
	OpIsJSON // whether OpFromJSON can read a text
	// OpFromYAML and OpFromYAMLAll take Data, and leave what is no string as their filters do.
	OpFromYAML
	OpFromYAMLAll

	// These take Data for a type, and fail if it is of another.

	OpAsString
	OpAsBool
	OpAsInt   // of an integer or a boolean
	OpAsFloat // of any number
	OpAsList  // of a list or a tuple
	OpAsDict
	OpArgument // (data, name): the text of a module's option, which cannot be none

	// These take Data of any type that Python would.

	OpDefined // evaluates an expression of any type, and is false if that uses something undefined
	OpKind    // the name of the type
	OpTruth
	OpText
	OpPrinted // as Ansible prints it among text: none is empty, and a tuple is a list
	OpShown   // for people: a container is JSON
	OpHeld    // for OpLiteral to read
	OpDataRepr
	OpIntOf   // (data, fallback), as Jinja's int filter
	OpFloatOf // (data, fallback), as Jinja's float filter
	OpToJSON  // (data, indent or none, what follows an item, what follows a key, sorted, only ASCII)
	OpToYAML  // (data, layout, indent, width or -1, style, sorted, with ---, with ...); the layout is leaves, block or flow
	OpOperate // (operator, a, b), for one of + - * / // % and **
	OpSame
	OpBefore
	OpIn // (container, item)
	OpSize
	OpGet      // (container, key); what is not there is undefined
	OpIterate  // the list that a loop would go through
	OpItems    // OpIterate, but empty for whatever is false
	OpElements // a list as it is, or a dict's values
	OpSlice    // (data, from or none, to or none, step)

	// These take Data that is known to be a list, or else a dict.

	OpAt      // (list, index), for an index that is within it
	OpField   // (dict, key), for a key that it has
	OpFirsts  // (keys): the indexes of those that equal none before them
	OpGroups  // (keys): OpSort, with a list for each run of equal keys
	OpFlatten // (list, levels, whether to leave out nulls)
	OpCombine // (list of terms, recursive, list_merge)
	OpUpdate  // (dict, other dict)
	OpWithout // (dict or list, key or index, whether that may be missing)
	OpPresent // (list): its items that are not none
	OpSet     // (name of a set filter, list, list): numbers in the order of CPython's sets, and others as they come

	// These have the meaning that a filter gives them.

	OpQueryItem   // (data, key or index), as in JMESPath: none if there is no such item
	OpQueryTruth  // as in JMESPath, where zero is true
	OpAddress     // (data, query, the bits of an address or 0 for any), as ipaddr
	OpWrapAddress // as ipwrap
	OpNthHost     // (data, index)
	OpAddressSum  // (data, amount), as ipmath
	OpSubnet      // (data, query, index or none), as ipsubnet
	OpNormalPath  // as normpath
	OpSplitURL    // the dict of urlsplit
	OpURLEncode   // as quote_plus
	OpURLDecode   // as unquote_plus
	OpUUID        // (namespace, text), as to_uuid; the namespace is a literal in hexadecimal
	OpIntInBase   // (text, base, fallback), as Jinja's int filter
	// OpPlainPattern is OpRegexEscape for a part of a Pattern in which a dot keeps
	// its meaning. It fails on any of PatternSigns.
	OpPlainPattern

	// OpBytes is OpBase64Decode, but may give any bytes where it is the whole content of a file.
	OpBytes
)

// anyType is for a parameter that takes an expression of any type.
const anyType Type = 255

type signature struct {
	name   string
	result Type
	params []Type
	// variadic repeats the only parameter, and fails says that Python can raise an error here.
	variadic, fails bool
}

func total(name string, result Type, params ...Type) signature {
	return signature{name: name, result: result, params: params}
}

func partial(name string, result Type, params ...Type) signature {
	return signature{name: name, result: result, params: params, fails: true}
}

func variadic(name string, of Type) signature {
	return signature{name: name, result: of, params: []Type{of}, variadic: true}
}

var signatures = [...]signature{
	OpNot:      total("not", Bool, Bool),
	OpAnd:      variadic("and", Bool),
	OpOr:       variadic("or", Bool),
	OpChecking: total("check_mode", Bool),

	OpAdd:         total("+", Int, Int, Int),
	OpSubtract:    total("-", Int, Int, Int),
	OpMultiply:    total("*", Int, Int, Int),
	OpFloorDivide: partial("//", Int, Int, Int),
	OpModulo:      partial("%", Int, Int, Int),
	OpDivide:      partial("/", Float, Int, Int),
	OpIntEqual:    total("==", Bool, Int, Int),
	OpIntLess:     total("<", Bool, Int, Int),
	OpIntText:     total("string", String, Int),

	OpFloat:         total("float", Float, String),
	OpFloatAdd:      total("+", Float, Float, Float),
	OpFloatSubtract: total("-", Float, Float, Float),
	OpFloatMultiply: total("*", Float, Float, Float),
	OpFloatDivide:   partial("/", Float, Float, Float),
	OpFloatRound:    total("round", Float, Float, Int),
	OpFloatFloor:    total("floor", Float, Float),
	OpFloatOrder:    total("order", Int, Float, Float),
	OpFloatToInt:    total("int", Int, Float),
	OpFloatText:     total("string", String, Float),
	OpToFloat:       total("float", Float, String, Float),

	OpConcat:       variadic("~", String),
	OpEqual:        total("==", Bool, String, String),
	OpLess:         total("<", Bool, String, String),
	OpContains:     total("contains", Bool, String, String),
	OpHasPrefix:    total("startswith", Bool, String, String),
	OpHasSuffix:    total("endswith", Bool, String, String),
	OpFind:         total("find", Int, String, String),
	OpLength:       total("length", Int, String),
	OpSubstring:    total("substring", String, String, Int, Int),
	OpLower:        total("lower", String, String),
	OpUpper:        total("upper", String, String),
	OpTrimLeft:     total("lstrip", String, String, String),
	OpTrimRight:    total("rstrip", String, String, String),
	OpReplace:      total("replace", String, String, String, String),
	OpToInt:        total("int", Int, String, Int),
	OpVersionOrder: partial("version_order", Int, String, String),
	OpBase64Encode: total("b64encode", String, String),
	OpBase64Decode: partial("b64decode", String, String),
	OpShellQuote:   total("quote", String, String),
	OpRegexEscape:  total("regex_escape", String, String),
	OpRepr:         total("repr", String, String),
	OpExpand:       total("expand", String, String),

	OpSplit:      total("split", List, String, String),
	OpFields:     total("split", List, String),
	OpLines:      total("lines", List, String),
	OpShellWords: partial("words", List, String),
	OpJoin:       total("join", String, List, String),
	OpCount:      total("length", Int, anyType),
	OpItem:       partial("item", String, List, Int),
	OpHas:        total("has", Bool, List, String),
	OpAppend:     total("+", List, List, List),
	OpLowerEach:  total("lower", Data, Data),
	OpSum:        partial("sum", Data, Data, Data),
	OpSort:       partial("sort", Data, Data, Bool, Bool),

	OpEntry:    total("entry", String, String, String),
	OpIntEntry: total("entry", Int, String, String),

	OpExpandEach:  total("expand", List, List),
	OpDigest:      total("hash", String, String, String),
	OpHex:         total("hex", String, Int),
	OpFirstFields: total("split", List, String, Int),
	OpFixed:       total("fixed", String, Float, Int),

	OpData:       total("data", Data, anyType),
	OpLiteral:    total("literal", Data, String),
	OpList:       variadic("list", Data),
	OpTuple:      total("tuple", Data, Data),
	OpDict:       partial("dict", Data, Data),
	OpUnreadable: total("unreadable", Data, String),
	OpRaise:      partial("raise", Data, String),
	OpFromJSON:   partial("from_json", Data, String),
	OpIsJSON:     total("is_json", Bool, String),

	OpFromYAML:    partial("from_yaml", Data, Data),
	OpFromYAMLAll: partial("from_yaml_all", Data, Data),

	OpAsString: partial("string", String, Data),
	OpAsBool:   partial("boolean", Bool, Data),
	OpAsInt:    partial("integer", Int, Data),
	OpAsFloat:  partial("number", Float, Data),
	OpAsList:   partial("list", Data, Data),
	OpAsDict:   partial("dict", Data, Data),
	OpArgument: partial("string", String, Data, String),

	OpDefined:  total("defined", Bool, anyType),
	OpKind:     total("type", String, Data),
	OpTruth:    total("truthy", Bool, Data),
	OpText:     total("string", String, Data),
	OpPrinted:  total("string", String, Data),
	OpShown:    total("string", String, Data),
	OpHeld:     total("string", String, Data),
	OpDataRepr: total("repr", String, Data),
	OpIntOf:    total("int", Int, Data, Int),
	OpFloatOf:  total("float", Float, Data, Float),
	OpToJSON:   total("to_json", String, Data, Data, String, String, Bool, Bool),
	OpToYAML:   total("to_yaml", String, Data, String, Int, Int, String, Bool, Bool, Bool),
	OpOperate:  partial("operate", Data, String, Data, Data),
	OpSame:     total("==", Bool, Data, Data),
	OpBefore:   partial("<", Bool, Data, Data),
	OpIn:       partial("has", Bool, Data, Data),
	OpSize:     partial("length", Int, Data),
	OpGet:      partial("item", Data, Data, Data),
	OpIterate:  partial("list", Data, Data),
	OpItems:    partial("list", Data, Data),
	OpElements: partial("values", Data, Data),
	OpSlice:    partial("slice", Data, Data, Data, Data, Int),

	OpAt:      total("item", Data, Data, Int),
	OpField:   total("item", Data, Data, Data),
	OpFirsts:  total("firsts", Data, Data),
	OpGroups:  partial("groups", Data, Data),
	OpFlatten: total("flatten", Data, Data, Int, Bool),
	OpCombine: partial("combine", Data, Data, Bool, String),
	OpUpdate:  total("update", Data, Data, Data),
	OpWithout: partial("without", Data, Data, Data, Bool),
	OpPresent: total("present", Data, Data),
	OpSet:     total("set", Data, String, Data, Data),

	OpQueryItem:   total("item", Data, Data, Data),
	OpQueryTruth:  total("truthy", Bool, Data),
	OpAddress:     partial("ipaddr", Data, Data, String, Int),
	OpWrapAddress: partial("ipwrap", Data, Data),
	OpNthHost:     partial("nthhost", Data, Data, Int),
	OpAddressSum:  partial("ipmath", String, Data, Int),
	OpSubnet:      partial("ipsubnet", Data, Data, String, Data),
	OpNormalPath:  total("normpath", String, String),
	OpSplitURL:    partial("urlsplit", Data, String),
	OpURLEncode:   total("urlencode", String, String),
	OpURLDecode:   total("urldecode", String, String),
	OpUUID:        total("to_uuid", String, String, String),
	OpIntInBase:   total("int", Int, String, Int, Int),

	OpPlainPattern: partial("pattern", String, String),

	OpBytes: partial("b64decode", String, String),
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
		if param := want.params[min(i, len(want.params)-1)]; arg.Type() != param && param != anyType {
			panic(fmt.Sprintf("ir: argument %d of %s is a %s, not a %s", i+1, op, arg.Type(), param))
		}
	}
	if folded := fold(op, args); folded != nil {
		return folded
	}
	return &Apply{Op: op, Args: args}
}
