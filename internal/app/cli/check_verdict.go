package cli

import (
	"strconv"

	"github.com/rolec/rolec/internal/app/verdict"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

const hostsInVerdict = 6

var verdictRows = []struct {
	title string
	holds func(verdict.Host) bool
}{
	{"boot unattended", func(host verdict.Host) bool { return host.BootsUnattended }},
	{"need rolec prepare", func(host verdict.Host) bool { return host.NeedsPrepare }},
	{"need Python", func(host verdict.Host) bool { return host.NeedsPython }},
	{"need a rollout", func(host verdict.Host) bool { return host.NeedsRollout }},
	{"need rolec deliver", func(host verdict.Host) bool { return host.NeedsDeliver }},
}

// printVerdict ends a check with what stops the project, and what its hosts need.
func (a *app) printVerdict(hosts []verdict.Host, blockers []verdict.Blocker) error {
	needs := rowsOfNeeds(hosts)
	if len(blockers) == 0 {
		a.say("no errors for %s", count(len(hosts), "host"))
		return a.table(needs)
	}
	a.say("what stops it:")
	if err := a.table(lists.Map(blockers, rowOfBlocker)); err != nil || len(needs) == 0 {
		return err
	}
	a.say("as far as it compiles:")
	return a.table(needs)
}

func rowOfBlocker(blocker verdict.Blocker) []string {
	row := []string{"", strconv.Itoa(len(blocker.Problems)), blocker.What}
	if pos := blocker.Problems[0].Pos; pos.IsValid() {
		row = append(row, "first at "+pos.String())
	}
	return row
}

func rowsOfNeeds(hosts []verdict.Host) (rows [][]string) {
	for _, row := range verdictRows {
		var names []string
		for _, host := range hosts {
			if row.holds(host) {
				names = append(names, host.Name)
			}
		}
		switch {
		case len(names) == len(hosts) && len(names) > 1:
			rows = append(rows, []string{"", row.title, "all"})
		case len(names) > 0:
			rows = append(rows, []string{"", row.title, wording.List(names, hostsInVerdict)})
		}
	}
	return rows
}
