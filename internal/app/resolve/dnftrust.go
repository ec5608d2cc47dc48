package resolve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
)

// This file verifies the signatures of RPM repositories and of their packages.

// publicKey is an OpenPGP key as text, which is the only form that rpm takes.
type publicKey []byte

var armoredKey = regexp.MustCompile(`(?s)-----BEGIN PGP PUBLIC KEY BLOCK-----.*?-----END PGP PUBLIC KEY BLOCK-----`)

// splitKeys parts the keys of a file, since one may be of a kind that this machine cannot read.
func splitKeys(content []byte) (keys []publicKey) {
	if len(content) > 0 && slices.Contains(publicKeyTags, content[0]) {
		var text bytes.Buffer
		encoder, _ := armor.Encode(&text, openpgp.PublicKeyType, nil) // Memory can be written.
		_, _ = encoder.Write(content)
		encoder.Close()
		content = text.Bytes()
	}
	for _, block := range armoredKey.FindAll(content, -1) {
		keys = append(keys, slices.Concat(block, []byte("\n")))
	}
	return keys
}

// readKeys gathers the source's own keys and those that rpm has on the hosts, as dnf trusts both.
func (r *dnfRepo) readKeys(ctx context.Context) error {
	files := slices.Concat(r.Keys, r.Request.Keys)
	if r.Archive.Keyring != "" {
		files = append(files, &packages.File{Local: r.Archive.Keyring, Optional: true})
	}
	for _, file := range files {
		content, err := r.Read(file)
		if file.URL != "" {
			folder, name := packages.SplitURL(file.URL)
			if content, err = r.get(ctx, packages.Source{URL: folder, Hidden: r.Hidden}, name); err != nil {
				err = r.unreadable(fmt.Errorf("for its key: %w", err))
			}
		}
		if err != nil {
			return err
		}
		keys := splitKeys(content)
		// Without the platform's key, its packages would look forged.
		if r.keys = append(r.keys, keys...); file.Optional && len(keys) == 0 && r.IsDefault && !r.HasGivenKeys {
			r.keys = nil
		}
	}
	if len(r.keys) == 0 {
		return diag.Errorf(r.Pos, "there is no key to verify %s with", r).WithHint("%s", r.keyHint())
	}
	return nil
}

func (r *dnfRepo) keyHint() string {
	if r.IsDefault {
		return "install a current " + r.Archive.KeyringPackage + " here, which has " + r.Archive.Keyring + ", or name the key in rolec_repository_keys"
	}
	return "give its key in gpgkey or with rpm_key, or name that in rolec_repository_keys"
}

// distrust returns the error for a failed verification. It is expected where a key is missing that the hosts may have, or do not need.
func (r *dnfRepo) distrust(what, reason string, isExpected bool) error {
	if isExpected {
		return Unverified{diag.Errorf(r.Pos, "cannot verify %s: %s", what, reason).
			WithHint("rolec fetches only signed packages: name their key in rolec_repository_keys, or give rolec bundle their files with --packages")}
	}
	return Distrust{diag.Errorf(r.Pos, "%s fails verification: %s", what, reason).WithHint("it is forged or damaged, or it has another key: then %s", r.keyHint())}
}

// verifyListing checks the signature of an index that has one, even if the hosts would not.
func (r *dnfRepo) verifyListing(ctx context.Context, listing []byte) error {
	signature, err := r.get(ctx, r.Source, rpm.ListingFile+".asc")
	if err != nil && r.SignsIndex {
		return r.distrust(r.String(), "repo_gpgcheck is set, but "+err.Error(), false)
	} else if err != nil { // Some servers refuse a file that they lack.
		return nil
	}
	var keyring openpgp.EntityList
	for _, key := range r.keys {
		entities, _ := openpgp.ReadArmoredKeyRing(bytes.NewReader(key)) // One that cannot be read vouches for nothing.
		keyring = append(keyring, entities...)
	}
	var packets io.Reader = bytes.NewReader(signature)
	if block, err := armor.Decode(bytes.NewReader(signature)); err == nil {
		packets = block.Body
	}
	if _, err := openpgp.CheckDetachedSignature(keyring, bytes.NewReader(listing), packets, nil); err != nil {
		isExpected := errors.Is(err, pgperrors.ErrUnknownIssuer) && (r.Unvouched || !r.SignsIndex && !r.IsDefault)
		return r.distrust(r.String(), "its index: "+strings.TrimPrefix(err.Error(), "openpgp: "), isExpected)
	}
	return nil
}

// Verify implements Verifier. A kept package that no repository has was verified when it was pinned.
func (d *dnf) Verify(ctx context.Context, wants []packages.Want, files map[lockfile.Package]string) error {
	var mild error
	for _, pin := range slices.SortedFunc(maps.Keys(files), lockfile.ComparePackages) {
		if repo := d.origins[pin.Digest]; repo != nil {
			err := repo.verifyPackage(ctx, wants, pin, files[pin])
			if _, isDistrusted := errors.AsType[Distrust](err); isDistrusted {
				return err
			} else if mild == nil {
				mild = err
			}
		}
	}
	for i, want := range wants {
		if want.File == nil || mild != nil {
			continue
		} else if p, err := d.readFile(want); err == nil && p.AddsRepositories() {
			mild = d.unseenRepositories(wants, i, p)
		}
	}
	return mild
}

var missingKey = regexp.MustCompile(`NOKEY|NOTFOUND`)

func (r *dnfRepo) verifyPackage(ctx context.Context, wants []packages.Want, pin lockfile.Package, file string) error {
	what := fmt.Sprintf("the package %s of %s", pin, r.Origin())
	if err := r.importKeys(ctx); err != nil {
		return err
	}
	if out, err := r.rpmkeys(ctx, "--checksig", "--verbose", file); err != nil {
		reason := "its signature or its digest is wrong"
		lacksKey := missingKey.MatchString(out) && !strings.Contains(out, "BAD")
		if lacksKey {
			reason = "no trusted key has signed it"
		}
		return r.distrust(what, reason, lacksKey && r.Unvouched)
	}
	p, err := rpm.Read(file)
	switch {
	case err != nil:
		return diag.Errorf(r.Pos, "cannot read %s: %v", what, err)
	case p.Name != pin.Name || p.Version.String() != pin.Version || p.Arch != pin.Arch: // An index may have no signature.
		return r.distrust(what, "its file is "+p.String(), false)
	case p.Stream != "":
		return diag.Errorf(r.Pos, "%s is of the modular stream %s, which rolec cannot bundle", what, p.Stream).WithHint(packages.StreamHint)
	case p.AddsRepositories():
		return r.unseenRepositories(wants, slices.IndexFunc(wants, func(want packages.Want) bool {
			return want.Spec == p.Name || want.At != nil && want.At.String() == r.String()
		}), p)
	}
	return nil
}

// unseenRepositories returns the error for the want at some place, if its package would change what later ones get.
func (d *dnf) unseenRepositories(wants []packages.Want, at int, p *rpm.Package) error {
	if at < 0 || d.HasGivenRepositories || !slices.ContainsFunc(wants[at+1:], func(later packages.Want) bool { return later.Pos != wants[at].Pos }) {
		return nil
	}
	return diag.Errorf(wants[at].Pos, "rolec cannot tell which repositories the package %s adds", p.Name).WithHint(packages.ListHint)
}

func (r *dnfRepo) importKeys(ctx context.Context) error {
	if r.hasKeyring {
		return nil
	}
	var report string
	for i, key := range r.keys {
		name := r.path(fmt.Sprintf("%s/key%d.asc", r.id, i))
		if err := writeFile(name, key); err != nil {
			return err
		}
		out, err := r.rpmkeys(ctx, "--import", name)
		r.hasKeyring, report = r.hasKeyring || err == nil, report+out
	}
	if !r.hasKeyring {
		return diag.Errorf(r.Pos, "rpm takes none of the keys for %s: %s", r, r.oneLine(report)).WithHint("%s", r.keyHint())
	}
	return nil
}

// rpmkeys overrules any setting of this machine's that would loosen the check, or bring other keys.
func (r *dnfRepo) rpmkeys(ctx context.Context, args ...string) (string, error) {
	keyring := r.path(r.id + "/rpmdb")
	out, err := r.command(ctx, "rpmkeys", append([]string{
		"--dbpath", keyring, "--define=_keyring rpmdb", "--define=_keyringpath " + keyring, "--define=_pkgverify_level all", "--define=_pkgverify_flags 0",
	}, args...)...).CombinedOutput()
	return string(out), err
}
