package jinja

// symbols lists the names that one scope of the text uses.
//
// Jinja settles where a name lives when it compiles. If the outermost scope to
// use a name starts by setting it, the name is that scope's, and an inner scope
// that reads it earlier finds it undefined even if the host has such a variable.
type symbols struct {
	outer *symbols
	// setFirst tells for each name whether its first use sets it, outside any if.
	setFirst map[string]bool
}

func newSymbols(outer *symbols) *symbols { return &symbols{outer, map[string]bool{}} }

func (s *symbols) use(name string, sets bool) {
	if _, seen := s.setFirst[name]; !seen {
		s.setFirst[name] = sets
	}
}

func (s *symbols) isLocal(name string) (local bool) {
	for ; s != nil; s = s.outer {
		if sets, seen := s.setFirst[name]; seen {
			local = sets
		}
	}
	return local
}

// reading is a use of a variable, kept until all scopes around it are read.
type reading struct {
	variable *variable
	scope    *symbols
}

func (p *parser) variable(at offset, name string) expression {
	v := &variable{offset: at, name: name}
	p.reads[name]++
	p.symbols.use(name, false)
	p.readings = append(p.readings, reading{v, p.symbols})
	return v
}

func (p *parser) sets(to target) {
	for _, part := range to.parts {
		p.sets(part)
	}
	p.symbols.use(to.name, to.attribute == "" && !p.inIf)
}
