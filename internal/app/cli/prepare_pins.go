package cli

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/fetch"
	"github.com/rolec/rolec/internal/app/prepare"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// downloadPinner pins the downloads that move from the controller to the nodes, as "rolec fetch" would. The
// secrets hold the lock while a project is prepared, so the compiler has the pins before rolec.lock does.
type downloadPinner struct {
	*app
	options prepare.Options
	// digests is the compiler's Options.Pins, and seen has the downloads that have been dealt with.
	digests  map[string]string
	seen     map[string]bool
	items    []fetch.Item
	done     int
	problems diag.List
}

func (a *app) newDownloadPinner(options prepare.Options) *downloadPinner {
	return &downloadPinner{app: a, options: options, digests: map[string]string{}, seen: map[string]bool{}}
}

// supply pins those that lack a pin or are to be updated, and reports whether the compiler has new ones.
func (p *downloadPinner) supply(asked []answers.Asked, isToUpdate func(answers.Request) bool) (supplied bool) {
	if !slices.ContainsFunc(asked, func(a answers.Asked) bool { return a.Kind == answers.Pin }) {
		return false
	}
	lock, err := lockfile.Read(p.options.Home)
	if p.problems.Add(err); err != nil {
		return false
	}
	var wanted []*artifacts.Needs
	for _, a := range asked {
		if a.Kind != answers.Pin || p.seen[a.Subject] {
			continue
		}
		p.seen[a.Subject] = true
		if updates := isToUpdate(a.Request); updates {
			for _, download := range a.Needs.Downloads {
				delete(lock.Downloads, download.Name)
			}
		} else if lock.Downloads[a.Subject].Digest != "" {
			continue
		}
		p.options.Show(fmt.Sprintf("%s: download and pin %s", a.Pos, a.Subject))
		wanted, p.done = append(wanted, a.Needs), p.done+1
	}
	return len(wanted) > 0 && !p.options.DryRun && p.fetch(wanted, lock.Pins)
}

func (p *downloadPinner) fetch(wanted []*artifacts.Needs, pins lockfile.Pins) (fetched bool) {
	options := fetchDefaults
	mirrors, mirrorsErr := parseMirrors(nil)
	cacheDir, cacheErr := artifacts.UserCacheDir()
	p.problems.Add(mirrorsErr)
	if p.problems.Add(cacheErr); p.problems.HasErrors() {
		return false
	}
	options.Mirrors, options.Cache, options.Pins = mirrors, artifacts.CacheAt(cacheDir), pins
	ctx, stop := untilInterrupted()
	defer stop()
	defer showBars(p.stderr, &options)()
	result, failures := fetch.Run(ctx, wanted, options)
	for _, item := range result.Items {
		p.digests[item.Name] = item.Digest
	}
	p.items, p.problems = append(p.items, result.Items...), append(p.problems, failures...)
	return !failures.HasErrors()
}

// write puts the new pins into rolec.lock, and reports whether that has changed.
func (p *downloadPinner) write() (changed bool) {
	if len(p.items) == 0 {
		return false
	}
	lock, err := lockfile.Read(p.options.Home)
	if err == nil {
		changed = slices.ContainsFunc(p.items, func(item fetch.Item) bool { return lock.Downloads[item.Name].Digest != item.Digest })
		err = fetch.Record(p.options.Home, p.items, len(p.options.Update) > 0)
	}
	p.problems.Add(err)
	return changed && err == nil
}
