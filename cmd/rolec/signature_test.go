package main_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// signedSite has the bundles "plain", "signed" and "strangers", and the file "signers", which allows only the second.
func signedSite(t *testing.T) *site {
	testkit.Need(t, "ssh-keygen")
	s := fetchedSite(t)
	s.run(`for key in release stranger; do ssh-keygen -q -t ed25519 -N '' -f $key; done && echo "release@example.com $(cat release.pub)" >signers
		rolec bundle -o plain && rolec bundle -o signed --sign release && rolec bundle -o strangers --sign stranger`)
	return s
}

func (s *site) expectUntouched() {
	s.Helper()
	s.run(`test -z "$(ls root)" && test ! -e state/files`)
}

// relist makes SHA256SUMS of the bundle "b" fit its files again, as one who changes them would.
const relist = `(cd b && sha256sum $(cut -c67- SHA256SUMS) >../sums && mv ../sums SHA256SUMS)`

// forgedInstaller replaces install.sh by one that checks nothing.
const forgedInstaller = `echo 'touch root/forged' >b/install.sh`

func TestSigningChangesNothingElse(t *testing.T) {
	t.Parallel()
	s := signedSite(t)
	if got := s.exits(1, "diff -r plain signed"); got != "Only in signed: SHA256SUMS.sig\n" {
		t.Errorf("the bundles differ in more than the signature:\n%s", got)
	}
	s.run("rolec bundle -o a.tar.gz --sign release && rolec bundle -o b.tar.gz --sign release && cmp a.tar.gz b.tar.gz")
	s.run("cp -R signed again && rolec bundle -o again && diff -r plain again")

	s.exits(1, "rolec bundle -o none --sign hosts", "ssh-keygen cannot sign with hosts, so no bundle was written")
	s.exits(2, "rolec bundle -o none --sign ''", "give --sign the file of a key")
	s.run("test ! -e none")

	testkit.Need(t, "ssh-agent")
	s.run(`ssh-agent sh -c 'ssh-add -q release && rm release && rolec bundle -o by-agent --sign release.pub' && diff -r signed by-agent`)
}

func TestTamperedBundleIsRefused(t *testing.T) {
	t.Parallel()
	packed := signedSite(t)
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		packed.mu.Lock()
		defer packed.mu.Unlock()
		s := &site{T: t, dir: packed.dir, cache: packed.cache, env: []string{"ROLEC_SIGNERS=signers"}}
		s.run("rm -rf root/* state")
		install := "; " + strings.Join(shell.Argv, " ") + " b/install.sh node1"
		const fresh, script = "rm -rf b; cp -R signed b; ", "echo 'touch root/forged' >b/hosts/node1/apply.sh"
		for harm, want := range map[string]string{
			script:                   "was changed after it was signed, or cannot be read: copy it again\nhosts/node1/apply.sh: FAILED",
			script + " && " + relist: "the signature does not fit SHA256SUMS",
			"rm b/SHA256SUMS.sig":    "the bundle is not signed",
			"true >b/SHA256SUMS.sig": "the signature does not fit SHA256SUMS",
			"ssh-keygen -q -Y sign -n git -f release <b/SHA256SUMS >b/SHA256SUMS.sig": "the signature does not fit SHA256SUMS",
			"cp strangers/SHA256SUMS.sig b":                                           "is signed with the key SHA256:",
			`sed 's/ / namespaces="git" /' signers >other; ROLEC_SIGNERS=other`:       "other does not allow",
			"cp signers b; ROLEC_SIGNERS=b/signers":                                   "is in the bundle, so it proves nothing",
			"cp signers b; ln -sf b/signers link; ROLEC_SIGNERS=link":                 "is in the bundle, so it proves nothing",
			"ROLEC_SIGNERS=mistyped":                                                  "cannot read the file of signers mistyped",
			"mkdir b/packages; touch b/packages/extra.deb":                            "into an empty folder\n./packages/extra.deb",
			"touch b/images.sh":                                                       "into an empty folder\n./images.sh",
			"mkdir 'b/FORMAT\n.'; touch 'b/FORMAT\n./FORMAT'":                         "were added after it was made",
			"ln -sf ../signed/rolec.lock b":                                           "links or special files:\n./rolec.lock",
			"rm b/SHA256SUMS; mkfifo b/SHA256SUMS":                                    "links or special files:\n./SHA256SUMS",
		} {
			s.exits(1, fresh+harm+install, want, "Nothing was changed.")
			s.expectUntouched()
		}
		s.run(fresh+"mkdir b/lost+found; touch b/lost+found/1"+install, "the bundle is signed by release@example.com", "changed=4")
	})
}

func TestBundleOnAHostWithNoSigners(t *testing.T) {
	t.Parallel()
	if _, err := os.Lstat("/etc/rolec/allowed_signers"); err == nil {
		t.Skip("this machine has signers")
	}
	s := signedSite(t)
	s.exits(1, "cp -R plain b && mkdir b/packages && touch b/packages/Packages.gz && sh b/install.sh node1", "./packages/Packages.gz", "Nothing was changed.")
	s.run("sh signed/install.sh node1", "the bundle is signed, but the signature was NOT checked", "changed=4")
	s.omits("a run of an unsigned bundle", s.run("mv b/packages/Packages.gz b/packages/older.deb && sh b/install.sh node1", "changed=0"), "signed")
}

func TestTheManualsCheckOfABundle(t *testing.T) {
	t.Parallel()
	s := signedSite(t)
	line := regexp.MustCompile(`(?m)^ssh-keygen -Y verify .*$`).FindString(testkit.Read(t, "../../docs/offline.md"))
	check := "cd b && " + strings.Replace(line, "/etc/rolec/allowed_signers", "../signers", 1)
	s.run("cp -R signed b && "+check, `Good "rolec-bundle" signature`)
	s.exits(1, forgedInstaller+" && "+check, "install.sh: FAILED")
	s.exits(255, relist+" && "+check, "incorrect signature")
}

func TestRolloutRunsNothingOfATamperedBundle(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "flock")
	testkit.Need(t, "setsid")
	s := signedSite(t)
	s.write("bin/ssh", "#!/bin/sh\nshift $(($# - 2))\nexec sh -c \"$2\"\n")
	s.run("chmod +x bin/ssh && mkdir tmp && rolec bundle -o signed -l node1 --sign release")
	const fresh, rollout = "rm -rf b; cp -R signed b; ", `TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH rolec rollout -l node1 --bundle b`
	for harm, want := range map[string]string{
		forgedInstaller:                 "install.sh in b is not the one that was signed",
		forgedInstaller + ";" + relist:  "the signature does not fit SHA256SUMS",
		"rm b/SHA256SUMS.sig":           "the bundle is not signed",
		"echo >>b/hosts/node1/apply.sh": "hosts/node1/apply.sh: FAILED",
	} {
		s.exits(1, fresh+harm+"; "+rollout+" --signers signers", want)
		s.expectUntouched()
	}
	// The stand-in for ssh hands the variable to the host.
	s.exits(1, fresh+forgedInstaller+"; ROLEC_SIGNERS=signers "+rollout+" --check", "is not the one that was signed")
	s.exits(1, rollout+" --signers release", "release is no list of public keys")
	s.exits(2, "rolec rollout --signers signers", "--signers needs a file, and --bundle")
	s.expectUntouched()
	s.run(fresh+rollout+` --signers signers && test -z "$(ls tmp)" && cat root/tool`, payload)
}
