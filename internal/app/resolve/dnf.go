package resolve

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
)

// dnf's command installs only for root, even into a private folder. Its library has no such rule.
//
//go:embed solver.py
var solver string

// dnf has dnf's library solve, on copies of the indexes that have been verified.
type dnf struct {
	Job
	python string
	// repos has one for each of the sources.
	repos []*dnfRepo
	// origins has, by digest, the repository of each package that was found in one.
	origins map[string]*dnfRepo
	// folders counts the repositories that were made of files.
	folders int
}

func openDnf(ctx context.Context, job Job) (Resolver, error) {
	d := &dnf{Job: job, origins: map[string]*dnfRepo{}}
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return nil, err
	}
	// The first python3 on the PATH is often not the system's.
	pythons := []string{"python3", "/usr/bin/python3", "/usr/libexec/platform-python"}
	_, err := exec.LookPath("rpmkeys")
	at := slices.IndexFunc(pythons, func(python string) bool {
		return err == nil && d.command(ctx, python, "-Ic", "import dnf.base").Run() == nil
	})
	if at < 0 {
		return nil, diag.Errorf(job.Wants[0].Pos, "this machine lacks python3-dnf or rpm").
			WithHint("install both, or run rolec fetch once in a Linux container that has them, and commit rolec.lock: pinned packages need no dnf")
	}
	d.python = pythons[at]
	// No other failure may hide that of a signature.
	var mild error
	for i, source := range d.Sources {
		repo := &dnfRepo{dnf: d, Source: source, id: fmt.Sprint("source", i)}
		err := repo.open(ctx)
		if _, isDistrusted := errors.AsType[Distrust](err); isDistrusted {
			return nil, err
		} else if d.repos = append(d.repos, repo); mild == nil {
			mild = err
		}
	}
	return d, mild
}

func (d *dnf) path(name string) string { return filepath.Join(d.Dir, name) }

func (d *dnf) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = d.Dir, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "HOME=" + d.Dir, "TMPDIR=" + d.Dir}
	return cmd
}

// dnfQuestion is what solver.py reads.
type dnfQuestion struct {
	Root, Arch, Release, ModulePlatform string
	Repositories                        []localRepo
	Batches                             []*dnfBatch
	Keep                                []lockfile.Package
}

type localRepo struct {
	ID, Folder string
	Settings   map[string]string
}

// dnfBatch is some wants that dnf may be asked for at once.
type dnfBatch struct {
	Wants                 []dnfWant
	Repositories, Exclude []string
	Weak, Best            bool
}

// dnfWant has the place of a Want. File, if set, is the ID of a repository that has only its package.
type dnfWant struct {
	Index      int
	Spec, File string
	// Provides is for the solver's own wants.
	Provides bool
}

// dnfAnswer is what solver.py prints. Lacks and Index are places of wants.
type dnfAnswer struct {
	Packages []dnfPackage
	Lacks    []int
	Stuck    *struct {
		Index  int
		Report string
	}
}

type dnfPackage struct {
	Name, Version, Arch, Repository, Location, Base string
	Checksum                                        rpm.Checksum
}

// Resolve implements Resolver.
func (d *dnf) Resolve(ctx context.Context, wants []packages.Want, keep []Kept) (*Solution, error) {
	question, err := d.question(wants, keep)
	if err != nil {
		return nil, err
	}
	input, _ := json.Marshal(question) // Its types have nothing that JSON cannot hold.
	var complaints bytes.Buffer
	cmd := d.command(ctx, d.python, "-Ic", solver)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	var answer dnfAnswer
	if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &answer) != nil {
		return nil, diag.Errorf(wants[0].Pos, "dnf failed: %s", d.oneLine(complaints.String()))
	} else if answer.Stuck != nil {
		want := wants[answer.Stuck.Index]
		return nil, diag.Errorf(want.Pos, "dnf cannot install %s: %s", want.Spec, d.oneLine(answer.Stuck.Report)).WithHint("check that the hosts' repositories have all that it needs")
	}
	var solution Solution
	for _, at := range answer.Lacks {
		solution.Lacks = append(solution.Lacks, wants[at].Spec)
	}
	for _, p := range answer.Packages {
		found, err := d.identify(ctx, p, keep)
		if err != nil {
			return nil, err
		} else if found.Digest != "" && !slices.ContainsFunc(solution.Packages, func(other Found) bool { return other.Digest == found.Digest }) {
			solution.Packages = append(solution.Packages, found)
		}
	}
	return &solution, nil
}

func (d *dnf) question(wants []packages.Want, keep []Kept) (*dnfQuestion, error) {
	q := &dnfQuestion{Root: d.path("root"), Arch: platform.Machines[d.Host.Arch], Release: d.Release()}
	if found, _ := platform.Find(d.Host.Platform); found.OS != nil && (q.Release == "8" || q.Release == "9") {
		q.ModulePlatform = "platform:el" + q.Release
	}
	for _, repo := range d.repos {
		q.Repositories = append(q.Repositories, localRepo{repo.id, d.path(repo.id), repo.Options})
	}
	var cached []*rpm.Package
	for _, kept := range keep {
		if p, err := rpm.Read(kept.File); err == nil {
			cached = append(cached, p)
		}
		q.Keep = append(q.Keep, kept.Package)
	}
	// The repositories may have dropped these.
	keptID, err := d.offer(q, cached...)
	if err != nil {
		return nil, err
	}
	batches := map[string]*dnfBatch{}
	for i, want := range wants {
		// A want that the node may skip must not decide among the alternatives of one that it does not.
		key := fmt.Sprintf("%t %q", want.May, want.Options)
		if batches[key] == nil {
			batches[key] = d.batchFor(want, keptID)
			q.Batches = append(q.Batches, batches[key])
		}
		file, err := d.fileOf(q, want)
		if err != nil {
			return nil, err
		}
		batches[key].Wants = append(batches[key].Wants, dnfWant{Index: i, Spec: want.Spec, File: file})
	}
	return q, nil
}

func (d *dnf) batchFor(want packages.Want, keptID string) *dnfBatch {
	batch := &dnfBatch{
		Repositories: []string{keptID}, Exclude: want.Patterns(packages.Exclude),
		Weak: !slices.Contains(want.Options, packages.NoWeakDependencies), Best: !slices.Contains(want.Options, packages.NoBest),
	}
	for _, repo := range d.repos {
		if !repo.IsFile && want.Uses(repo.Source) {
			batch.Repositories = append(batch.Repositories, repo.id)
		}
	}
	return batch
}

// fileOf returns dnfWant.File.
func (d *dnf) fileOf(q *dnfQuestion, want packages.Want) (id string, err error) {
	if want.At != nil {
		return d.repos[slices.IndexFunc(d.repos, func(repo *dnfRepo) bool { return repo.String() == want.At.String() })].id, nil
	} else if want.File == nil {
		return "", nil
	}
	p, err := d.readFile(want)
	if err != nil {
		return "", err
	}
	return d.offer(q, p)
}

func (d *dnf) readFile(want packages.Want) (*rpm.Package, error) {
	content, err := d.Read(want.File)
	if err != nil {
		return nil, err
	}
	p, err := rpm.Parse(bytes.NewReader(content))
	if err != nil {
		return nil, diag.Errorf(want.Pos, "cannot read %s: %v", want.Spec, err).WithHint("check where it comes from")
	}
	return p, nil
}

// offer adds a repository of packages that are at hand, and returns its ID.
func (d *dnf) offer(q *dnfQuestion, all ...*rpm.Package) (id string, err error) {
	d.folders++
	id = fmt.Sprint("files", d.folders)
	q.Repositories = append(q.Repositories, localRepo{ID: id, Folder: d.path(id)})
	return id, d.writeIndex(id, all...)
}

func (d *dnf) writeIndex(id string, all ...*rpm.Package) (err error) {
	byPath := map[string]*rpm.Package{}
	for _, p := range all {
		byPath[p.SHA256+".rpm"] = p
	}
	for name, content := range rpm.Index(byPath) {
		err = errors.Join(err, writeFile(d.path(id+"/"+name), content))
	}
	return err
}

// identify returns a package's pin. That is empty for a file that a task puts on the host.
func (d *dnf) identify(ctx context.Context, p dnfPackage, keep []Kept) (found Found, err error) {
	pin := lockfile.Package{Name: p.Name, Version: p.Version, Arch: p.Arch, Digest: p.Checksum.Type + ":" + p.Checksum.Hex}
	at := slices.IndexFunc(d.repos, func(repo *dnfRepo) bool { return repo.id == p.Repository })
	if at >= 0 {
		repo := d.repos[at]
		if pin.Origin, pin.Path = repo.Origin(), escapePath(p.Location); repo.IsFile {
			pin.Path = repo.Parts[0]
		} else if p.Base != "" || strings.Contains(p.Location, "://") {
			return found, diag.Errorf(repo.Pos, "%s keeps %s on another server", repo, pin.Name).WithHint("name that server's own repository")
		} else if pin.Digest, err = repo.digest(ctx, pin.Path, p.Checksum); err != nil {
			return found, err
		}
		if words := pin.Name + pin.Version + pin.Arch; strings.Contains(words, " ") || wording.Printable(words) != words || !lockfile.IsDigest(pin.Digest) {
			return found, diag.Errorf(repo.Pos, "%s has an entry that is not valid: %q", repo, pin)
		}
		found, d.origins[pin.Digest] = Found{pin, repo.String()}, repo
	}
	if kept := slices.IndexFunc(keep, func(kept Kept) bool { return kept.Digest == pin.Digest }); kept >= 0 && (at < 0 || !d.repos[at].IsFile) {
		return Found{Package: keep[kept].Package}, nil
	}
	return found, nil
}

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

var sourceID = regexp.MustCompile(`\b(source|files)\d+\b`)

// oneLine returns the end of what dnf or rpm says, with the repositories' own names.
func (d *dnf) oneLine(text string) string {
	text = sourceID.ReplaceAllStringFunc(strings.ReplaceAll(text, d.Dir, ""), func(id string) string {
		if at := slices.IndexFunc(d.repos, func(repo *dnfRepo) bool { return repo.id == id }); at >= 0 {
			return d.repos[at].Parts[0]
		}
		return "a file"
	})
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return wording.Printable(strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-8):], " ")), " "))
}
