// Package fetch fills the cache, from the network or from folders.
//
// Whatever the source, bytes enter the cache only once they have passed every
// check that is known for them: the pin, the task's checksum, an image's manifest.
package fetch

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// Options say how to fetch.
type Options struct {
	Cache artifacts.Cache
	Pins  lockfile.Pins
	// Packages has what the hosts want of them, and Dir is where the paths of their keys start.
	Packages []*packages.Request
	Dir      string
	// Owner, if set, names the playbook and the inventories, and says that Packages is for all their hosts.
	Owner string
	// Update ignores the pins.
	Update bool
	// From lists folders that take the place of the network.
	From    []string
	Mirrors []Mirror
	// Jobs bounds the transfers at one time, and Retries the attempts at each after the first.
	Jobs, Retries int
	// Timeout bounds each silence of a server. Pause is the wait before the first retry.
	Timeout, Pause time.Duration
	// Watch, if set, sees each transfer. A size that is not known is -1.
	Watch func(label string, size int64, content io.ReadCloser) io.ReadCloser
}

// Result is what a run has fetched.
type Result struct {
	// Items are in order of name.
	Items []Item
	Sets  []Set
	// Incomplete says that some host may still need a set of the lock that is none of these.
	Incomplete bool
	// Refused says that a repository was not what its keys or its pins say. The cache is then as it was, and there is nothing to record.
	Refused bool
}

// Item is a file, a package or an image that the cache now has.
type Item struct {
	Name string
	// Arch is empty for a file, and FileName for an image.
	Arch, FileName string
	Digest         string
	Size           int64
	// From is the file of --from that was taken for a download, if its name alone chose it.
	From string
	// WasCached says that nothing had to be copied.
	WasCached bool
	// IsPackage says that its pin is in a Set.
	IsPackage bool
}

// body is content on its way.
type body struct {
	io.ReadCloser
	size int64
	// name is what the source calls a file, and origin how a message names the source.
	name, origin string
}

// source is the network, or the folders of --from. A digest that is passed is the one wanted, if any.
type source interface {
	file(ctx context.Context, d *artifacts.Download, digest string) (*body, error)
	// root returns the manifest or index that an image's name leads to.
	root(ctx context.Context, image *artifacts.Image, digest string) (*body, error)
	manifest(ctx context.Context, image *artifacts.Image, digest string) (*body, error)
	blob(ctx context.Context, image *artifacts.Image, digest string) (*body, error)
	pinnedPackage(ctx context.Context, source packages.Source, pin lockfile.Package) (*body, error)
}

type fetcher struct {
	Options
	source source
	// offered holds the pins of the bundles in From.
	offered lockfile.Pins
	// blobs holds a mutex for each digest, so that images with a common layer fetch it once.
	blobs memo.Values[string, *sync.Mutex]
	// seenPackages holds the digests of those that are among the items.
	seenPackages sync.Map

	sets                []Set
	incomplete, refused bool

	mu       sync.Mutex
	items    []Item
	problems diag.List
}

// Run fetches all that it can.
func Run(ctx context.Context, all []*artifacts.Needs, options Options) (Result, diag.List) {
	f := &fetcher{Options: options, source: newNetwork(options)}
	files, images := group(all)
	if len(options.From) > 0 {
		folders, err := openFolders(options.From, files)
		if f.problems.Add(err); err != nil {
			return Result{Incomplete: true}, f.problems
		}
		f.source, f.offered = folders, folders.pins
	}
	f.Cache.Sweep()

	if f.packages(ctx, files); f.refused {
		return Result{Refused: true}, f.problems
	}
	var imageJobs []func()
	for _, same := range images {
		imageJobs = append(imageJobs, func() { f.image(ctx, same) })
	}
	f.files(ctx, files, imageJobs...)

	slices.SortFunc(f.items, func(a, b Item) int { return strings.Compare(a.Name+" "+a.Arch, b.Name+" "+b.Arch) })
	slices.SortStableFunc(f.problems, func(a, b *diag.Diagnostic) int { return strings.Compare(a.Message, b.Message) })
	result := Result{Items: f.items, Sets: f.sets, Incomplete: f.incomplete || ctx.Err() != nil}
	if ctx.Err() != nil {
		return result, diag.List{diag.Errorf(diag.Pos{}, "interrupted").WithHint("run it again: what was complete is kept")}
	}
	return result, f.problems
}

// files fetches some, and does other jobs meanwhile. Lists of checksums come first, as they judge other files.
func (f *fetcher) files(ctx context.Context, files map[string][]*artifacts.Download, others ...func()) {
	var lists, rest []func()
	for _, same := range files {
		job := func() { f.file(ctx, same) }
		if slices.ContainsFunc(same, func(d *artifacts.Download) bool { return d.IsSums }) {
			lists = append(lists, job)
		} else {
			rest = append(rest, job)
		}
	}
	f.inParallel(lists)
	f.inParallel(append(rest, others...))
}

type imageKey struct{ name, arch string }

// group brings together the steps that want one file, and the hosts that want one image.
func group(all []*artifacts.Needs) (files map[string][]*artifacts.Download, images map[imageKey][]*artifacts.Image) {
	files, images = map[string][]*artifacts.Download{}, map[imageKey][]*artifacts.Image{}
	for _, needs := range all {
		for _, d := range needs.Downloads {
			files[d.Name] = append(files[d.Name], d)
		}
		for _, image := range needs.Images {
			key := imageKey{image.Name, image.Host.Arch}
			images[key] = append(images[key], image)
		}
	}
	return files, images
}

func (f *fetcher) inParallel(jobs []func()) {
	slots := make(chan struct{}, max(f.Jobs, 1))
	var running sync.WaitGroup
	for _, job := range jobs {
		slots <- struct{}{}
		running.Go(func() {
			job()
			<-slots
		})
	}
	running.Wait()
}

func (f *fetcher) done(item Item) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.items = append(f.items, item)
}

func (f *fetcher) report(problems ...*diag.Diagnostic) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.problems = append(f.problems, problems...)
}

// store copies what open returns into the cache, with retries.
func (f *fetcher) store(ctx context.Context, label, arch string, open func() (*body, error), accept func(artifacts.Entry, *body) error) (entry artifacts.Entry, err error) {
	err = f.retrying(ctx, func() error {
		b, err := open()
		if err != nil {
			return err
		}
		content := b.ReadCloser
		if f.Watch != nil {
			content = f.Watch(label, b.size, content)
		}
		defer content.Close()
		entry, err = f.Cache.Store(arch, interruptible{ctx, content}, func(e artifacts.Entry) error { return accept(e, b) })
		return err
	})
	return entry, err
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
