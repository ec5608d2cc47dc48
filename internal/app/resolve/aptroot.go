package resolve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/packages"
)

// apt runs apt-get with a folder as its whole system.
type apt struct {
	Job
	// routes has the relay's URL for each of the sources.
	routes []string
	// keptLists counts the indexes of kept packages.
	keptLists int
}

func openApt(ctx context.Context, job Job) (Resolver, error) {
	a := &apt{Job: job}
	if _, err := exec.LookPath("apt-get"); err != nil {
		return nil, diag.Errorf(job.Wants[0].Pos, "this machine has no apt-get").
			WithHint("run rolec fetch once on Debian or Ubuntu, or in a container of either, and commit rolec.lock: pinned packages need no apt")
	} else if strings.ContainsAny(job.Dir, " \t\n\",#%") {
		return nil, diag.Errorf(diag.Pos{}, "apt cannot work in %q", job.Dir).WithHint("name a folder with a plainer name in TMPDIR")
	}
	if err := errors.Join(a.writeSystem(), a.writeSources()); err != nil {
		return nil, err
	}
	if out, err := a.run(ctx, "apt-get", "-q", "update"); err != nil {
		return nil, a.explainUpdate(out)
	}
	return a, nil
}

func (a *apt) path(name string) string { return filepath.Join(a.Dir, name) }

func (a *apt) write(name string, content []byte) error { return writeFile(a.path(name), content) }

func (a *apt) writeSystem() error {
	var config []byte
	for _, setting := range [][2]string{
		// apt reads this file first, and so looks for all others below Dir.
		{"Dir", a.Dir + "/"}, {"Dir::State::status", a.path("status")},
		{"APT::Architecture", a.Host.Arch}, {"APT::Architectures", a.Host.Arch},
		{"APT::Sandbox::User", "root"}, {"Debug::NoLocking", "true"},
		{"APT::Update::Error-Mode", "any"}, {"APT::Cmd::Pattern-Only", "true"}, {"APT::Install-Recommends", "true"},
		{"APT::Get::Always-Include-Phased-Updates", "true"},
		{"Acquire::http::Proxy", a.Relay.Proxy()}, {"Acquire::EnableSrvRecords", "false"},
		// The relay does the waiting and the retrying.
		{"Acquire::http::Timeout", "3600"}, {"Acquire::http::Pipeline-Depth", "0"}, {"Acquire::Retries", "0"},
		{"Acquire::Languages", "none"}, {"Acquire::PDiffs", "false"}, {"Acquire::ForceHash", "sha256"},
	} {
		config = fmt.Appendf(config, "%s \"%s\";\n", setting[0], setting[1])
	}
	problems := []error{a.write("apt.conf", config), a.write("status", nil)}
	for _, folder := range []string{"etc/apt/apt.conf.d", "etc/apt/preferences.d", "etc/apt/trusted.gpg.d", "var/lib/apt/lists/partial", "var/cache/apt/archives/partial", "tmp"} {
		problems = append(problems, os.MkdirAll(a.path(folder), 0o700))
	}
	for i, file := range a.Preferences {
		content, err := a.Read(file)
		problems = append(problems, err, a.write(fmt.Sprintf("etc/apt/preferences.d/%04d", i), content))
	}
	return errors.Join(problems...)
}

func (a *apt) writeSources() error {
	trusted, err := a.writeKeys("etc/apt/trusted.gpg.d/", append([]*packages.File{{Local: a.Archive.Keyring, Optional: true}}, a.Keys...))
	if err != nil {
		return err
	}
	_, noKeyring := os.Stat(a.Archive.Keyring)
	var text []byte
	for i, source := range a.Sources {
		keys, err := a.writeKeys(fmt.Sprintf("keys/%d-", i), source.Keys)
		switch {
		case err != nil:
			return err
		case source.IsDefault && noKeyring != nil && !a.HasGivenKeys, len(source.Keys) == 0 && len(trusted) == 0, len(source.Keys) > 0 && len(keys) == 0:
			return diag.Errorf(source.Pos, "there is no key to verify %s with", source).WithHint("%s", a.keyHint(source))
		}
		a.routes = append(a.routes, a.Relay.Route(source))
		text = fmt.Appendf(text, "Types: deb\nURIs: %s\nSuites: %s\nComponents: %s\n", a.routes[i], source.Parts[0], strings.Join(source.Parts[1:], " "))
		options := maps.Clone(source.Options)
		options["signed-by"] = strings.Trim(strings.Join(append(keys, options["signed-by"]), ","), ",")
		for _, name := range slices.Sorted(maps.Keys(options)) {
			if options[name] != "" {
				text = fmt.Appendf(text, "%s: %s\n", name, options[name])
			}
		}
		text = append(text, '\n')
	}
	return a.write("etc/apt/sources.list.d/all.sources", text)
}

func (a *apt) keyHint(source packages.Source) string {
	if len(source.Keys) == 0 && a.Archive.Keyring != "" {
		return "install a current " + a.Archive.KeyringPackage + " here, which has " + a.Archive.Keyring + ", or name a keyring in rolec_repository_keys"
	}
	return "have a task put its key on the hosts, or name that in rolec_repository_keys"
}

// writeKeys writes those of the files that hold keys, under names that tell apt their formats.
func (a *apt) writeKeys(prefix string, files []*packages.File) (paths []string, err error) {
	for i, file := range files {
		content, err := a.Read(file)
		if err != nil {
			return nil, err
		}
		name := fmt.Sprint(prefix, i)
		if bytes.Contains(content, []byte("-----BEGIN PGP PUBLIC KEY BLOCK-----")) {
			name, content = name+".asc", append(content, '\n')
		} else if len(content) > 0 && slices.Contains(publicKeyTags, content[0]) {
			name += ".gpg"
		} else {
			continue
		}
		if err := a.write(name, content); err != nil {
			return nil, err
		}
		paths = append(paths, a.path(name))
	}
	return paths, nil
}

// publicKeyTags are the bytes that an OpenPGP public key can start with.
var publicKeyTags = []byte{0x98, 0x99, 0x9a, 0xc6}

func (a *apt) run(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = a.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "HOME=" + a.Dir, "TMPDIR=" + a.path("tmp"), "APT_CONFIG=" + a.path("apt.conf")}
	out, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return "E: " + err.Error(), err
	}
	return string(out), err
}

var (
	// complaint matches apt's errors and the dependencies that it lists as unmet.
	complaint = regexp.MustCompile(`(?m)^(?:E: .*| .*\b(?:Depends|Conflicts|Breaks): .*)$`)
	unsound   = regexp.MustCompile(`(?i)signature|clearsigned|signed file|NO_PUBKEY|hash sum mismatch|unexpected size|is expired|not valid yet|weak`)
	// tampered matches what no missing key explains, in the words of apt, gpgv and sqv.
	tampered = regexp.MustCompile(`(?i)BADSIG|bad signature|manipulated|hash sum mismatch|unexpected size`)
)

// reasons returns what matters of apt's output, on one line, and with the sources' own names.
func (a *apt) reasons(out string) string {
	return a.oneLine(cmp.Or(strings.Join(complaint.FindAllString(out, 8), "; "), out))
}

func (a *apt) oneLine(text string) string {
	for i, route := range a.routes {
		inFileNames := strings.ReplaceAll(strings.TrimPrefix(route, "http://"), "/", "_")
		text = strings.NewReplacer(route, a.Sources[i].Origin(), inFileNames, "").Replace(text)
	}
	return wording.Printable(strings.Join(strings.Fields(strings.NewReplacer("E: ", "", a.Dir, "").Replace(text)), " "))
}

// explainUpdate returns the failure of a signature if there is one, as no other may hide that.
func (a *apt) explainUpdate(out string) error {
	var unverified, mild error
	for i, source := range a.Sources {
		// A line "Err:" has its reason on the indented ones after it.
		about := regexp.MustCompile(`(?m)^Err:\d+ ` + regexp.QuoteMeta(a.routes[i]) + `\b.*\n((?:  .*\n)+)|^(E: .*` + regexp.QuoteMeta(a.routes[i]) + `\b.*)`)
		var said string
		for _, match := range about.FindAllStringSubmatch(out, -1) {
			said += match[1] + match[2] + "\n"
		}
		switch failure := a.Relay.Failure(a.routes[i]); {
		case said == "":
		case failure != nil && !unsound.MatchString(said): // Some servers refuse a file that they lack, which apt then does without.
			mild = cmp.Or[error](mild, diag.Errorf(source.Pos, "cannot read %s: %v", source, failure).WithHint("try again, or name a mirror with --mirror"))
		case !unsound.MatchString(said) && !strings.Contains(said, "is not signed"):
			mild = cmp.Or[error](mild, diag.Errorf(source.Pos, "cannot read %s: %s", source, a.oneLine(said)).WithHint("check its address, suite and components"))
		case source.Unvouched && !tampered.MatchString(said):
			unverified = cmp.Or[error](unverified, Unverified{diag.Errorf(source.Pos, "cannot verify %s: %s", source, a.oneLine(said)).
				WithHint("rolec reads only signed repositories: name this one's key in rolec_repository_keys")})
		default:
			return Distrust{diag.Errorf(source.Pos, "%s fails verification: %s", source, a.oneLine(said)).
				WithHint("it is forged, out of date or half updated, or it has another key: then %s", a.keyHint(source))}
		}
	}
	return cmp.Or[error](unverified, mild, diag.Errorf(a.Wants[0].Pos, "apt cannot read the repositories: %s", a.reasons(out)))
}
