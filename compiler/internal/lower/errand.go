package lower

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file makes a request for "rolec prepare" of a call on the controller.

// controllerContext is a task as its module sees it there.
type controllerContext struct {
	module.Context
	s *scope
	// contents collects what the module takes from the project.
	contents *[]value.Value
}

func (controllerContext) Platform() *platform.Platform {
	generic, _ := platform.Find(platform.Default)
	return generic
}

// Machine goes only into an errand, and so into no question.
func (c controllerContext) Machine() facts.Machine {
	return facts.Machine{Host: "localhost", Platform: c.Platform(), Arch: runtime.GOARCH, Interpreter: value.String("auto")}
}

// Interpreter is that of localhost, whatever host the task is for.
func (c controllerContext) Interpreter(language string) value.Value {
	local := c.s.of(c.s.inventory.Host("localhost"))
	if name := "ansible_" + language + "_interpreter"; local.settingNode(name) != nil {
		return local.get(name)
	}
	return value.None{}
}

func (c controllerContext) Content(file project.Path, decrypt bool) (value.Value, error) {
	return c.keep(c.Context.Content(file, decrypt))
}

func (c controllerContext) Render(template project.Path, options module.TemplateOptions) (value.Value, error) {
	return c.keep(c.Context.Render(template, options))
}

// LiveFolder makes the call one that waits for the rollout.
func (c controllerContext) LiveFolder(name string) (project.Path, *module.Listing) {
	folder, listing := c.Context.LiveFolder(name)
	if listing != nil {
		*c.contents = append(*c.contents, value.ListIn(listing.Contents, value.Source{What: liveFiles}))
	}
	return folder, listing
}

func (c controllerContext) keep(content value.Value, err error) (value.Value, error) {
	if err == nil {
		*c.contents = append(*c.contents, content)
	}
	return content, err
}

// lateOperand returns the error for a call that depends on what only a node knows.
func (c *localCall) lateOperand() error {
	operands := slices.Concat(c.argumentValues(), c.contents, operandsOf([]ir.Step{c.call}))
	if request := c.get(); request != nil && c.read.Withheld {
		operands = nil
	}
	for _, operand := range operands {
		if _, late := value.RunTimeSource(operand); late {
			return value.NotKnown(operand, `what "rolec prepare" is to run`).
				WithHint(`save the hosts' facts with "rolec facts", or do this work on the node`)
		}
	}
	return nil
}

// identity tells a call from the host's others, from one revision to the next.
type identity struct {
	Module   string `json:"module"`
	Host     string `json:"host,omitempty"`
	Register string `json:"register,omitempty"`
	Turn     int    `json:"turn,omitempty"`
}

// given is a task's part of its question.
type given struct {
	identity
	Arguments json.RawMessage `json:"arguments"`
	// Contents is a digest of the files that it is given, and of its environment and user.
	Contents string `json:"contents,omitempty"`
	// After has the stamps of the answers that its conditions ask about, so that it follows each change of theirs.
	After []string `json:"after,omitempty"`
}

func (c *localCall) identity(of string) identity {
	own := identity{Module: c.task.Module.Name, Host: c.host.Name, Register: c.task.Register}
	if once, _ := c.s.boolean(c.s.keyword(playbook.RunOnce), false); once {
		own.Host = "" // The limit may choose another.
	}
	own.Turn = c.turn(fmt.Sprint(c.step.Origin.Title(), own, of))
	return own
}

func (c *localCall) question(effects controller.Effects) answers.Request {
	if get := c.get(); get != nil {
		return c.questionOfGet(get)
	}
	here, arguments := c.here(), value.NewDict()
	for _, arg := range c.request.Args {
		option, _ := c.task.Module.Option(arg.Name)
		arguments.With(option.Name, mapTexts(arg.Value, func(text string) string { return here.moved(text, anywhere) }))
	}
	text, _ := encode.JSON(arguments, encode.JSONOptions{SortKeys: true}) // What JSON cannot hold, the module has refused.
	encoded, _ := ir.Known(text)
	own := given{identity: c.identity(encoded + c.s.tagging()), Arguments: json.RawMessage(cmp.Or(encoded, "null"))}
	var contents []string
	for _, content := range slices.Concat(c.contents, operandsOf([]ir.Step{c.call})) {
		text, _ := value.KnownText(content, "")
		contents = append(contents, here.moved(text, anywhere))
	}
	for _, variable := range c.call.Env {
		contents = append(contents, variable.Name)
	}
	if contents != nil {
		own.Contents = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", contents)))
	}
	for a := c.assumed; a != nil; a = a.earlier {
		for answer := range walk.Parts[*ir.NewAnswer](a.cond) {
			own.After = lists.AppendNew(own.After, answer.Stamp)
		}
	}
	request := answers.Request{Question: answers.Question{Kind: answers.Task, Subject: c.step.Origin.Title()}, Secret: true, Pos: c.task.Pos}
	request.Given, _ = json.Marshal(own)
	request.Files, request.Written, request.Shown = c.filesOf(effects), effects.Writes, c.shown()
	return c.s.apartByTags(request)
}

// questionOfGet tells credentials apart, as a server does. An answer that took some is a secret.
func (c *localCall) questionOfGet(get *ir.Request) answers.Request {
	address, _ := ir.Known(get.URL)
	request := answers.Request{Question: answers.Question{Kind: answers.Get, Subject: secrecy.Masked(address)}, Pos: c.task.Pos}
	request.Secret = get.User != nil || get.ClientCert != nil || get.Socket != nil || c.hides != "" || request.Subject != address ||
		c.s.hidesByName(c.task.Register)
	options := map[string]string{}
	for _, arg := range c.request.Args {
		option, _ := c.task.Module.Option(arg.Name)
		isEmpty := value.IsSecret(arg.Value) || isSlight(arg.Value)
		if option.Name == "url" && len(arg.Secrets) > 0 {
			request.Secret, request.Subject, options["url"] = true, c.step.Origin.Title(), address
		} else if slices.Contains(loginOptions, option.Name) {
			isLogin := option.Name != "headers" || len(arg.Secrets) > 0
			request.Secret, options[option.Name] = request.Secret || isLogin && !isEmpty, c.loginIn(arg)
		} else if slices.Contains([]string{"http_agent", "status_code", "return_content", "follow_redirects"}, option.Name) {
			options[option.Name], _ = value.KnownText(arg.Value, "")
		}
	}
	request.Given, _ = json.Marshal(options)
	request.Shown = "GET " + request.Subject
	return request
}

// filesOf returns the paths on whose state the answer depends. Another machine has the
// project's files and those that were made, and need have no others.
func (c *localCall) filesOf(effects controller.Effects) []string {
	named := slices.DeleteFunc(slices.Clone(effects.Names), func(name string) bool {
		isMade := slices.Contains(effects.Writes, name) || slices.Contains(effects.Touches, name) || slices.Contains(effects.Absent, name) || c.Plan.Writes(name)
		return !isMade && !c.Root.Join(name).IsInProject()
	})
	return lists.Distinct(append(named, c.s.inputsOf(effects)...))
}

// shown says what the call does, unless that would show a secret. The home folder is none once it is written as ~.
func (c *localCall) shown() string {
	for _, arg := range c.request.Args {
		secrets := slices.DeleteFunc(slices.Clone(arg.Secrets), func(name string) bool { return name == "env HOME" })
		if len(secrets) > 0 && !c.task.Module.IsContent(arg.Name) {
			return c.task.ActionName + ", with arguments that depend on " + strings.Join(secrets, ", ")
		}
	}
	line := c.task.ActionName
	if subject := slices.IndexFunc(c.request.Args, module.Arg.IsSubject); subject >= 0 {
		text, _ := value.KnownText(c.request.Args[subject].Value, "")
		line += " " + describe.Argument(ir.Text(text))
	}
	for action := range walk.Each[ir.Action](c.lowered.Steps) {
		if verb, object := describe.Headline(action); object != nil && c.task.Module.Code == nil {
			line = verb + " " + describe.Argument(object)
			break
		}
	}
	return c.here().moved(line, folders{".", "~"})
}

// unreadable stands in a recorded result for a field that rolec does not provide.
const unreadable = "rolec does not provide this field"

// foldersField has, in a recorded result, the folders of the machine that made it.
const foldersField = "rolec_folders"

// recordedOfGet are the fields of a response that are worth a review. The others differ each time.
var recordedOfGet = strings.Fields("changed failed status url redirected location content_type content json")

// errand returns the call as "rolec prepare" makes it: judged only by whether it has failed.
func (c *localCall) errand() (*ir.Errand, error) {
	call := *c.call
	call.Steps = c.lowered.Steps
	o := c.newOutcome(&call, c.lowered)
	call.Aborted = c.outcomeVar("aborted", ir.Bool)
	if len(c.task.Until) > 0 || !c.task.Retries.IsNull() {
		retries, _ := c.s.number(c.task.Retries, "retries", 3)
		delay, _ := c.s.number(c.task.Delay, "delay", 5)
		call.Retry = &ir.Retry{Until: ir.Not(call.Failed), Retries: int(retries), DelaySeconds: max(delay, 0)}
	}
	here := c.here()
	result := amended(o.result(true), func(d *value.Dict) {
		if c.get() == nil {
			d.With(foldersField, value.Strings([]string{here.Project, here.Home}))
			return
		}
		for _, key := range d.Keys() {
			if name := string(key.(value.String)); name == "msg" {
				d.With(name, value.Choose(call.Failed, value.FromExpr(call.Message, c.from), value.String("OK"), c.from))
			} else if !slices.Contains(recordedOfGet, name) {
				d.Delete(key)
			}
		}
	})
	return c.errandFor(&call, result)
}

func (c *localCall) errandFor(call *ir.Call, result value.Value) (*ir.Errand, error) {
	data, err := value.ToData(result)
	if err != nil {
		return nil, err
	}
	data = ir.Replace(data, func(part ir.Expr) ir.Expr {
		if apply, ok := part.(*ir.Apply); ok && apply.Op == ir.OpUnreadable {
			return ir.OpData.Of(ir.Text(unreadable))
		}
		return nil
	})
	task := &ir.Task{Origin: c.step.Origin, Steps: []ir.Step{call}, IgnoreErrors: true, Become: c.step.Become, Check: ir.CheckNever, Sensitive: true}
	return &ir.Errand{Steps: []ir.Step{task}, Result: data}, nil
}

// mapTexts returns a known value with each of its strings replaced.
func mapTexts(v value.Value, replace func(string) string) value.Value {
	switch v := v.(type) {
	case value.String:
		return value.String(replace(string(v)))
	case *value.List, *value.Dict:
		return value.Rewrite(v, func(item value.Value) value.Value { return mapTexts(item, replace) })
	}
	return v
}
