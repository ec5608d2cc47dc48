// Package plugin has the filters, tests and lookups that the compiler cannot run. It asks
// for what "rolec prepare" has recorded of them, and an answer that is missing is a withheld value.
//
//	python.go    a plugin in Python
//	pipe.go      the lookups pipe and lines
//	url.go       the lookup url
//	notation.go  values as JSON
package plugin

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Context is the evaluation that makes a call.
type Context interface {
	// Variable returns nil for one that is not set.
	Variable(name string) value.Value
	// Consult returns the answer, or else what stands for it, with the marks that whoever uses either must
	// Depend on. It makes a request Secret if the evaluation has read a secret, or is for one.
	Consult(answers.Request) (answer answers.Answer, read marks.Set, withheld value.Value)
	// Recorded returns an answer that there is already, and asks for nothing.
	Recorded(answers.Request) (answers.Answer, bool)
	// HasReadSecret reports whether the arguments of a call may hold one, and Redacts whether this is a review.
	HasReadSecret() bool
	Redacts() bool
	// Use tells this call from all others of the same question.
	Use(question string) (Use, error)
	// Apart returns what an evaluation reads that is no part of this one, and Depend makes that a part.
	Apart(evaluate func()) marks.Set
	Depend(marks.Set)

	// Root is the project's folder, and Dir the play's.
	Root() project.Path
	Dir() project.Path
	// IsSecret reports whether a file is kept from readers of the repository.
	IsSecret(file project.Path) bool
	// Reads notes that a command may read a path, and returns the files there that every machine has, so that an answer can follow them.
	Reads(file project.Path) []string
	// Portable returns a text with names in place of the folders that lie elsewhere on another machine. Local undoes that.
	Portable(text string) string
	Local(text string) string
}

// Use is one evaluation of a call, among all in a run. Unlike a position, it survives most edits.
type Use struct {
	Host string `json:"host,omitempty"`
	// Of is the host whose variable has the call, if that is another.
	Of   string `json:"of,omitempty"`
	Task string `json:"task,omitempty"`
	// Item is a digest of the loop's item.
	Item string `json:"item,omitempty"`
	// Turn counts the earlier uses that are the same in all of the above.
	Turn int `json:"turn,omitempty"`
}

// record is the Value of each answer here.
type record struct {
	answers.Outcome
	// Files has the states of the project's files that a plugin has read, by their paths from the project's folder.
	Files map[string]answers.FileState `json:"files,omitempty"`
	// Installed names the code that ran, if that is not the project's.
	Installed string `json:"installed,omitempty"`
	// Login names the secrets with which a URL was read.
	Login string `json:"login,omitempty"`
}

func recordIn(answer answers.Answer) (r record, err error) {
	if answer.Value != nil && json.Unmarshal(answer.Value, &r) != nil {
		return r, errDamaged
	}
	return r, nil
}

func (r record) answer(yield answers.Yield) answers.Answer {
	return answers.Answer{Value: marshal(r), Failure: yield.Failure, Secret: yield.Secret}
}

func marshal[T any](fields T) json.RawMessage {
	encoded, _ := json.Marshal(fields) // They are plain, or JSON already.
	return encoded
}

// keepOutput is the Keep of work that yields a text.
func keepOutput(r record) func(answers.Yield) answers.Answer {
	return func(yield answers.Yield) answers.Answer {
		if yield.Failure == "" {
			r.Value, _ = encoder{text: unchanged}.encode(value.String(yield.Output)) // Prepare bounds its size.
		}
		return r.answer(yield)
	}
}

// consultForText returns that text, or else what stands for it.
func consultForText(c Context, request answers.Request) (text string, withheld value.Value, err error) {
	isPlain := request.Shown != ""
	answer, read, withheld := c.Consult(request)
	if c.Depend(read); withheld != nil {
		return "", withheld, nil
	} else if answer.Failure != "" {
		return "", nil, failure(answer, isPlain)
	}
	r, _ := recordIn(answer)
	output, _ := decode(r.Value, unchanged)
	if text, ok := output.(value.String); ok {
		return string(text), nil, nil
	}
	return "", nil, errDamaged
}

// failure returns what Ansible raises. If the question held no secret, it is shown even though a result would have been one.
func failure(answer answers.Answer, isPlain bool) error {
	err := value.Raise("%s", secrecy.Masked(answer.Failure)).WithHint(`mend that, and run "rolec prepare" again`)
	err.Public = isPlain
	return err
}

// eachTerm joins the results of a lookup's terms. One that is withheld stands for them all.
func eachTerm(name string, terms []value.Value, one func(term string) (results []string, withheld value.Value, err error)) (value.Value, error) {
	var all []string
	for _, term := range terms {
		text, err := value.KnownText(term, "what the lookup "+name+" is given")
		if err != nil {
			return nil, err
		}
		results, withheld, err := one(text)
		if withheld != nil || err != nil {
			return withheld, err
		}
		all = append(all, results...)
	}
	return value.Strings(all), nil
}

// lines splits a text as Python splits bytes.
func lines(text string) []string {
	all := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	if last := len(all) - 1; all[last] == "" {
		return slices.Delete(all, last, last+1)
	}
	return all
}

func newRequest[T any](kind answers.Kind, subject string, given T, pos diag.Pos) answers.Request {
	return answers.Request{Question: answers.Question{Kind: kind, Subject: subject, Given: marshal(given)}, Pos: pos}
}
