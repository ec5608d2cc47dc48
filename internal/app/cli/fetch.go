package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/fetch"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/warning"
)

// mirrorsVariable holds values of --mirror, parted by white space.
const mirrorsVariable = "ROLEC_MIRRORS"

// The values of --list.
const (
	listAll      = "all"
	listFiles    = "files"
	listImages   = "images"
	listPackages = "packages"
)

var fetchDefaults = fetch.Options{Jobs: 4, Retries: 4, Timeout: 30 * time.Second, Pause: time.Second / 2}

// parseMirrors reads values of --mirror, and those in the environment.
func parseMirrors(texts []string) (mirrors []fetch.Mirror, err error) {
	for _, text := range append(texts, strings.Fields(os.Getenv(mirrorsVariable))...) {
		mirror, err := fetch.ParseMirror(text)
		if err != nil {
			return nil, err
		}
		mirrors = append(mirrors, mirror)
	}
	return mirrors, nil
}

func (a *app) fetchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fetch [PLAYBOOK]",
		Short: "Cache all that the hosts would download, and pin it in rolec.lock",
		Long: "Download the hosts' files, images and packages into the cache, and pin their digests in rolec.lock. " +
			"Hosts that are built later accept only those files, and \"rolec bundle\" packs it all. PLAYBOOK is site.yml by default.\n\n" +
			"$ROLEC_CACHE_DIR moves the cache, and $" + mirrorsVariable + " can hold values for --mirror.",
		Example: "  rolec fetch\n  rolec fetch --mirror registry.k8s.io=mirror.example/k8s\n  rolec fetch --from /mnt/bundle\n  rolec fetch --list=images\n  rolec fetch --modules",
		Args:    cobra.MaximumNArgs(1),
	}
	project, flags := addProjectFlags(command), command.Flags()
	options, list := fetchDefaults, choice{among: []string{listAll, listFiles, listImages, listPackages}}
	list.addTo(command, "list", "fetch nothing, and print what is needed of this `KIND`")
	flags.Lookup("list").NoOptDefVal = listAll
	from := flags.StringArray("from", nil, "download nothing, and take files from `DIR`: an unpacked bundle, or any folder")
	mirrors := flags.StringArray("mirror", nil, "use a mirror: `FROM=TO` replaces FROM with TO at the start of a URL or an image's name")
	flags.BoolVar(&options.Update, "update", false, "accept content that differs from its pin, and pin it anew; resolve packages again")
	noPackages := flags.Bool("no-packages", false, "leave packages out")
	modules := flags.Bool("modules", false, "download nothing, and pin Ansible's modules anew, as they are installed here")
	flags.IntVarP(&options.Jobs, "jobs", "j", options.Jobs, "transfer up to `N` files at a time")
	flags.IntVar(&options.Retries, "retries", options.Retries, "try a transfer again up to `N` times")
	flags.DurationVar(&options.Timeout, "timeout", options.Timeout, "give up on a server that is silent for `DURATION`")
	flags.StringVar(&project.Group, "group", "", "fetch for the config that serves any member of `GROUP`")
	command.MarkFlagsMutuallyExclusive("list", "from")
	command.MarkFlagsMutuallyExclusive("list", "update")
	command.MarkFlagsMutuallyExclusive("modules", "list")
	command.MarkFlagsMutuallyExclusive("modules", "from")
	command.MarkFlagsMutuallyExclusive("modules", "update")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if options.Jobs < 1 || options.Retries < 0 || options.Timeout <= 0 {
			return errors.New("--jobs and --timeout must be above 0, and --retries cannot be below it")
		}
		var err error
		if options.Mirrors, err = parseMirrors(*mirrors); err != nil {
			return err
		}
		options.From = lists.Map(*from, a.path)
		project.IgnorePins, project.RepinModules, project.ModulesFromLock = true, *modules, !*modules
		if *modules {
			project.AllowUnprepared = true // Preparing may need the new pins.
			return a.pinModules(project.options(a.dir, args))
		}
		return a.fetch(project.options(a.dir, args), options, strings.Join(list.chosen, ""), !*noPackages)
	}
	return command
}

func (a *app) fetch(project compiler.Options, options fetch.Options, list string, withPackages bool) error {
	sweep(project)
	programs, problems := compiler.Compile(project)
	if problems.HasErrors() {
		return a.report(warning.Unsilenced(problems, programs), false)
	}
	home := lockHome(project)
	lock, err := lockfile.Read(home)
	if err != nil {
		return a.fail(err)
	}
	needs, problems := artifacts.ListAll(programs)
	redacted := sync.OnceValue(func() []*ir.Program {
		project.Redact = true
		redacted, _ := compiler.Compile(project) // What it cannot compile counts as a secret.
		return redacted
	})
	problems = append(problems, artifacts.DropSecretNames(needs, redacted)...)
	for _, own := range needs {
		own.FollowPins(lock.Pins)
	}
	if withPackages {
		options.Packages, options.Dir, options.Owner = packages.OfAll(needs, lock.Pins, redacted), project.Dir, ownerOf(project, home)
	}
	if list != "" {
		a.listNeeds(needs, options.Packages, lock.Pins, list)
		return a.report(problems, false)
	}
	cacheDir, err := artifacts.UserCacheDir()
	if err != nil {
		return a.fail(err)
	}
	options.Cache, options.Pins = artifacts.CacheAt(cacheDir), lock.Pins

	ctx, stop := untilInterrupted()
	defer stop()
	endBars := showBars(a.stderr, &options)
	result, failures := fetch.Run(ctx, needs, options)
	endBars()
	if result.Refused {
		a.say("nothing was fetched, and %s is as it was", lockfile.Name)
		return a.report(append(problems, failures...), false)
	}
	items := result.Items
	// What did arrive is pinned even so, and the next run goes on from there.
	failures.Add(fetch.Record(home, items, options.Update))
	failures.Add(fetch.RecordSets(home, result, options))

	cached := 0
	for _, item := range items {
		if item.WasCached {
			cached++
		} else if item.From != "" {
			a.say("took %s for %s, by its name (%s)", wording.Printable(item.From), item.Name, byteSize(item.Size))
		} else {
			a.say("fetched %s (%s)", strings.TrimSpace(item.Name+" "+item.Arch), byteSize(item.Size))
		}
	}
	a.say("%d fetched, %d already in the cache", len(items)-cached, cached)
	return a.report(append(problems, failures...), false)
}

// listNeeds prints names alone for one kind, and for all kinds the columns KIND, ARCH, NAME and DIGEST.
func (a *app) listNeeds(all []*artifacts.Needs, requests []*packages.Request, pins lockfile.Pins, list string) {
	var lines []string
	add := func(kinds, arch, name, digest string) {
		name = wording.Printable(name)
		switch list {
		case kinds:
			lines = append(lines, name)
		case listAll:
			lines = append(lines, strings.Join([]string{strings.TrimSuffix(kinds, "s"), arch, name, cmp.Or(digest, "-")}, "\t"))
		}
	}
	for _, needs := range all {
		arch := needs.Program.Host.Arch
		for _, d := range needs.Downloads {
			add(listFiles, arch, d.Name, cmp.Or(d.Checksum.Digest(), pins.Downloads[d.Name].Digest))
		}
		for _, image := range needs.Images {
			add(listImages, arch, image.Name, pins.Images[image.Name][arch])
		}
	}
	for _, request := range requests {
		for _, listed := range listedPackages(request, pins) {
			add(listPackages, request.Host.Arch, listed.Name, listed.Digest)
		}
	}
	for _, line := range lists.Distinct(lines) {
		fmt.Fprintln(a.stdout, line)
	}
}
