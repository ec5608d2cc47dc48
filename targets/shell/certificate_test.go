package shell

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// certificateCase is a file, and the end of each certificate in it. The zero time is a damaged one.
type certificateCase struct {
	name, content string
	ends          []time.Time
}

func asPEM(der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// asVersion1 drops a certificate's version and extensions. Nothing checks its signature.
func asVersion1(der []byte) []byte {
	var whole, fields []asn1.RawValue
	orPanic(asn1.Unmarshal(der, &whole))
	orPanic(asn1.Unmarshal(whole[0].FullBytes, &fields))
	whole[0] = asn1.RawValue{FullBytes: orPanic(asn1.Marshal(fields[1:7]))}
	return orPanic(asn1.Marshal(whole))
}

// kindsOfCertificate has crypto/x509 say when each ends. From 2050 on, that is a GeneralizedTime.
func kindsOfCertificate(t *testing.T) (cases []certificateCase) {
	keys := []crypto.Signer{orPanic(rsa.GenerateKey(rand.Reader, 2048)), orPanic(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
	for i, date := range []string{
		"1950-01-01 00:00:00", "1999-12-31 23:59:59", "2000-02-29 12:00:00", "2028-03-01 00:00:01",
		"2049-12-31 23:59:59", "2050-01-01 00:00:00", "2100-03-01 09:08:07", "9999-12-31 23:59:59",
	} {
		for k, key := range keys {
			// The issuer's length moves the dates among the digits of base64, and takes one, two and three bytes.
			template := &x509.Certificate{
				Subject: pkix.Name{CommonName: strings.Repeat("n", i*43)}, DNSNames: []string{"a.example"}, NotAfter: orPanic(time.Parse(time.DateTime, date)),
			}
			der := orPanic(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
			for version, der := range map[int][]byte{1: asVersion1(der), 3: der} {
				parsed := orPanic(x509.ParseCertificate(der))
				if parsed.Version != version {
					t.Fatalf("want version %d, got %d", version, parsed.Version)
				}
				cases = append(cases, certificateCase{fmt.Sprintf("kind-%d-%d-v%d", i, k, version), asPEM(der), []time.Time{parsed.NotAfter}})
			}
		}
	}
	return cases
}

func shapesOfFile(t *testing.T) []certificateCase {
	a, b, damaged := time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC), time.Date(2060, 1, 2, 3, 4, 5, 0, time.UTC), time.Time{}
	one, two := testkit.Certificate(t, a), testkit.Certificate(t, b)
	block, _ := pem.Decode([]byte(one))
	der := block.Bytes
	keyDER := orPanic(x509.MarshalPKCS8PrivateKey(orPanic(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
	kubeconfig := fmt.Sprintf("- cluster:\n    certificate-authority-data: %s\n- user:\n    client-certificate-data: %s\n    client-key-data: %s\n",
		inBase64("Bag Attributes\n"+two+one), inBase64(one), inBase64(key))
	cases := []certificateCase{
		{"chain", key + "subject=x\n" + one + two + key, []time.Time{a, b}},
		{"joined", strings.TrimSpace(one) + strings.TrimSpace(two), []time.Time{a, b}},
		{"crlf", strings.ReplaceAll(one+two, "\n", "\r\n"), []time.Time{a, b}},
		{"trusted", strings.ReplaceAll(asPEM(append(bytes.Clone(der), 0x30, 0)), " CERT", " TRUSTED CERT"), []time.Time{a}},
		{"indented", "ca: |\n  " + strings.ReplaceAll(one, "\n", "\n  "), []time.Time{a}},
		{"json", `{"ca": ` + strconv.Quote(one+two) + "}", []time.Time{a, b}},
		{"kubeconfig", kubeconfig, []time.Time{b, a, a}},
		{"kubeconfig-crlf", strings.ReplaceAll(kubeconfig, "\n", "\r\n"), []time.Time{b, a, a}},
		{"kubeconfig-json", fmt.Sprintf(`{"certificate-authority-data":%q,"client-certificate-data": %q}`, inBase64(two), inBase64(one)), []time.Time{b, a}},
		{"folded", "tls.crt: |\n  " + inBase64(one)[:76] + "\n  " + inBase64(one)[76:] + "\nkind: Secret\n", []time.Time{a}},
		{"binary it's $(x)", string(der), []time.Time{a}},
		{"binary-key", string(keyDER), nil},
		{"key", key, nil},
		{"empty", "", nil},
		{"commented", "# " + strings.ReplaceAll(one, "\n", "\n# ") + "client-certificate-data: " + inBase64(one), nil},
		{"no-end", one[:200], []time.Time{damaged}},
		{"no-end-then-whole", one[:200] + "\n" + two, []time.Time{damaged, b}},
		{"not-base64", one[:100] + "!" + one[101:], []time.Time{damaged}},
		{"key-as-certificate", asPEM(keyDER), []time.Time{damaged}},
		{"month-13", asPEM(bytes.Replace(der, []byte("310506"), []byte("311306"), 1)), []time.Time{damaged}},
		{"nul-in-date", asPEM(bytes.Replace(der, []byte("310506"), []byte("31\x00506"), 1)), []time.Time{damaged}},
		{"embedded-cut", "client-certificate-data: " + inBase64(one)[:300] + "\n", []time.Time{damaged}},
	}
	for size := 0; size < len(der); size += 13 {
		cases = append(cases, certificateCase{fmt.Sprint("cut-", size), asPEM(der[:size]), []time.Time{damaged}})
	}
	return cases
}

// readCertificates runs the awk program alone, at a time of the test's choice.
func readCertificates(t *testing.T, awk, dir string, now time.Time, cases ...certificateCase) string {
	t.Helper()
	var list strings.Builder
	for _, c := range cases {
		testkit.Write(t, filepath.Join(dir, c.name), c.content)
		list.WriteString("renew\n\n./" + c.name + "\xff")
	}
	cmd := exec.Command("sh", "-c", `awk -v now="$1" -v days=30 "$2"`, "sh", fmt.Sprint(now.Unix()), string(orPanic(runtimeFiles.ReadFile("runtime/certificate.awk"))))
	cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(list.String()), []string{"LC_ALL=C", "event_mark=M", "PATH=" + testkit.PathWithAwk(t, awk)}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestEachAwkReadsWhenCertificatesEnd(t *testing.T) {
	t.Parallel()
	cases := append(kindsOfCertificate(t), shapesOfFile(t)...)
	var want strings.Builder
	for _, c := range cases {
		for i, end := range c.ends {
			if end.IsZero() {
				fmt.Fprintf(&want, "M certificate unreadable - %d %d ./%s\t\n", i+1, len(c.ends), c.name)
			} else {
				fmt.Fprintf(&want, "M certificate expired %s %d %d ./%s\trenew\n", end.Format(time.RFC3339), i+1, len(c.ends), c.name)
			}
		}
	}
	for _, awk := range []string{"mawk", "gawk", "busybox"} {
		t.Run(awk, func(t *testing.T) {
			dir := t.TempDir()
			if diff := cmp.Diff(want.String(), readCertificates(t, awk, dir, time.Date(10001, 1, 1, 0, 0, 0, 0, time.UTC), cases...)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			// Both limits hold to the second, also across leap days and years.
			for _, date := range []string{"2028-02-29", "2100-02-28", "2030-12-15"} {
				now := orPanic(time.Parse(time.DateOnly, date))
				limit := now.AddDate(0, 0, 30)
				var content string
				for _, end := range []time.Time{now.Add(-time.Second), now, limit, limit.Add(time.Second)} {
					content += testkit.Certificate(t, end)
				}
				var got []string
				for line := range strings.Lines(readCertificates(t, awk, dir, now, certificateCase{name: "limits", content: content})) {
					got = append(got, strings.Fields(line)[2])
				}
				if diff := cmp.Diff([]string{"expired", "expiring", "expiring"}, got); diff != "" {
					t.Errorf("on %s (-want +got):\n%s", date, diff)
				}
			}
		})
	}
}

func inDays(days int) time.Time { return time.Now().UTC().AddDate(0, 0, days) }

func TestStatusListsTheCertificatesOnTheNode(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		soon, past := inDays(29), inDays(-3)
		ending, ended, lasting := testkit.Certificate(t, soon), testkit.Certificate(t, past), testkit.Certificate(t, inDays(31))
		write := func(path ir.Expr, content string) *ir.Task {
			return task(&ir.File{Path: path, Name: ir.Text("inner"), Content: ir.Text(content)})
		}
		quiet, secret, name := write(n.text("quiet"), ending), write(n.text("made/canary"), ending), &ir.Var{Name: "name", Of: ir.String}
		quiet.Sensitive, secret.Secrets, secret.SecretArguments = true, []string{"password"}, true
		p := program(
			write(n.text("a [b]* 'c'"), lasting+ending), write(n.text("folder"), ending), write(n.text("replaced"), lasting), quiet, secret,
			write(ir.OpExpand.Of(ir.Text("~/home")), "client-certificate-data: "+inBase64(ending)),
			task(&ir.File{Path: n.text("copy"), From: n.text("source.crt")}),
			task(&ir.Run{Argv: ir.Texts("echo", "late"), Stdout: name}), write(ir.Concat(n.text("named-"), name), ending),
		)
		p.Certificates = []ir.CertificatePlace{{Pattern: n.path("mad[e]"), Renewal: "ask the maker"}, {Pattern: n.path("missing/*.pem")}}
		n.write("folder/other", ended)
		n.write("source.crt", ended)
		n.write("made/below/new\nline", ended)
		n.write("made/cut", ended[:99])
		testkit.Succeed(t, os.Symlink("..", n.path("made/below/up")))
		testkit.Succeed(t, syscall.Mkfifo(n.path("made/pipe"), 0o600))
		if first := n.run(p).want("ok=9 changed=9 failed=0"); strings.Contains(first.stdout, "certificate") {
			t.Errorf("a plain run says:\n%s", first.stdout)
		}
		n.write("replaced", ended)

		want := strings.NewReplacer("~", n.root, "STATE", n.state, "SOON", soon.Format(time.DateOnly), "PAST", past.Format(time.DateOnly)).Replace(`state: STATE
last run: ok=9 changed=9 failed=0
certificate: ~/a [b]* 'c' (2 of 2) expires on SOON
certificate: ~/home expires on SOON
certificate: ~/copy expired on PAST
certificate: ~/folder/inner expires on SOON
certificate: a file of the task test expires on SOON
certificate: ~/replaced expired on PAST
certificate: the file in line 1 of STATE/secret-files expires on SOON
certificate: ~/named-late expires on SOON
  hint: renew it in the project and roll out; for one from secrets/, see "rolec secrets renew --help"
certificate: ~/made/below/new?line expired on PAST
  hint: ask the maker
certificate: ~/made/cut cannot be read
`)
		status := n.run(p, "--status")
		if diff := cmp.Diff(want, status.stdout+status.stderr); diff != "" || status.status != 0 {
			t.Errorf("status %d (-want +got):\n%s", status.status, diff)
		}
		if script, _, err := ApplyWithoutSecrets(p); err != nil || bytes.Contains(script, []byte("canary")) {
			t.Errorf("the script without secrets has a secret path, or: %v", err)
		}
	})
}

func TestCertificatesThatAreClosedToTheUserAreNamed(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		p := program()
		for _, pattern := range []string{"closed", "closed/below/*.crt", "file"} {
			p.Certificates = append(p.Certificates, ir.CertificatePlace{Pattern: n.path(pattern)})
		}
		testkit.Succeed(t, os.Mkdir(n.path("closed"), 0))
		testkit.Succeed(t, os.WriteFile(n.path("file"), nil, 0))
		cmd := n.command(Apply, p, "--status")
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			testkit.Succeed(t, os.Chmod(filepath.Dir(n.root), 0o755))
			testkit.Succeed(t, os.Chmod(cmd.Args[len(cmd.Args)-2], 0o644))
		}
		n.wait(cmd).says("/closed cannot be read", "/closed/below/*.crt cannot be read", "/file cannot be read")
	})
}

func TestOnlyAnApplyScriptWithCertificatesReadsThem(t *testing.T) {
	plain := program(task(&ir.File{Path: ir.Text("/etc/split"), Content: ir.Text("grep -e '-----BEGIN CERTIFICATE-----'")}))
	declaring := *plain
	declaring.Certificates = []ir.CertificatePlace{{Pattern: "/etc/pki"}}
	writing := program(task(&ir.File{Path: ir.Text("/etc/a.crt"), Content: ir.Text("")}))
	reads := func(script []byte, err error) bool {
		testkit.Succeed(t, err)
		return bytes.Contains(script, []byte("not_after"))
	}
	if reads(Apply(plain)) || !reads(Apply(&declaring)) || !reads(Apply(writing)) || reads(Boot(writing)) {
		t.Error("the wrong scripts read certificates")
	}
	if !bytes.Equal(orPanic(Boot(plain)), orPanic(Boot(&declaring))) {
		t.Error("a declared place changes the boot script")
	}
}
