package awk

import "github.com/rolec/rolec/compiler/ir"

// In awk a Bool is 1 or 0, a String is itself, a Float is a number and an Int is as
// library/integer.awk says. A List and Data are both values of library/value.awk.

// functions names the library's function for each operator that is a plain call.
var functions = map[ir.Op]string{
	ir.OpAdd: "plus", ir.OpSubtract: "minus", ir.OpMultiply: "times", ir.OpFloorDivide: "floorQuotient", ir.OpModulo: "floorRemainder",
	ir.OpDivide: "exactQuotient", ir.OpIntLess: "isBelow", ir.OpIntText: "intText", ir.OpHex: "hexText", ir.OpFirstFields: "firstFields", ir.OpFixed: "fixedText",

	ir.OpFloat: "decimal", ir.OpFloatDivide: "floatQuotient", ir.OpFloatRound: "floatRound", ir.OpFloatFloor: "floatFloor",
	ir.OpFloatOrder: "floatOrder", ir.OpFloatToInt: "floatToInt", ir.OpFloatText: "floatText", ir.OpToFloat: "textToFloat",

	ir.OpContains: "holdsText", ir.OpHasPrefix: "hasPrefix", ir.OpHasSuffix: "hasSuffix", ir.OpFind: "textFind", ir.OpLength: "textLength",
	ir.OpSubstring: "substring", ir.OpTrimLeft: "trimLeft", ir.OpTrimRight: "trimRight", ir.OpReplace: "replaced",
	ir.OpToInt: "textToInt", ir.OpVersionOrder: "versionOrder", ir.OpBase64Encode: "base64Encoded", ir.OpBase64Decode: "base64Decoded", ir.OpBytes: "base64Decoded",
	ir.OpShellQuote: "shellQuoted", ir.OpRegexEscape: "regexEscaped", ir.OpRepr: "textRepr", ir.OpDigest: "digestOf",

	ir.OpSplit: "splitAt", ir.OpFields: "splitFields", ir.OpLines: "splitLines", ir.OpShellWords: "shellWords", ir.OpJoin: "joinTexts",
	ir.OpCount: "countOf", ir.OpItem: "textAt", ir.OpAppend: "joined", ir.OpEntry: "tableEntry", ir.OpIntEntry: "tableNumber",

	ir.OpLiteral: "readHeld", ir.OpTuple: "tupleOf", ir.OpDict: "dictOf", ir.OpFromJSON: "fromJSON", ir.OpIsJSON: "isJSON",
	ir.OpFromYAML: "fromYAML", ir.OpFromYAMLAll: "fromYAMLAll", ir.OpToYAML: "toYAML",
	ir.OpAsString: "asString", ir.OpAsBool: "asBool", ir.OpAsInt: "asInt", ir.OpAsFloat: "asFloat", ir.OpAsList: "asList", ir.OpAsDict: "asDict", ir.OpArgument: "argumentText",

	ir.OpKind: "kindOf", ir.OpTruth: "isTrue", ir.OpText: "toText", ir.OpPrinted: "printedText", ir.OpShown: "shownText", ir.OpHeld: "heldText", ir.OpDataRepr: "reprOf",
	ir.OpIntOf: "intOf", ir.OpFloatOf: "floatOf", ir.OpToJSON: "toJSON", ir.OpOperate: "operated",
	ir.OpSame: "isSame", ir.OpBefore: "isBefore", ir.OpIn: "isIn", ir.OpSize: "sizeOf", ir.OpGet: "getItem", ir.OpIterate: "iterated", ir.OpItems: "itemsIfAny", ir.OpElements: "elementsOf", ir.OpSlice: "sliced",

	ir.OpAt: "itemAt", ir.OpField: "getItem", ir.OpLowerEach: "lowerEach", ir.OpSum: "sumOf", ir.OpSort: "sortOrder", ir.OpFirsts: "firstsOf", ir.OpGroups: "groupsOf",
	ir.OpFlatten: "flattened", ir.OpCombine: "combined", ir.OpUpdate: "updated", ir.OpWithout: "without",

	ir.OpPresent: "presentItems", ir.OpQueryItem: "queryItem", ir.OpQueryTruth: "isQueryTrue", ir.OpSet: "setOperation", ir.OpSplitURL: "splitURL",
	ir.OpAddress: "addressFilter", ir.OpWrapAddress: "wrapAddresses", ir.OpNthHost: "nthHost", ir.OpAddressSum: "addressSum",
	ir.OpURLEncode: "urlEncoded", ir.OpURLDecode: "urlDecoded", ir.OpUUID: "uuidOf", ir.OpIntInBase: "intInBase", ir.OpPlainPattern: "plainPattern",
	ir.OpSubnet: "subnetOf", ir.OpNormalPath: "normalPath",
}

// formats has the other operators with a fixed number of arguments.
var formats = map[ir.Op]string{
	ir.OpNot: "!%s", ir.OpIntEqual: "(%s == %s)", ir.OpEqual: `(%s "" == %s "")`, ir.OpLess: `(%s "" < %s "")`,
	ir.OpFloatAdd: "finite(%s + %s)", ir.OpFloatSubtract: "finite(%s - %s)", ir.OpFloatMultiply: "finite(%s * %s)",
	ir.OpLower: "changeCase(%s, 0)", ir.OpUpper: "changeCase(%s, 1)", ir.OpHas: "isIn(%s, fromText(%s))",
	ir.OpUnreadable: `("x" %s)`, ir.OpRaise: `raise(%s)`, ir.OpDefined: `(Error == "" && isDefined(%s))`,
}

// separators has the operators that stand between any number of arguments.
var separators = map[ir.Op]string{ir.OpAnd: " && ", ir.OpOr: " || ", ir.OpConcat: " "}

// quick has the operators that cost no more than recalling their result would.
var quick = map[ir.Op]bool{
	ir.OpNot: true, ir.OpAnd: true, ir.OpOr: true, ir.OpConcat: true, ir.OpEqual: true, ir.OpIntEqual: true, ir.OpIntLess: true,
	ir.OpAdd: true, ir.OpSubtract: true, ir.OpIntText: true, ir.OpFloat: true, ir.OpCount: true, ir.OpItem: true, ir.OpAt: true,
	ir.OpData: true, ir.OpGet: true, ir.OpField: true, ir.OpKind: true, ir.OpDefined: true, ir.OpTruth: true,
	ir.OpAsString: true, ir.OpAsInt: true, ir.OpAsFloat: true, ir.OpAsList: true, ir.OpAsDict: true, ir.OpQueryItem: true, ir.OpQueryTruth: true,
}

// By type: how a value becomes Data, how it is read from the shell's text, and how it is written as that.
var (
	toData    = [...]string{ir.Bool: "fromBool(%s)", ir.Int: "fromInt(%s)", ir.String: "fromText(%s)", ir.List: "%s", ir.Float: "fromFloat(%s)", ir.Data: "%s"}
	fromShell = [...]string{ir.Bool: `(%s != "")`, ir.Int: "readInt(%s)", ir.String: "%s", ir.List: "readWords(%s)", ir.Float: "decimal(%s)", ir.Data: "readHeld(%s)"}
	toShell   = [...]string{ir.Bool: `%s ? 1 : ""`, ir.Int: "shellInt(%s)", ir.String: "%s", ir.List: "shellWordsOf(%s)", ir.Float: "floatText(%s)", ir.Data: "heldText(%s)"}
)

// Has reports whether awk has the outermost operation of x, or can be given its value beforehand.
func Has(x ir.Expr) bool {
	apply, ok := x.(*ir.Apply)
	return !ok || apply.Op != ir.OpExpand && apply.Op != ir.OpExpandEach
}
