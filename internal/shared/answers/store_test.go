package answers

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/testkit"
)

func read(t *testing.T, dir string) *Store {
	t.Helper()
	store, err := Read(dir, Places{Project: dir}, StateOnDisk)
	testkit.Succeed(t, err)
	return store
}

func get(url, value string) Record {
	question := Question{Kind: Get, Subject: url, Given: json.RawMessage(`{"timeout":30}`)}
	return Record{Question: question, Key: question.Key(), Answer: Answer{Value: json.RawMessage(value)}}
}

func save(t *testing.T, dir string, records ...Record) (written []string) {
	t.Helper()
	store := read(t, dir)
	for _, record := range records {
		store.Put(record)
	}
	testkit.Succeed(t, store.Save())
	return store.Changed()
}

func TestThePublicFileIsReadable(t *testing.T) {
	dir := t.TempDir()
	b, a := get("https://b", `{"z": 1.50, "a": ["1", null], "notes": "one\ntwo\n", "dos": "one\r\ntwo\r\n"}`), get("https://a", `"v1"`)
	save(t, dir, b, a)
	want := publicHeader + `version: 1
answers:
- kind: get
  subject: https://a
  given:
    timeout: 30
  key: ` + string(a.Key) + `
  value: v1
- kind: get
  subject: https://b
  given:
    timeout: 30
  key: ` + string(b.Key) + `
  value:
    z: 1.50
    a:
      - "1"
      - null
    notes: |
      one
      two
    dos: !lines
      - "one\r"
      - "two\r"
      - ""
`
	if got := testkit.Read(t, dir, PublicFile); got != want {
		t.Errorf("got:\n%s", got)
	}
	if _, err := os.Stat(filepath.Join(dir, "secrets")); err == nil {
		t.Error("secrets/ was made")
	}
	testkit.Write(t, filepath.Join(dir, PublicFile), "\ufeff"+strings.ReplaceAll(want, "\n", "\r\n"))
	if written := save(t, dir, b, a); written != nil {
		t.Errorf("with a BOM and CRLF, the same answers wrote %v", written)
	}
}

func TestValuesReadBackTheSame(t *testing.T) {
	pieces := []string{"a", " ", "\n", "\n", "\t", "\r", ": ", "#", "- ", "---", "...", "<<", "=======", "1", "e3", "0x", "true", "null", "~", "2001-01-01",
		"'", `"`, `\`, "|", "é", "😀", "\u2028", "\u0085", "\ufeff", "\u00a0", "\x00", "{", "!", "*", "&"}
	random := rand.New(rand.NewPCG(1, 2))
	values := []string{`"\ud800"`, "\"\xff\"", `NaN`, `1e400`, `-0`, `123456789012345678901234567890`, `{}`, `[]`, `null`, `{"1":2,"<<":{},"":[[]]}`}
	for range 3000 {
		var text string
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		testkit.Succeed(t, encoder.Encode(text))
		q := strings.TrimSpace(quoted.String())
		values = append(values, []string{q, "[" + q + "]", "{" + q + ":" + q + "}"}[random.IntN(3)])
	}
	var records []Record
	for _, value := range values {
		records = append(records, get(value, value))
	}
	dir := t.TempDir()
	save(t, dir, records...)
	store := read(t, dir)
	for _, want := range records {
		if got := store.Find(want.Key); got == nil || string(got.Value) != string(want.Value) || got.Subject != want.Subject {
			t.Errorf("%s became %+v", want.Value, got)
		}
	}
}

func TestWhatLooksSecretIsKeptSecret(t *testing.T) {
	for value, isSecret := range map[string]bool{
		`{"json":{"access_token":"hunter22"}}`:                true,
		`{"content":"{\"db\":{\"password\":\"hunter22\"}}"}`:  true,
		`["user=me","API_KEY=hunter22"]`:                      true,
		`"postgres://app:hunter22@db/app"`:                    true,
		`[{"name":"DB_PASSWORD","value":"hunter22"}]`:         true,
		`{"tokens":["hunter22"]}`:                             true,
		`{"set_cookie":"session=hunter22"}`:                   true,
		`{"tag_name":"v1.2","token":null,"cookies":{}}`:       false,
		`{"password_file":"/etc/pw","url":"https://a/b?c=d"}`: false,
	} {
		dir, record := t.TempDir(), get("https://a", value)
		save(t, dir, record)
		public, _ := os.ReadFile(filepath.Join(dir, PublicFile))
		answer, state := read(t, dir).Answer(Request{Question: record.Question})
		if state != Current || answer.Secret != isSecret || isSecret != (public == nil) {
			t.Errorf("%s: got %+v, %v and the public file %q", value, answer, state, public)
		}
		if info, err := os.Stat(filepath.Join(dir, SecretFile)); isSecret && (err != nil || info.Mode() != 0o600 || testkit.Read(t, dir, "secrets/.gitignore") != "*\n") {
			t.Errorf("%s: the secret file is %v, %v", value, info, err)
		}
	}
}

func TestDamageIsReportedAtItsPlace(t *testing.T) {
	const start = "version: 1\nanswers:\n- kind: get\n  key: k\n"
	for text, want := range map[string]string{
		"version: 2\nanswers: 3\n":           "f: error: f has version 2, and this rolec reads only version 1",
		start + "<<<<<<< HEAD\n  value: 1\n": "f:5:1: error: f has a merge conflict",
		start:                                "f:3:1: error: f is damaged: this answer lacks",
		start + "  value: 1\n  changed: x\n": "f:6:1: error: f is damaged: cannot unmarshal",
		start + "  value: \"a\n":             "f:5:1: error: f is damaged",
		"":                                   "f: error: f is damaged: it has no version",
	} {
		_, err := Open(&diag.Source{Name: "f", Text: text}, nil, Places{}, nil)
		var problems diag.List
		if problems.Add(err); len(problems) != 1 || !strings.HasPrefix(problems[0].Render(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	_, err := Open(nil, &diag.Source{Name: "f", Text: start + "  changed: hunter22\n"}, Places{}, nil)
	var problems diag.List
	if problems.Add(err); len(problems) != 1 || strings.Contains(problems[0].Render(), "hunter") {
		t.Errorf("for the secret file, got %v", err)
	}
}

func TestNamesHoldOnAnotherMachine(t *testing.T) {
	here, there := Places{"/home/a/repo/site", "/home/a"}, Places{"/srv/repo/site", "/root"}
	for path, other := range map[string]string{
		"/home/a/repo/site/x": "/srv/repo/site/x", "/home/a/repo/x": "/srv/repo/x", "/home/a/.pki/x": "/root/.pki/x", "/etc/x": "/etc/x",
	} {
		if found := there.Among(here.Names(path), []string{other, other + "y"}); len(found) != 1 || found[0] != other {
			t.Errorf("%s is taken for %v", path, found)
		}
	}
}
