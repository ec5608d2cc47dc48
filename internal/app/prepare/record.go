package prepare

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file does one piece of work, and makes a record of it.

// do reports whether the work has been answered, if only with a failure.
func (p *Preparer) do(request answers.Request) (answers.Answer, bool) {
	kind, known := kinds[request.Kind]
	if !known {
		p.problems.Add(diag.Errorf(request.Pos, "rolec prepare cannot do work of the kind %q", request.Kind).WithHint("this is a fault in rolec: please report it"))
		return answers.Answer{}, false
	}
	answer, err := kind.do(&p.bench, request)
	if err != nil && !p.isStopped() { // An interrupt is the better reason.
		p.problems.Add(err)
	}
	return answer, err == nil
}

func (p *Preparer) record(request answers.Request, answer answers.Answer, made []string) {
	key := request.Key()
	earlier := p.store.Find(key)
	if _, isOwn := p.replaced[key]; !isOwn {
		p.replaced[key] = earlier
	}
	record := answers.Record{Question: request.Question, Key: key, Answer: answer}
	record.Secret = answer.Secret || request.Secret
	if request.Kind == answers.Task {
		adopted := p.adopt(request.Files)
		record.Changed = record.Changed || len(adopted) > 0
		made = p.compare(&record, request.Files, slices.Concat(made, adopted))
		record.Missed = p.namesOf(slices.DeleteFunc(p.absent(request.Files), func(path string) bool { return slices.Contains(made, path) }))
	}
	record.Made, record.Files = p.namesOf(made), p.statesOf(request.Files)
	p.store.Put(record)
}

// compare holds a task's record against those that the task has had, with any arguments.
// It keeps their stamp if all has come out the same, and returns the files that it or they have made.
func (p *Preparer) compare(record *answers.Record, files, made []string) (allMade []string) {
	kin := slices.DeleteFunc(p.store.Records(), func(other *answers.Record) bool { return other.Kind != record.Kind || other.Subject != record.Subject })
	for _, other := range kin {
		made = append(made, p.store.Among(other.Made, files)...)
	}
	made = slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !slices.Contains(made, path) })
	record.Yield = p.yieldOf(made)
	// As under "creates", the result then only says that there was nothing to do.
	leftAlone := len(made) > 0 && !record.Changed
	for _, other := range kin {
		if other.Yield == record.Yield && (leftAlone || p.gistOf(other) == p.gistOf(record)) && (other.Key == record.Key || record.Stamp == "") {
			record.Stamp = other.Stamp
		}
	}
	if record.Stamp == "" {
		stamp := make([]byte, 16)
		rand.Read(stamp)
		record.Stamp = hex.EncodeToString(stamp)
	}
	return made
}

func (p *Preparer) yieldOf(made []string) string {
	if len(made) == 0 {
		return ""
	}
	return digest(fmt.Appendf(nil, "%q", lists.Map(made, p.stateOf)))
}

// incidental are the fields of a result that differ each time, or only repeat the question.
var incidental = strings.Fields("start end delta elapsed changed cmd invocation rolec_folders")

// gistOf returns a digest of what counts of a record's result.
func (p *Preparer) gistOf(record *answers.Record) string {
	return p.gists.Get(record, func() string {
		result := answers.Compacted(record.Value)
		var fields map[string]json.RawMessage
		if json.Unmarshal(result, &fields) == nil {
			maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return slices.Contains(incidental, name) })
			result, _ = json.Marshal(fields) // They have just been read.
		}
		return digest(result)
	})
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content))[:32] }

func runsCommand(request answers.Request) bool {
	return walk.Any(request.Errand.Steps, func(*ir.Run) bool { return true })
}

// refresh has a request's record take some of its files as they are now.
func (p *Preparer) refresh(request answers.Request, paths []string) {
	if len(paths) == 0 {
		return
	}
	if record := p.store.Find(request.Key()); record != nil && p.store.Differs(record, paths) {
		fresh := *record
		fresh.Files = map[string]answers.FileState{}
		maps.Copy(fresh.Files, record.Files)
		for _, name := range p.namesOf(paths) {
			delete(fresh.Files, name)
		}
		maps.Copy(fresh.Files, p.statesOf(paths))
		p.store.Put(fresh)
	}
}

func (p *Preparer) absent(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return p.stateOf(path) != answers.Absent })
}

// statesOf returns a Record's Files.
func (p *Preparer) statesOf(paths []string) (states map[string]answers.FileState) {
	for _, path := range paths {
		state := p.stateOf(path)
		if state == answers.Absent {
			continue
		}
		if states == nil {
			states = map[string]answers.FileState{}
		}
		for _, name := range p.store.Names(path) {
			states[name] = state
		}
	}
	return states
}

func (p *Preparer) namesOf(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, p.store.Names(path)...)
	}
	return names
}
