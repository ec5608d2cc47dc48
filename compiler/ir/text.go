package ir

// AsText returns any value as a String, from which FromText gives it back.
func AsText(e Expr) Expr {
	switch e.Type() {
	case Bool:
		return Select(e, Text("1"), Text(""))
	case Int:
		return OpIntText.Of(e)
	case Float:
		return OpFloatText.Of(e)
	case List:
		return OpHeld.Of(OpData.Of(e))
	case Data:
		return OpHeld.Of(e)
	}
	return e
}

// FromText undoes AsText.
func FromText(text Expr, to Type) Expr {
	switch to {
	case Bool:
		return OpEqual.Of(text, Text("1"))
	case Int:
		return OpToInt.Of(text, Number(0))
	case Float:
		return OpFloat.Of(text)
	case List:
		list, index := OpLiteral.Of(text), &Var{Name: "index", Of: Int}
		return Shared(&Collect{Count: OpCount.Of(list), Index: index, Where: Truth(true), Yield: OpText.Of(OpAt.Of(list, index))})
	case Data:
		return OpLiteral.Of(text)
	}
	return text
}
