package regex

import (
	"fmt"
	"strings"
)

// Program is a pattern in the language of awk/matcher.awk, which describes it.
type Program struct {
	// Parts have a hole between each two of them. Its text goes there as
	// Escape writes it.
	Parts []string
	// Words and Digits say which tables of characters the matcher needs.
	Words, Digits bool
}

// holeByte stands for a hole until the program is cut into parts.
const holeByte = "\x00"

// Program returns the pattern for the backtracking matcher.
func (p Portable) Program() Program {
	a := &assembler{registers: 2 * p.Groups()}
	a.emit("%s", strings.Join(p.names, ",")+",")
	a.assemble(p.root)
	a.emit(".")
	if at, ok := a.leadingRun(p.root); ok {
		a.words[at] = "*" + a.words[at][1:]
	}
	return Program{
		Parts:  strings.Split(strings.Join(a.words, " "), holeByte),
		Words:  a.categories&(wordChars|nonWordChars) != 0,
		Digits: a.categories&(digits|nonDigits) != 0,
	}
}

type assembler struct {
	words      []string
	registers  int
	categories categories
	// readsGroups says that what a group holds can decide the match.
	readsGroups bool
}

func (a *assembler) emit(format string, args ...any) {
	a.words = append(a.words, fmt.Sprintf(format, args...))
}

// forward emits an instruction whose last operand is a distance. Calling the
// result sets that to lead to the next instruction emitted.
func (a *assembler) forward(format string, args ...any) (land func()) {
	at := len(a.words)
	a.emit(format, args...)
	return func() { a.words[at] += fmt.Sprint(len(a.words) - at) }
}

func (a *assembler) assemble(n node) {
	switch n := n.(type) {
	case sequence:
		a.sequence(n)
	case alternation:
		a.alternation(n)
	case charSet:
		a.run(n, 1, 1)
	case hole:
		a.emit("%s%s", choose(n.ignoreCase, "~", "="), holeByte)
	case repeat:
		a.repeat(n)
	case *capture:
		a.emit("(%d", 2*n.number-1)
		a.assemble(n.body)
		a.emit("(%d", 2*n.number)
	case atomic:
		a.subprogram("@", 0, n.body)
	case lookaround:
		width, _ := n.body.width()
		a.subprogram(choose(n.negated, "!", "&"), choose(n.behind, width, 0), n.body)
	case backreference:
		a.readsGroups = true
		a.emit("#%d,%d", n.group.number, choose(n.ignoreCase, 1, 0))
	case conditional:
		a.readsGroups = true
		a.branch(a.forward("?%d,", n.number), n.yes, n.no)
	case boundary:
		a.assemble(n.spelledOut())
	case anchor:
		a.emit("^%d", n)
	}
}

// sequence joins printable characters into literals, which is shorter and
// leaves the program recognisable.
func (a *assembler) sequence(items sequence) {
	joining := false
	for _, item := range items {
		set, _ := item.(charSet)
		char, ok := set.only()
		if ok = ok && ' ' <= char && char <= '~'; !ok {
			a.assemble(item)
		} else {
			if !joining {
				a.emit("=")
			}
			a.words[len(a.words)-1] += choose(char == ' ' || char == '\\', `\`, "") + string(char)
		}
		joining = ok
	}
}

func (a *assembler) alternation(branches alternation) {
	var exits []func()
	last := len(branches) - 1
	for _, branch := range branches[:last] {
		next := a.forward("|")
		a.assemble(branch)
		exits = append(exits, a.forward(">"))
		next()
	}
	a.assemble(branches[last])
	for _, exit := range exits {
		exit()
	}
}

func (a *assembler) branch(otherwise func(), yes, no node) {
	a.assemble(yes)
	exit := a.forward(">")
	otherwise()
	a.assemble(no)
	exit()
}

func (a *assembler) subprogram(op string, back int, body node) {
	exit := a.forward("%s%d,", op, back)
	a.assemble(body)
	a.emit(")")
	exit()
}

func (a *assembler) repeat(r repeat) {
	most := choose(r.most == unbounded, -1, r.most)
	if set, ok := r.body.(charSet); ok && !r.lazy {
		a.run(set, r.least, most)
		return
	}
	if set, ok := r.body.(charSet); ok && r.most == unbounded {
		a.lazyRun(set, r.least)
		return
	}
	counter := a.registers + 1
	a.registers += 2
	a.emit("{%d", counter)
	top := len(a.words)
	exit := a.forward("%s%d,%d,%d,", choose(r.lazy, "-", "+"), r.least, most, counter)
	a.assemble(r.body)
	a.emit(">%d", top-len(a.words))
	exit()
}

// lazyRun needs no counter, whose earlier values would fill the stack in a long text.
func (a *assembler) lazyRun(set charSet, least int) {
	if least > 0 {
		a.run(set, least, least)
	}
	exit := a.forward("<")
	a.run(set, 1, 1)
	a.emit(">-2")
	exit()
}

func (a *assembler) run(set charSet, least, most int) {
	a.categories |= set.categories
	var members strings.Builder
	for _, r := range set.ranges {
		fmt.Fprintf(&members, ",%d,%d", r.low, r.high)
	}
	letters := choose(set.negated, "^", "")
	for i, letter := range "dDwW" {
		letters += choose(set.categories&(1<<i) != 0, string(letter), "")
	}
	a.emit("[%d,%d,%s%s", least, most, letters, members.String())
}

// leadingRun returns the instruction for a start such as .* or \s+. Where a
// match fails with that, none can begin inside the run either, and not trying
// keeps the search from taking quadratic time.
func (a *assembler) leadingRun(n node) (at int, ok bool) {
	for at = 1; !a.readsGroups; {
		switch first := n.(type) {
		case sequence:
			if len(first) == 0 {
				return 0, false
			}
			n = first[0]
		case *capture:
			n, at = first.body, at+1
		case repeat:
			return at, first.most == unbounded && !first.lazy && a.words[at][0] == '['
		default:
			return 0, false
		}
	}
	return 0, false
}
