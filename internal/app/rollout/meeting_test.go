package rollout

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// TestRandomMeetings has goroutines stand in for scripts, so that it can try many orders. Each host leaves out some
// tasks, may fail, and may stop for its turn to restart. None may hang or be turned away, and each must get its values.
func TestRandomMeetings(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := newSimulation(t, seed, random)
		m := newMeeting(playsOf(s.hosts)[0].turns, s.Forks, func(*meeting, *wait) bool { return false })
		if m.hold(s.run); m.turnedAway || m.working != 0 {
			t.Fatalf("seed %d: the meeting got stuck", seed)
		}
	}
}

const simulatedTasks = 8

type simulation struct {
	*rollout
	t    *testing.T
	seed uint64
	// failsAt and restartsAt give each host's task, which may be past the last.
	failsAt, restartsAt map[string]int
	running             atomic.Int64
	leaders             [simulatedTasks]atomic.Int64
}

func newSimulation(t *testing.T, seed uint64, random *rand.Rand) *simulation {
	s := &simulation{t: t, seed: seed, failsAt: map[string]int{}, restartsAt: map[string]int{}}
	var kinds [simulatedTasks]int
	for i := range kinds {
		kinds[i] = random.IntN(4)
	}
	var targets []Target
	for i := range 2 + random.IntN(5) {
		play := &ir.Play{Number: 1, Rollout: &ir.Rollout{Position: i}}
		for task, kind := range kinds {
			at := ir.PointAt(task)
			if random.IntN(4) > 0 {
				play.Steps = append(play.Steps, ir.Aside(ir.Origin{}, [][]ir.Exchange{
					{&ir.Meet{Place: at}, &ir.Meet{Place: at, After: true, Awaits: []string{"", "errands"}[random.IntN(2)]}},
					{&ir.Lead{Place: at}, &ir.Share{Place: at}, &ir.Follow{Place: at}},
					{&ir.Publish{Place: at, Name: "task"}},
					{&ir.Gather{Place: at, Name: "task"}},
				}[kind]...))
			}
		}
		name := strconv.Itoa(i)
		s.failsAt[name], s.restartsAt[name] = random.IntN(3*simulatedTasks), random.IntN(2*simulatedTasks)
		targets = append(targets, NewTarget(&ir.Program{Host: ir.Host{Name: name}, Plays: []*ir.Play{play}}, nil, nil))
	}
	s.rollout = newRollout(targets, Options{Forks: 1 + random.IntN(4)}, NewProgress(io.Discard, false, nil))
	return s
}

func (s *simulation) run(t *turn) {
	name, leads, hasRestarted := t.report.Name, false, false
	for _, x := range t.exchanges {
		task := x.first[0]
		if task >= s.restartsAt[name] && !hasRestarted {
			hasRestarted = true
			if s.wait(s.t.Context(), t.guest, &wait{passes: []pass{{gate{kind: restartGate}, 1}}}) != nil {
				return
			}
		}
		if s.running.Add(1) > int64(s.Forks) {
			s.t.Errorf("seed %d: more hosts work than there are forks", s.seed)
		}
		runtime.Gosched()
		s.running.Add(-1)
		_, shares := x.step.(*ir.Share)
		if _, follows := x.step.(*ir.Follow); task >= s.failsAt[name] {
			return
		} else if shares && !leads || follows && leads {
			continue
		}
		var answer reply
		if work := s.exchange(t.guest, x, fmt.Sprintf(".%d.", task), strconv.Itoa(task)); work != nil {
			answer = work(s.t.Context())
		}
		switch x.step.(type) {
		case *ir.Lead:
			if leads = answer.value != ""; leads && s.leaders[task].Add(1) > 1 {
				s.t.Errorf("seed %d: two hosts lead at task %d", s.seed, task)
			}
		case *ir.Follow:
			if answer.value != strconv.Itoa(task) || answer.reason != "" {
				s.t.Errorf("seed %d: %s follows at task %d, and gets %+v", s.seed, name, task, answer)
			}
		case *ir.Gather:
			s.checkGathered(task, answer.value)
		}
	}
}

// checkGathered wants, of each host, the last task before this one at which it has published.
func (s *simulation) checkGathered(task int, text string) {
	var got map[string]int
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		s.t.Errorf("seed %d: %v", s.seed, err)
	}
	for _, h := range s.hosts {
		want := -1
		for _, x := range h.publishes["task"] {
			if x.first[0] < min(task, s.failsAt[h.report.Name]) {
				want = x.first[0]
			}
		}
		if value, found := got[h.report.Name]; found != (want >= 0) || found && value != want {
			s.t.Errorf("seed %d: task %d gathers %s, but %s last published at %d", s.seed, task, text, h.report.Name, want)
		}
	}
}

func TestAValueStaysInItsPlace(t *testing.T) {
	for data, want := range map[string]string{
		"": "[]", "a\x1fb\"\n\x1f": `["a","b\"\n"]`, "{\n1: \"],\\\"\"}": `{ 1: "],\""}`,
		`1,"other":2`: "", `1},{`: "", `"open`: "", `[`: "",
	} {
		if got, isSound := asJSON(data); isSound != (want != "") || isSound && got != want {
			t.Errorf("%q gives %q, %v", data, got, isSound)
		}
	}
}
