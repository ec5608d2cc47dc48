package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// defaultArguments returns the module_defaults for the task's module, weakest first.
// A module that hands its work to another also has the defaults of that.
func (r *taskRun) defaultArguments(s *scope) ([]module.Arg, error) {
	if len(r.frame.moduleDefaults) == 0 {
		return nil, nil
	}
	var args []module.Arg
	backends := r.task.Module.Backends(r.machine.Platform)
	for _, m := range append(backends, r.task.Module) {
		nodes, err := r.defaultsOf(m)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			if m != r.task.Module && len(backends) > 1 {
				return nil, value.At(node.Pos, value.Refuse("only the node knows whether these defaults apply to %s", r.task.ActionName).
					Because(diag.NoPlatform).WithHint("set rolec_platform"))
			}
			dict, err := s.mapping(node, "a module's defaults")
			if err != nil {
				return nil, err
			}
			args = append(args, argumentsIn(dict, node)...)
		}
	}
	return args, nil
}

// defaultsOf returns the defaults of a module's action groups, and then its
// own. Under each name only the innermost count.
func (r *taskRun) defaultsOf(m *module.Module) ([]*yaml.Node, error) {
	var groups []yaml.Pair
	var own, nodes []*yaml.Node
	for _, defaults := range r.frame.moduleDefaults {
		if defaults.Kind != yaml.Mapping {
			return nil, value.At(defaults.Pos, value.Refuse("module_defaults must be a mapping").WithHint("write each module's name, with its options below it"))
		}
		for _, pair := range defaults.Pairs {
			if !strings.HasPrefix(pair.Name(), playbook.GroupPrefix) && r.modules.Find(pair.Name(), nil).Name == finder.NameOf(m) {
				own = []*yaml.Node{pair.Value}
			} else if i := slices.IndexFunc(groups, func(group yaml.Pair) bool { return group.Name() == pair.Name() }); i >= 0 {
				groups[i] = pair
			} else if strings.HasPrefix(pair.Name(), playbook.GroupPrefix) {
				groups = append(groups, pair)
			}
		}
	}
	for _, group := range groups {
		members, problems := r.modules.Group(strings.TrimPrefix(group.Name(), playbook.GroupPrefix))
		for _, problem := range problems {
			r.note(diag.List{playbook.At(group.Key.Pos, problem)})
		}
		if slices.Contains(members, finder.NameOf(m)) {
			nodes = append(nodes, group.Value)
		}
	}
	return append(nodes, own...), nil
}
