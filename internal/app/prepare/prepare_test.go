package prepare

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/testkit"
)

// The command's tests, in cmd/rolec, have the work that is done in order.

// counter stands in for a process that serves many requests.
type counter struct{ starts, calls, closes int }

func (c *counter) Close() error {
	c.closes++
	return nil
}

func TestTimelessWorkIsKeptIfTheLastRoundAsksForIt(t *testing.T) {
	const echo, many = answers.Kind("echo"), 1000
	var process counter
	kinds[echo] = kind{timeless: true, do: func(b *bench, request answers.Request) (answers.Answer, error) {
		kept, err := keep(b, "echo", func() (*counter, error) {
			process.starts++
			return &process, nil
		})
		kept.calls++
		return answers.Answer{Value: request.Given}, err
	}}
	defer delete(kinds, echo)

	dir, lines := t.TempDir(), 0
	run := func(rounds ...[2]int) Outcome {
		p, err := Open(t.Context(), Options{Root: dir, Home: dir, Show: func(string) { lines++ }})
		testkit.Succeed(t, err)
		for _, round := range rounds {
			p.Begin()
			for i := round[0]; i < round[1]; i++ {
				given := json.RawMessage(strconv.Itoa(i))
				if answer, state := p.Answer(answers.Request{Question: answers.Question{Kind: echo, Given: given}}); state != answers.Current || string(answer.Value) != string(given) {
					t.Fatalf("%s: got %+v, %v", given, answer, state)
				}
			}
		}
		p.Supply(compiler.Needs{})
		return p.Close()
	}
	run([2]int{-5, many}, [2]int{0, many})
	if kept := strings.Count(testkit.Read(t, dir, answers.PublicFile), "- kind:"); kept != many || lines != 1 || process != (counter{1, many + 5, 1}) {
		t.Errorf("it kept %d answers and showed %d lines, with %+v", kept, lines, process)
	}
	if outcome := run([2]int{0, 1}); outcome.Done != 0 || outcome.Written != nil || process.starts != 1 {
		t.Errorf("a run that needs fewer came to %+v", outcome)
	}
}
