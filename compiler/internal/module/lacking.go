package module

// Alternatives says what to do in place of the common action plugins that rolec lacks.
var Alternatives = map[string]string{
	"synchronize": "use copy, which takes a folder",
}
