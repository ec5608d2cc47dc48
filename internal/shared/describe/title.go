package describe

import (
	"fmt"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Titles names each task of a program so that the name alone leads to the place
// where it is written. Where places share a title, the second has "#2" after it.
func Titles(p *ir.Program) map[ir.Origin]string {
	type written struct {
		title, file  string
		line, column int
	}
	titles, known, uses := map[ir.Origin]string{}, map[written]string{}, map[string]int{}
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		pos := task.Origin.Pos
		at := written{task.Origin.Title(), pos.File(), pos.Line, pos.Column}
		if _, seen := known[at]; !seen {
			known[at] = at.title
			uses[at.title]++
			if uses[at.title] > 1 {
				known[at] = fmt.Sprintf("%s #%d", at.title, uses[at.title])
			}
		}
		titles[task.Origin] = known[at]
	}
	return titles
}
