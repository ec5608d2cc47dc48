package lower

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file asks for what "rolec prepare" has recorded.

// asking is what a walk has asked of the controller.
type asking struct {
	log      controller.Log
	requests []answers.Asked
	// probesNoted lists the tasks whose reading of undecided work is in the log.
	probesNoted []*ir.Task
	// turns lists, for each question, the places at which the host has put it.
	turns map[string][]string
	// firstTagging has the tags under which it has first put each.
	firstTagging map[answers.Key]string
}

// Asked returns the requests of the last round, in written order.
func (p *Playbook) Asked() (all []answers.Asked) {
	all = slices.Clone(p.askedOfPlays)
	for _, host := range p.asked {
		all = append(all, host.requests...)
	}
	slices.SortStableFunc(all, func(a, b answers.Asked) int { return slices.Compare(a.Place, b.Place) })
	return all
}

// LearnOfController reports whether the last round has shown more of what the build needs there.
func (p *Playbook) LearnOfController() bool {
	return !p.Failed() && (p.learnOfChores() || p.Plan.Learn(p.logs()))
}

func (p *Playbook) logs() []*controller.Log {
	return lists.Map(p.asked, func(host *asking) *controller.Log { return &host.log })
}

// Ask returns an answer as a value. That is withheld if there is none yet.
func (s *scope) Ask(request answers.Request) (value.Value, error) {
	answer, state := s.put(request)
	if state != answers.Current {
		return s.unknownAnswer(request), nil
	} else if answer.Failure != "" {
		return nil, value.At(request.Pos, value.Raise("%s", answer.Failure).WithHint(`mend that, and run "rolec prepare" again`))
	}
	return filter.ParseJSON(string(answer.Value))
}

// put notes a request, and marks the evaluation if the answer is a secret.
func (s *scope) put(request answers.Request) (answers.Answer, answers.State) {
	request = s.placed(request)
	answer, state := s.recorded(request)
	s.requests = append(s.requests, answers.Asked{Request: request, State: state})
	if state == answers.Current && answer.Secret && request.Kind != answers.Look {
		s.Mark(answerName(request))
	}
	return answer, state
}

func (s *scope) placed(request answers.Request) answers.Request {
	request.Place, request.Dir = slices.Clone(s.now[:min(s.taskDepth, len(s.now))]), cmp.Or(request.Dir, s.play.Dir.Abs())
	if s.host != nil {
		request.Host = s.host.Name
	}
	return request
}

func (l *lowerer) recorded(request answers.Request) (answers.Answer, answers.State) {
	if l.Answers == nil {
		return answers.Answer{}, answers.Missing
	}
	answer, state := l.Answers.Answer(request)
	// An error that came of such an answer would keep the earlier work from ever being done.
	isDue := func(file string) bool {
		promise, _ := l.Plan.Promised(file, l.now)
		return promise == controller.Makes
	}
	if state == answers.Current && request.Kind == answers.Task && slices.ContainsFunc(request.Files, isDue) {
		return answers.Answer{Made: answer.Made, Secret: true}, answers.Outdated
	}
	return answer, state
}

const answerPrefix = "answer to "

func isAnswer(secret string) bool { return strings.HasPrefix(secret, answerPrefix) }

// answerName is the name that an answer has as a secret.
func answerName(request answers.Request) string {
	return answerPrefix + strings.NewReplacer(", ", " ", "\n", " ").Replace(request.Name())
}

// unknownAnswer returns what stands for an answer. It changes with a question that is no secret.
func (s *scope) unknownAnswer(request answers.Request) value.Value {
	fingerprint := value.Fingerprint(string(request.Key()), s.digestOfInputs(request.Files))
	if request.Secret {
		fingerprint = s.Key.Fingerprint(fingerprint)
	}
	return s.Withhold(answerName(request), fingerprint)
}

// awaitsAnswer reports whether the current evaluation has read what the controller has yet to give.
func (l *lowerer) awaitsAnswer() bool {
	probed := controller.Probed(l.read.Names())
	l.log.Consumed = append(l.log.Consumed, probed...)
	return len(probed) > 0 || slices.ContainsFunc(l.read.Names(), isAnswer)
}

// turn counts the earlier places at which the host has put a question. Unlike a position, that survives edits.
func (l *lowerer) turn(question string) int { return l.turnAt(question, fmt.Sprint(l.now)) }

func (l *lowerer) turnAt(question, place string) int {
	if l.turns == nil {
		l.turns = map[string][]string{}
	}
	l.turns[question] = lists.AppendNew(l.turns[question], place)
	return slices.Index(l.turns[question], place)
}

// tagging returns all the tags that decide whether the walk gets here.
func (s *scope) tagging() string {
	var tags []string
	for _, tag := range slices.Concat(s.includeTags, s.tags) {
		tags = append(tags, tag.Raw)
	}
	slices.Sort(tags)
	return strings.Join(slices.Compact(tags), ",")
}

// apartByTags is for a question that counts turns, which it does among those of the same tagging. Where it is put under
// several, all but the first name theirs. So --tags gives no task another's answer, and editing tags seldom outdates one.
func (s *scope) apartByTags(request answers.Request) answers.Request {
	key, tagging, tagged := request.Key(), s.tagging(), request
	tagged.Given, _ = json.Marshal([]string{string(key), tagging})
	if s.firstTagging == nil {
		s.firstTagging = map[answers.Key]string{}
	}
	if first, isAsked := s.firstTagging[key]; isAsked && first != tagging {
		return tagged
	} else if _, state := s.recorded(answers.Request{Question: tagged.Question, OnlyRecorded: true}); state != answers.Missing {
		return tagged
	}
	s.firstTagging[key] = tagging
	return request
}

// folders are those whose paths differ from one machine to the next.
type folders struct{ Project, Home string }

// anywhere stands for them in a question.
var anywhere = folders{"<project>", "<home>"}

// here returns this machine's. The home folder counts only for an evaluation that may have read it, as a node has one too.
func (l *lowerer) here() folders {
	own := folders{Project: l.Secrets.Home.Abs()}
	if home, _ := l.LookupEnv("HOME"); l.read.Any() && home != "/" {
		own.Home = home
	}
	return own
}

// moved returns a text with the paths in these folders replaced by those in others.
func (f folders) moved(text string, to folders) string {
	var out strings.Builder
	// A path is taken whole, so that no folder is found in the middle of one.
	for len(text) > 0 {
		for _, pair := range [][2]string{{f.Project, to.Project}, {f.Home, to.Home}} {
			rest, found := strings.CutPrefix(text, pair[0])
			if found && len(pair[0]) > 1 && pair[1] != "" && (rest == "" || rest[0] == '/' || !isInPath(rest[0])) {
				out.WriteString(pair[1])
				text = rest
				break
			}
		}
		end := 0
		for end < len(text) && isInPath(text[end]) {
			end++
		}
		end = min(end+1, len(text))
		out.WriteString(text[:end])
		text = text[end:]
	}
	return out.String()
}

func isInPath(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte("_./-", b) >= 0
}

// overwrites refuses a file that is used, and then made anew.
func (p *Playbook) overwrites() (problems diag.List) {
	for _, found := range p.Plan.Overwrites(p.logs()) {
		problems.Add(diag.Errorf(found.By.Pos, "this task writes or removes a file on the controller that an earlier task reads, and a build would see only what is left").
			WithHint("keep %s, and give each version of it a name of its own", p.Root.Join(found.Path).Base()))
	}
	return problems
}
