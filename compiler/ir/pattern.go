package ir

// Pattern is a regular expression with Python's syntax and meaning.
type Pattern struct {
	// Source is a Text, or a concatenation of Text and holes: OpRegexEscape or OpPlainPattern.
	Source                        Expr
	IgnoreCase, Multiline, DotAll bool
}

// PatternSigns are the characters with a meaning in a pattern, less the dot.
const PatternSigns = `\^$*+?{}[]|()`

// Split returns the known parts of the pattern, and the hole that
// stands between each two of them. It reports false if Source has another form.
func (p Pattern) Split() (parts []string, holes []Expr, ok bool) {
	parts = []string{""}
	for _, part := range flatten(OpConcat, []Expr{p.Source}) {
		if text, known := Known(part); known {
			parts[len(holes)] += text
		} else if apply, _ := part.(*Apply); apply != nil && (apply.Op == OpRegexEscape || apply.Op == OpPlainPattern) {
			parts, holes = append(parts, ""), append(holes, part)
		} else {
			return nil, nil, false
		}
	}
	return parts, holes, true
}

// Search is the List of the first match in Subject: the whole of it and then
// each group, with "" for one that took no part. With no match it is empty.
type Search struct {
	Pattern Pattern
	Subject Expr
	// All goes on to list every further match in the same way.
	All bool
}

// Substitute is Subject with matches replaced, as by Python's re.sub.
type Substitute struct {
	Pattern Pattern
	Subject Expr
	// Replacement may refer to groups, as \1 or \g<name>.
	Replacement Expr
	// Limit is the most matches to replace, or 0 for all.
	Limit int
}

// Type implements Expr.
func (*Search) Type() Type { return List }

// Type implements Expr.
func (*Substitute) Type() Type { return String }

func (s *Search) parts() []Expr     { return []Expr{s.Pattern.Source, s.Subject} }
func (s *Substitute) parts() []Expr { return []Expr{s.Pattern.Source, s.Subject, s.Replacement} }
