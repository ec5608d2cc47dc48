package conformance

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/testkit"
)

var (
	firstSeed       = flag.Uint64("seed", 1, "the seed of TestGenerated's first play")
	generatedPlays  = flag.Uint64("plays", 30, "how many plays TestGenerated makes")
	answersFolder   = flag.String("answers", "testdata/generated", "the folder of Ansible's answers to those plays")
	recordGenerated = flag.Bool("record-generated", false, "ask ansible-playbook for the answers that the folder lacks")
)

// TestGenerated runs each play once. After a failure, a second run would differ on purpose: rolec still owes the handlers.
func TestGenerated(t *testing.T) {
	t.Parallel()
	var refused atomic.Uint64
	t.Cleanup(func() {
		t.Logf("%d of %d plays were refused", refused.Load(), *generatedPlays)
		if refused.Load() > *generatedPlays/2 {
			t.Error("too few plays were run for their agreement to mean much")
		}
	})
	for i := range *generatedPlays {
		t.Run(fmt.Sprint(*firstSeed+i), func(t *testing.T) {
			t.Parallel()
			files, base := generate(*firstSeed+i), newSandbox(t)
			if _, isRefused := build(t, applyScript, base, marked(files, "may-refuse")); isRefused {
				refused.Add(1)
				return
			}
			want := answerTo(t, files)
			got, log := apply(t, applyScript, debian, base, "node")
			got.Tree = tree(t, filepath.Join(base, "root"), "node", want)
			if diff := cmp.Diff(want["node"]["first"], got); diff != "" {
				t.Errorf("-Ansible +rolec:\n%s\n%s\n%s", diff, log, listing(files))
			}
		})
	}
}

// answerTo finds an answer by the play's digest, so that none can outlast a change to the generator.
func answerTo(t *testing.T, files map[string][]byte) (want answers) {
	t.Helper()
	path := filepath.Join(*answersFolder, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(listing(files)))))
	if _, err := os.Stat(path); err != nil && *recordGenerated {
		testkit.Succeed(t, json.Unmarshal(askAnsible(t, marked(files, "once")), &want))
		compact, err := json.Marshal(want)
		testkit.Succeed(t, err)
		testkit.Write(t, path, string(compact)+"\n")
	}
	readJSON(t, path, &want)
	return want
}

// marked returns a play with one of the empty files that say how it is checked.
func marked(files map[string][]byte, mark string) map[string][]byte {
	files = maps.Clone(files)
	files[mark] = nil
	return files
}

func listing(files map[string][]byte) (text string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text += fmt.Sprintf("-- %s --\n%s", name, files[name])
	}
	return text
}
