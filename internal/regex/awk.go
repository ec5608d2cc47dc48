package regex

import "embed"

// Awk holds the node's half, as files under awk/ that make a program when
// joined. All need text.awk. Either ere.awk or matcher.awk defines
// matches(pattern, line); replace.awk, words.awk and digits.awk add to the latter.
//
//go:embed awk/*.awk
var Awk embed.FS
