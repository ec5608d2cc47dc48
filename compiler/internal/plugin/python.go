package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Only running a plugin shows what it depends on. So an answer may say that the question lacked something, and
// the compiler then asks a fuller one: with a variable that the plugin reads, or for one use alone if its
// result varies. Replaying follows the same chain. The files that it has read are checked by Request.Holds.

// Python is a call of a plugin.
type Python struct {
	templar.Plugin
	Found *finder.Plugin
	// Args start with the operand of a filter or a test.
	Args  []value.Value
	Named *value.Dict
	Pos   diag.Pos
	// IsLocal, if set, reports whether the template itself has bound a name.
	IsLocal func(name string) bool
}

// given is a plugin's part of its question.
type given struct {
	// Source is a digest of the plugin's file, if that is the project's.
	Source    string          `json:"source,omitempty"`
	Args      json.RawMessage `json:"args"`
	Named     json.RawMessage `json:"named,omitempty"`
	Variables json.RawMessage `json:"variables,omitempty"`
	Unset     []string        `json:"unset,omitempty"`
	// Dir is where a lookup starts from.
	Dir string `json:"dir,omitempty"`
	Use *Use   `json:"use,omitempty"`
}

// asking is a call with what has been learnt of it so far.
type asking struct {
	Python
	c         Context
	variables *value.Dict
	unset     []string
	once      bool
	// moved says that the question names a folder of this machine, so that the answer may too.
	moved bool
}

// Run returns the result. That of a lookup is the list of its results.
func (p Python) Run(c Context) (value.Value, error) {
	if p.Found.Problem != nil {
		return nil, p.Found.Problem
	}
	a := &asking{Python: p, c: c, variables: value.NewDict(), once: p.Kind == templar.LookupPlugin}
	inputs := slices.Concat(p.Args, p.Named.Values().Items())
	fault := value.Fault(inputs...)
	if fault != nil && p.Found.Sure && !p.Found.TakesUndefined {
		return nil, fault
	}
	for {
		request, err := a.request()
		if withheld := append(slices.Clip(inputs), a.variables); value.IsNotKnown(err) && value.HoldsSecret(withheld...) {
			return value.Derive(p.Name+OwnSource(p.Found), withheld...), nil
		} else if err != nil {
			return nil, cmp.Or(fault, err)
		}
		if fault != nil && !p.Found.TakesUndefined {
			if _, isRecorded := c.Recorded(request); !isRecorded { // Its source is not here to tell.
				return nil, fault
			}
		}
		isPlain := !c.HasReadSecret()
		answer, read, withheld := c.Consult(request)
		if !p.Found.IsOwn && p.Found.Files != nil {
			note := noteOf(p.Plugin)
			note.Pos = p.Pos
			c.Consult(note)
		}
		r, err := recordIn(answer)
		if r.Needs == nil && !r.Varies { // Otherwise it is no part of the result.
			c.Depend(read)
		}
		switch {
		case withheld != nil:
			return withheld, nil
		case err != nil:
			return nil, err
		case answer.Failure != "":
			return nil, failure(answer, isPlain)
		case r.Refusal != "":
			refusal := value.Refuse("the %s %s %s", p.Kind, p.Name, r.Refusal).WithHint("have it take and return plain data: texts, numbers, lists and dicts")
			refusal.Public = true // It names at most a type.
			return nil, refusal
		case r.Undefined != "":
			return nil, cmp.Or[error](fault, value.Missing("%s", r.Undefined).Err)
		case r.Value != nil && a.moved:
			return decode(r.Value, c.Local)
		case r.Value != nil:
			return decode(r.Value, unchanged)
		}
		if err := a.learn(r.Outcome); err != nil {
			return nil, err
		}
	}
}

// IsNoted reports whether "rolec prepare" has run a plugin of that name from outside the project.
func IsNoted(source answers.Source, p templar.Plugin) bool {
	note := noteOf(p)
	note.OnlyRecorded = true
	_, state := source.Answer(note)
	return state != answers.Missing
}

func noteOf(p templar.Plugin) answers.Request {
	return answers.Request{Question: answers.Question{Kind: answers.Plugin, Subject: fmt.Sprint(p.Kind, " ", p.Name)}}
}

// learn adds to the question what an answer has found lacking.
func (a *asking) learn(outcome answers.Outcome) error {
	isNews := outcome.Varies && !a.once
	a.once = a.once || outcome.Varies
	for _, name := range outcome.Needs {
		if _, isGiven := a.variables.Get(value.String(name)); isGiven || slices.Contains(a.unset, name) {
			continue
		} else if a.IsLocal != nil && a.IsLocal(name) {
			return value.Refuse("the %s %s reads %q from its context, and the template sets that itself", a.Kind, a.Name, name).WithHint("pass it as an argument")
		}
		if v := a.c.Variable(name); v != nil {
			a.variables.With(name, v)
		} else {
			a.unset = append(a.unset, name)
		}
		isNews = true
	}
	if !isNews {
		return errDamaged
	}
	return nil
}

// written returns the arguments and the variables as JSON.
func (a *asking) written(text func(string) string) (g given, err error) {
	of := fmt.Sprintf("the %s %s", a.Kind, a.Name)
	arguments := encoder{what: "an argument of " + of, text: text, lazy: true}
	if g.Args, err = arguments.encode(value.NewList(a.Args...)); err == nil && a.Named.Len() > 0 {
		g.Named, err = arguments.encode(a.Named)
	}
	if err == nil && a.variables.Len() > 0 {
		g.Variables, err = encoder{what: "a variable that " + of + " reads", text: text}.encode(a.variables)
	}
	return g, err
}

func (a *asking) request() (answers.Request, error) {
	asked, err := a.written(func(text string) string {
		portable := a.c.Portable(text)
		a.moved = a.moved || portable != text
		return portable
	})
	if err != nil {
		return answers.Request{}, err
	}
	sent := asked
	if a.moved {
		sent, _ = a.written(unchanged) // The first has met any error.
	}
	asked.Source = OwnSource(a.Found)
	if a.Kind == templar.LookupPlugin && a.c.Dir() != a.c.Root() {
		asked.Dir = relative(a.c.Root(), a.c.Dir())
	}
	if a.once {
		use, err := a.c.Use(fmt.Sprintf("%s %s %s %s", a.Kind, a.Name, asked.Args, asked.Named))
		if err != nil {
			return answers.Request{}, err
		}
		asked.Use = &use
	}
	asked.Unset = a.unset
	request := newRequest(answers.Kind(a.Kind), a.Name, asked, a.Pos)
	// What varies is likely a new password, and nothing tells a lookup that fetches one from any other.
	request.Secret, request.Shown, request.Holds = a.once, a.Name, a.holds
	call := &answers.PythonCall{
		Kind: request.Kind, Name: a.Name, Homes: lists.Map(a.Found.Homes, project.Path.Abs), Dir: a.c.Dir().Abs(),
		Args: sent.Args, Named: sent.Named, Variables: sent.Variables, Unset: a.unset, Once: a.once,
	}
	if a.Found.Sure {
		call.Sources = lists.Map(a.Found.Files, project.Path.Abs)
	}
	request.Call = &answers.Call{Python: call, Keep: a.keep}
	return request, nil
}

// OwnSource returns a digest of a plugin's file, if that is the project's. found may be nil.
func OwnSource(found *finder.Plugin) string {
	if found == nil || !found.IsOwn {
		return ""
	}
	return found.Digest
}

func relative(root, file project.Path) string {
	name, _ := filepath.Rel(root.Resolved().Abs(), file.Resolved().Abs()) // Both are absolute.
	return name
}

func (a *asking) keep(yield answers.Yield) answers.Answer {
	r := record{Outcome: yield.Outcome, Files: map[string]answers.FileState{}}
	if !a.Found.IsOwn {
		r.Installed = a.Found.Digest
	}
	for _, name := range yield.Read {
		file := a.c.Root().Join(name)
		isItself := slices.ContainsFunc(a.Found.Files, func(own project.Path) bool { return own.Resolved() == file.Resolved() })
		if isItself || finder.IsInstalled(file) {
			continue
		}
		yield.Secret = yield.Secret || a.c.IsSecret(file)
		if file.IsInProject() {
			r.Files[relative(a.c.Root(), file)] = answers.StateOnDisk(name)
		}
	}
	if v, err := decode(r.Value, unchanged); a.moved && err == nil {
		r.Value, _ = encoder{text: a.c.Portable, lazy: true}.encode(v) // It has just been read.
		yield.Failure = a.c.Portable(yield.Failure)
	}
	return r.answer(yield)
}

// holds checks what the question does not name. What another machine need not have is checked only where it is.
func (a *asking) holds(answer answers.Answer) bool {
	r, err := recordIn(answer)
	if err != nil || !a.Found.IsOwn && a.Found.Digest != "" && r.Installed != a.Found.Digest {
		return false
	}
	for name, state := range r.Files {
		file, now := a.c.Root().Join(name), answers.Absent
		if source, err := file.Read(); err == nil {
			now = answers.StateOfContent(strings.NewReader(source.Text))
		} else if file.IsFile() || file.IsDir() || file.IsPrivate() {
			continue
		}
		if now != state {
			return false
		}
	}
	return true
}
