package module

// Alternatives says what to do in place of the common action plugins that rolec lacks.
var Alternatives = map[string]string{
	"fetch":       "a compiled host sends nothing back: make the file before compiling, or read it on the node with slurp",
	"synchronize": "use copy, which takes a folder",
}
