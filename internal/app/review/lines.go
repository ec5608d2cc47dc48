package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// spelling is a step in words: settings of one line each, and documents of many.
type spelling struct {
	settings  []string
	documents []document
	// hidden holds what is compared and never shown.
	hidden []document
	// written maps a setting to the same in the playbook's words.
	written map[string]string
	// wording is used for the operands, which exprs lists as they are compiled.
	wording describe.Wording
	exprs   []ir.Expr
}

func (s *spelling) worded(e ir.Expr) ir.Expr {
	s.exprs = append(s.exprs, e)
	return s.wording.Of(e)
}

type document struct{ label, text string }

func (s *spelling) set(label, value string) {
	s.settings = append(s.settings, strings.TrimSuffix(label+": "+strings.ReplaceAll(value, "\n", " "), ": "))
}

func (s *spelling) setExpr(label string, e ir.Expr) {
	if e != nil {
		s.set(label, describe.Expr(s.worded(e)))
	}
}

// setWritten is setExpr for a condition that may be better shown as it was written.
func (s *spelling) setWritten(label string, cond ir.Expr, written string) {
	if written == "" {
		s.setExpr(label, cond)
		return
	} else if s.written == nil {
		s.written = map[string]string{}
	}
	s.set(label, describe.Expr(cond))
	s.written[s.settings[len(s.settings)-1]] = label + ": " + written
}

// shown returns some of the settings for a reader. One stays as it was compiled
// if the other side has the same words, since the difference is then elsewhere.
func (s spelling) shown(settings []string, other spelling) []string {
	shown := slices.Clone(settings)
	for i, setting := range settings {
		if written := s.written[setting]; written != "" && !slices.Contains(slices.Collect(maps.Values(other.written)), written) {
			shown[i] = written
		}
	}
	return shown
}

func (s spelling) equal(other spelling) bool {
	return slices.Equal(s.settings, other.settings) && slices.Equal(s.documents, other.documents) && slices.Equal(s.hidden, other.hidden)
}

// headline returns a step's verb, and the object by which a reader knows it.
func headline(site *wiring.Site) (string, ir.Expr) {
	switch step := site.Step.(type) {
	case *ir.Set:
		return "set a variable", nil
	case *ir.Leave:
		return "end the play", nil
	case *ir.Fetch:
		if site.Path == "" {
			return "download to", step.Path
		}
		return "download to", ir.Text(site.Path)
	case *ir.Download:
		return "download for the task " + strconv.Quote(site.Task.Origin.Name), nil
	case *ir.Unpack:
		return "unpack into", step.Into
	case ir.Action:
		verb, object := describe.Headline(step)
		if site.Path != "" {
			object = ir.Text(site.Path)
		}
		return verb, object
	}
	return "check a condition", nil
}

const maxTitle = 100

func title(site *wiring.Site) string {
	text, object := headline(site)
	if isSensitive(site) && site.Path == "" {
		text += " (no_log)"
	} else if _, edits := site.Step.(*ir.Edit); edits && object == nil || object != nil && spansLines(object) {
		text += " as in the task " + strconv.Quote(site.Task.Origin.Name)
	} else if object != nil {
		text += " " + strings.ReplaceAll(describe.Argument(describe.AsWritten(object)), "\n", " ")
	}
	if runes := []rune(text); len(runes) > maxTitle && site.Path == "" {
		text = string(runes[:maxTitle]) + "..."
	}
	if site.Handler != nil {
		text = "handler: " + text
	}
	return text
}

func isSensitive(site *wiring.Site) bool {
	return site != nil && site.Task != nil && site.Task.Sensitive
}

// objectLabels name the objects that a verb does not explain.
var objectLabels = map[string]string{"run": "command", "download": "url", "stock": "url", "unpack": "archive", "systemd": "unit", "write": "path"}

// spellStep says what the step itself does. With no partner, the title has said what its object is.
func spellStep(site *wiring.Site, partnered bool, wording describe.Wording) spelling {
	s := spelling{wording: wording}
	switch step := site.Step.(type) {
	case *ir.Set:
		s.setWritten(step.Var.Name, step.Value, step.Written)
	case ir.Action:
		if file, ok := step.(*ir.File); ok && site.Path != "" {
			resolved := *file // The source's name counts only for what it makes of the path.
			resolved.Path, resolved.Name = ir.Text(site.Path), nil
			step = &resolved
		}
		verb, object := describe.Headline(step)
		if object != nil && (partnered || !strings.HasSuffix(title(site), " "+describe.Argument(describe.AsWritten(object)))) {
			s.field("", describe.Field{Label: cmp.Or(objectLabels[verb], verb), Value: object})
		}
		for _, field := range describe.Options(step) {
			s.field("", field)
		}
		if delegate, ok := step.(*ir.Delegate); ok && len(site.Task.Notify) > 0 { // The delegate has the change, and this host what follows from it.
			s.hidden = append(s.hidden, document{"what it does there", spellErrand(delegate)})
		}
	}
	return s
}

func (s *spelling) field(prefix string, field describe.Field) {
	label := strings.TrimSpace(prefix + " " + field.Label)
	switch {
	case field.Kind == describe.Hidden:
		s.hidden = append(s.hidden, document{label, describe.Expr(field.Value)})
	case field.Value == nil && len(field.Parts) == 0:
		s.set(label, "")
	case field.Value == nil:
		for _, part := range field.Parts {
			s.field(label, part)
		}
	case field.Kind == describe.Content || spansLines(field.Value):
		s.documents = append(s.documents, document{label, documentText(s.worded(field.Value))})
		if !isLiteral(field.Value) {
			s.set(label, "has parts that are secret, or that only the node knows")
		}
	default:
		s.set(label, describe.Argument(s.worded(field.Value)))
	}
}

func isLiteral(e ir.Expr) bool {
	_, isText := ir.Known(e)
	_, isList := ir.KnownList(e)
	return isText || isList
}

func spansLines(e ir.Expr) bool {
	return !ir.AllParts(e, func(part ir.Expr) bool {
		text, _ := ir.Known(part)
		return !strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
	})
}

func documentText(e ir.Expr) string {
	if items, ok := e.(ir.Items); ok {
		var text strings.Builder
		for i, item := range items {
			fmt.Fprintf(&text, "[%d] %s\n", i, documentText(item))
		}
		return text.String()
	}
	text := describe.Document(e)
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fmt.Sprintf("(binary: %d bytes, sha256 %x)\n", len(text), sha256.Sum256([]byte(text)))
	}
	return text
}

var enclosureLabels = map[wiring.EnclosureKind]string{
	wiring.Branch: "only if", wiring.Loop: "repeated", wiring.Rescued: "a failure is rescued by",
	wiring.Protected: "even a failure is followed by",
	wiring.Rescue:    "only to rescue a failure", wiring.Always: "also after a failure", wiring.AfterLeave: "unless the play has ended",
}

// spellCircumstances adds when and how a step runs. handlerName gives both sides one name for a handler.
func (s *spelling) spellCircumstances(site *wiring.Site, handlerName func(ir.HandlerID) string) {
	for _, enclosure := range site.Within {
		switch label := enclosureLabels[enclosure.Kind]; {
		case enclosure.Expr != nil:
			s.setWritten(label, enclosure.Expr, enclosure.Written)
		case enclosure.Sequel == nil:
			s.set(label, "")
		default:
			s.set(label, firstAct(enclosure.Sequel))
		}
	}
	if task := site.Task; task != nil {
		for _, flag := range taskFlags(task) {
			s.set(flag, "")
		}
		for _, name := range notifiedNames(task, handlerName) {
			s.set("notifies", name)
		}
	}
}

// firstAct names a rescue or an always by its first step.
func firstAct(sequel *wiring.Sequel) string {
	for _, site := range sequel.Sites {
		if _, isAction := site.Step.(ir.Action); isAction {
			return title(site)
		}
	}
	return "nothing"
}

// spellCall adds the keywords of the step's call.
func (s *spelling) spellCall(call *ir.Call) {
	if call == nil {
		return
	}
	s.setExpr("as user", call.User)
	for _, variable := range call.Env {
		s.setExpr("with $"+variable.Name, variable.Value)
	}
	if call.Limit != nil {
		s.set(describe.Limit(call.Limit), "")
	}
	s.setExpr("changed when", call.ChangedWhen)
	s.setExpr("failed when", call.FailedWhen)
	if retry := call.Retry; retry != nil {
		s.setExpr(describe.Retry(retry), retry.Until)
	}
}

// spell says all that there is to compare of a step, which may be absent.
func spell(site, partner *wiring.Site, handlerName func(ir.HandlerID) string, wording describe.Wording) spelling {
	if site == nil {
		return spelling{}
	}
	isConcealed := isSensitive(site) || isSensitive(partner)
	if isConcealed {
		wording = nil
	}
	s := spellStep(site, partner != nil, wording)
	s.spellCall(site.Call)
	if isConcealed {
		s = s.concealed()
	}
	s.spellCircumstances(site, handlerName)
	return s
}

func taskFlags(task *ir.Task) []string {
	var flags []string
	if task.IgnoreErrors {
		flags = append(flags, "errors are ignored")
	}
	if task.Sensitive {
		flags = append(flags, "no_log")
	}
	if task.SkipsBoot {
		flags = append(flags, "is left out of boot configs")
	}
	switch task.Check {
	case ir.CheckAlways:
		flags = append(flags, "only checks, and changes nothing")
	case ir.CheckNever:
		flags = append(flags, "runs under --check too")
	case ir.CheckOnRequest:
	}
	return flags
}

func notifiedNames(task *ir.Task, handlerName func(ir.HandlerID) string) []string {
	return slices.Sorted(slices.Values(lists.Map(task.Notify, handlerName)))
}

// concealed returns the spelling of a no_log task, which can only be seen to differ.
func (s spelling) concealed() spelling {
	return spelling{hidden: []document{{"arguments", s.compared()}}}
}

// compared returns all that equal looks at, as one text.
func (s spelling) compared() string {
	return fmt.Sprintf("%q %q %q", s.settings, s.documents, s.hidden)
}

func attributesOf(step ir.Step) ir.Attributes {
	switch step := step.(type) {
	case *ir.File:
		return step.Attributes
	case *ir.Directory:
		return step.Attributes
	case *ir.Link:
		return step.Attributes
	case *ir.Touch:
		return step.Attributes
	case *ir.Edit:
		return step.Attributes
	case *ir.Fetch:
		return step.Attributes
	case *ir.Unpack:
		return step.Attributes
	}
	return ir.Attributes{}
}
