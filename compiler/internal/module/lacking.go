package module

// Alternatives says what to do in place of the common modules that rolec lacks.
var Alternatives = map[string]string{
	"fetch":       "a compiled host sends nothing back: make the file before compiling, or read it on the node with slurp",
	"synchronize": "use copy, which takes a folder",
	"git":         "run git with command and creates, or unpack a release with unarchive",
	"pip":         "run pip with command, and say what counts as a change with changed_when",
}
