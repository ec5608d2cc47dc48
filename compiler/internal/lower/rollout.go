package lower

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/connection"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// describeRollout reads how the play takes its hosts, if a rollout asks. Other
// compiles leave these keywords and variables unread, so they need not be sound.
func (l *lowerer) describeRollout(f frame) {
	if !l.Rollout {
		return
	}
	rollout, s := &ir.Rollout{Forks: l.Config.Forks, Position: l.play.Position(l.host)}, l.scope(f)
	l.play.rollout = rollout
	l.apart(func() {
		var serialErr, limitErr error
		rollout.Serial, serialErr = s.serial(l.play.Serial)
		rollout.MaxFailPercentage, rollout.StopsWaiting, limitErr = s.failureLimit(l.play.MaxFailPercentage)
		l.report(l.play.Pos, errors.Join(serialErr, limitErr))
	})
	if l.fleet.IsController(l.host) {
		rollout.Connection = l.controllerConnection()
		return
	}
	l.apart(func() {
		var err error
		host := connection.Host{Pos: l.host.Pos, AnyMember: l.fleet.Member.Is(l.host)}
		rollout.Connection, err = connection.Read(host, hostVariables{s}, l.Config, l.Root)
		l.report(l.play.Pos, err)
	})
	if !rollout.Connection.Local {
		l.meet(config.Connecting)
	}
}

func (s *scope) serial(node *yaml.Node) ([]ir.BatchSize, error) {
	if node.IsNull() {
		return nil, nil
	}
	texts, err := s.texts([]*yaml.Node{node}, "serial")
	if err != nil {
		return nil, err
	}
	sizes := make([]ir.BatchSize, len(texts))
	for i, text := range texts {
		sizes[i], err = ir.ParseBatchSize(text)
		if err != nil {
			return nil, diag.Errorf(node.Pos, "serial cannot be %q: %s", text, err).WithHint(`write it as 2, as "25%%", or as a list of those`)
		}
	}
	return sizes, nil
}

func (s *scope) failureLimit(node *yaml.Node) (limit float64, isSet bool, err error) {
	text, err := s.text(node, "max_fail_percentage")
	if err != nil || text == "" {
		return 0, false, err
	}
	limit, err = s.number(yaml.FromText(strings.TrimSuffix(text, "%"), node.Pos), "max_fail_percentage", 0)
	return max(limit, 0), true, err
}

// pace reads what a task's keywords say of its hosts. A throttle is part of the script, which
// is the same for a rollout as for a bundle, but only a rollout minds one that is unsound.
func (r *taskRun) pace() {
	rollout := r.play.rollout
	if rollout == nil && r.frame.settings[playbook.Throttle] == nil {
		return
	}
	r.apart(func() {
		s := r.scope(r.frame)
		throttle, throttleErr := s.number(s.keyword(playbook.Throttle), "throttle", 0)
		r.step.Throttle = max(int(throttle), 0)
		if rollout == nil {
			return
		}
		fatal, fatalErr := s.boolean(s.keyword(playbook.AnyErrorsFatal), false)
		if fatal {
			rollout.MaxFailPercentage, rollout.StopsWaiting = 0, true
		}
		lowest := &rollout.Throttle
		if r.frame.handler {
			lowest = &rollout.HandlerThrottle
		}
		if throttle >= 1 && (*lowest == 0 || int(throttle) < *lowest) {
			*lowest = int(throttle)
		}
		r.report(r.play.Pos, errors.Join(fatalErr, throttleErr))
	})
}

// declareLive notes the paths at which the role says that a write is a restart.
func (l *lowerer) declareLive(role *activeRole, f frame) {
	for _, node := range role.Live {
		paths, err := l.scope(f).texts([]*yaml.Node{node}, "a live path")
		l.report(node.Pos, err)
		for _, name := range paths {
			if !path.IsAbs(name) {
				l.report(node.Pos, diag.Errorf(node.Pos, "the live path %q is not absolute", name).WithHint("start it with /"))
			} else if clean := path.Clean(name); !slices.Contains(l.live, clean) {
				l.live = append(l.live, clean)
			}
		}
	}
}

// describeOwnership says which files the program may take for its own, and for all that there are.
func (l *lowerer) describeOwnership(program *ir.Program) {
	program.Live, program.Partial = l.live, len(l.Tags)+len(l.SkipTags) > 0
	program.Source = l.File.String()
	if !l.optedIn {
		program.Playbook = program.Source
	}
}
