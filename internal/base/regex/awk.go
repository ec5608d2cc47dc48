package regex

import "embed"

// Awk holds the node's half, as files under awk/ that make a program when
// joined. All need text.awk; replace.awk, words.awk and digits.awk add to
// matcher.awk.
//
//go:embed awk/*.awk
var Awk embed.FS
