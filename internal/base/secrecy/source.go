package secrecy

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A message quotes the line of the source that it is about. That line may not even
// parse, so here the rule goes by the text alone, and hides more in doubt.

var (
	// assignment matches a name and its separator, in YAML, JSON, INI or name=value words.
	assignment = regexp.MustCompile(`([A-Za-z_][\w.-]*)["']?(?:: +|":|\s*=\s*)`)
	// valueAfter matches the value that follows, by what it starts with.
	valueAfter = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"?|'(?:[^']|'')*'?|\[[^\]]*\]?|\{[^{}][^}]*\}?|(?:\{\{.*?\}\}|[^\s,}]|[,}]\S)+)`)
	// reference is a value that only names others: a template with no literal in it but a lookup's.
	reference    = regexp.MustCompile(`^["']?\{\{(?:[^"']|\b(?:lookup|query|password_hash|hash)\((?:\s*'[^']*',?)+)*\}\}["']?$`)
	isCollection = regexp.MustCompile(`^(?:\[|\{[^{%])`)
	// inURL matches what Find does in a URL, and what it would take for an example too.
	inURL     = regexp.MustCompile(`(://[^\s/:@]*:)([^\s/{]+)@|(?i:([?&][\w-]*(?:token|secret|password|signature|key)=))([^\s&"'{]+)`)
	hiding    = regexp.MustCompile(`(?i)\bno_log["']?: +(\w*)|\bdiff["']?: +(?:false|no|off)\b`)
	isEntry   = regexp.MustCompile(`^ *- |:(?:\s|$)`)
	keyLine   = regexp.MustCompile(`^["']?([\w.-]+)["']?: *(?:(?:!vault|!unsafe)? *[|>][-+\d]* *)?(?:#.*)?$`)
	labelLine = regexp.MustCompile(`\b(?:` + strings.Join(Labels, "|") + `)["']?(?:: +|=)["']?([\w./-]+)`)
)

// SourceLine returns a line of a file, counted from 1, with a star for each character of
// a secret, so that columns stay right. It reports false for one that may not be shown at all.
func SourceLine(text string, number int) (string, bool) {
	lines := strings.Split(text, "\n")
	if number < 1 || number > len(lines) || number == len(lines) && lines[number-1] == "" {
		return "", false
	}
	labelled := false
	for depth, block := range blocksAround(lines, number-1) {
		key := keyLine.FindStringSubmatch(strings.TrimLeft(strings.TrimRight(block.head, "\r"), " -"))
		isBelowName := key != nil && (depth == 1 && IsCredentials(key[1]) && !strings.Contains(lines[number-1], "{") ||
			depth > 0 && IsCredential(key[1]) && (strings.ContainsAny(block.head, "|>") || depth == 1 && !isEntry.MatchString(lines[number-1])))
		if slices.ContainsFunc(block.entries, hides) || isBelowName {
			return "", false
		}
		labelled = labelled || depth == 0 && slices.ContainsFunc(block.entries, labelsCredential)
	}
	masked := Replace(text, func(_, secret string) string { return stars(secret) })
	return maskAssignments(strings.TrimRight(strings.Split(masked, "\n")[number-1], "\r"), labelled), true
}

// HidesSource reports whether these secrets make one of all that a task says, wherever the keyword stands.
func HidesSource(secrets []string) bool {
	return slices.Contains(secrets, NoLog) || slices.Contains(secrets, NoDiff)
}

func hides(line string) bool {
	return slices.ContainsFunc(hiding.FindAllStringSubmatch(line, -1), func(match []string) bool {
		return !slices.Contains([]string{"false", "no", "off"}, strings.ToLower(match[1]))
	})
}

func labelsCredential(line string) bool {
	return slices.ContainsFunc(labelLine.FindAllStringSubmatch(line, -1), func(match []string) bool { return IsCredential(match[1]) })
}

// block is a YAML mapping, by the first lines of its entries. head is the one that leads to the line in question.
type block struct {
	head    string
	entries []string
}

// blocksAround returns the mappings that a line is in, innermost first.
func blocksAround(lines []string, at int) (blocks []block) {
	for at >= 0 {
		depth := indentOf(lines[at])
		found, first := block{head: lines[at]}, at
		for first > 0 && !startsItem(lines[first], depth) && isWithin(lines[first-1], depth) {
			first--
		}
		for i := first; i < len(lines) && (i == first || isWithin(lines[i], depth) && !startsItem(lines[i], depth)); i++ {
			if indentOf(lines[i]) == depth {
				found.entries = append(found.entries, lines[i])
			}
		}
		blocks = append(blocks, found)
		for at = first - 1; at >= 0 && isWithin(lines[at], depth); {
			at--
		}
	}
	return blocks
}

// indentOf counts the dash of a list's item too, so that the keys of one mapping have the same.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }

func startsItem(line string, depth int) bool {
	return indentOf(line) == depth && strings.Contains(line[:depth], "-")
}

func isWithin(line string, depth int) bool {
	text := strings.TrimSpace(line)
	return text == "" || text[0] == '#' || indentOf(line) >= depth
}

// AssignsCredential reports whether a text in any format gives a value to a credential's name.
func AssignsCredential(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.ContainsAny(line, ":=") && maskAssignments(line, false) != line {
			return true
		}
	}
	return false
}

// MaskedOutput is Masked for what a program has printed. It also hides what is given to a credential's name.
func MaskedOutput(text string) string {
	lines := strings.Split(Masked(text), "\n")
	for i, line := range lines {
		lines[i] = maskAssignments(line, false)
	}
	return strings.Join(lines, "\n")
}

func maskAssignments(line string, labelled bool) string {
	for _, at := range slices.Backward(inURL.FindAllStringSubmatchIndex(line, -1)) {
		start, end := max(at[4], at[8]), max(at[5], at[9])
		line = line[:start] + stars(line[start:end]) + line[end:]
	}
	for _, at := range slices.Backward(assignment.FindAllStringSubmatchIndex(line, -1)) {
		name, rest := line[at[2]:at[3]], line[at[1]:]
		if !IsCredential(name) && !IsCredentials(name) && (!labelled || name != "value") {
			continue
		}
		value := valueAfter.FindString(rest)
		if strings.HasSuffix(line[:at[0]], "?") || strings.HasSuffix(line[:at[0]], "&") || IsCredential(name) && isCollection.MatchString(value) {
			continue // Those have been looked into.
		} else if strings.Trim(line[:at[0]], ` -"'`) == "" && strings.Contains(line[at[3]:at[1]], ":") {
			value = rest // In YAML's block style a value may have spaces.
		}
		if CouldBeCredential(strings.Trim(value, `"'`)) && !reference.MatchString(value) && !keyLine.MatchString(name+": "+value) {
			line = line[:at[1]] + stars(value) + rest[len(value):]
		}
	}
	return line
}

func stars(secret string) string {
	lines := strings.Split(secret, "\n")
	for i, line := range lines {
		lines[i] = strings.Repeat("*", utf8.RuneCountInString(line))
	}
	return strings.Join(lines, "\n")
}
