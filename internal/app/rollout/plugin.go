package rollout

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/answers"
)

// plugin returns the job that runs a filter or a test on what a host has sent.
func (r *rollout) plugin(step *ir.Plugin, sent string) job {
	return func(ctx context.Context) reply {
		result, err := r.callPlugin(ctx, step, sent)
		if err != nil {
			return reply{value: `{"msg":` + jsonText(fmt.Sprintf("the %s %s: %s", step.Kind, step.Name, err)) + "}"}
		}
		return reply{value: `{"value":` + string(result) + "}"}
	}
}

func (r *rollout) callPlugin(ctx context.Context, step *ir.Plugin, sent string) (json.RawMessage, error) {
	var text string
	var arguments [2]json.RawMessage
	if !utf8.ValidString(sent) || json.Unmarshal([]byte(sent), &text) != nil || json.Unmarshal([]byte(text), &arguments) != nil {
		return nil, errors.New("a node can pass it only text in UTF-8, finite numbers, lists and dicts")
	}
	at := step.Setup
	yield, _, err := r.python.CallPlugin(ctx, answers.Python{Program: at.Python, Site: at.Site, Dir: at.ProjectDir, PlaybookDir: at.PlaybookDir}, &answers.PythonCall{
		Kind: answers.Kind(step.Kind), Name: step.Name, Homes: at.Homes, Sources: at.Sources, Dir: at.PlayDir,
		Args: arguments[0], Named: arguments[1], Plain: true,
	})
	switch {
	case err != nil:
		return nil, err
	case yield.Value != nil:
		return yield.Value, nil
	case yield.Needs != nil:
		return nil, fmt.Errorf("it reads the variable %s, which it cannot with a value of the node: pass that as an argument", yield.Needs[0])
	case yield.Varies:
		return nil, errors.New("it starts a program, opens a connection or varies, which it cannot with a value of the node")
	}
	return nil, errors.New(yield.Failure + yield.Undefined + yield.Refusal)
}
