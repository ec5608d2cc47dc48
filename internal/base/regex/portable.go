package regex

// Portable is a pattern on its way to the node, where awk runs it. It may have
// holes: literal texts that only the node knows.
type Portable struct{ *tree }

// Prepare parses a pattern that has a hole between each two of its parts. A
// fault in it is an *Error.
func Prepare(parts []string, flags Flags) (Portable, error) {
	parsed, err := parse(parts, flags)
	return Portable{parsed}, err
}
