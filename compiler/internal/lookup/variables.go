package lookup

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/regex"
)

func readEnv(r request, term string) (value.Value, error) {
	name, _, _ := strings.Cut(strings.TrimSpace(term), " ")
	if fallback := r.option("default"); r.Withholds() && fallback != nil {
		return value.Derive("default", r.Withhold("env "+name, ""), fallback), nil
	} else if r.Withholds() {
		return r.Withhold("env "+name, ""), nil
	}
	if text, set := r.Getenv(name); set {
		if text != "" {
			r.Mark("env " + name)
		}
		return value.String(text), nil
	}
	if fallback := r.option("default"); fallback != nil {
		return fallback, value.Fault(fallback)
	}
	return value.String(""), nil
}

func readVariable(r request, name string) (value.Value, error) {
	if v, set := r.Variable(name); set {
		return v, nil
	}
	if v := r.Sealed(name); v != nil {
		return v, nil
	}
	if fallback := r.option("default"); fallback != nil {
		return fallback, nil
	}
	return value.Missing("%q is undefined", name), nil
}

func variableNames(r request) (value.Value, error) {
	for _, term := range r.terms {
		if value.IsKey(term) && term.TypeName() != "str" {
			return nil, value.Raise("varnames takes patterns, not %s", value.AType(term)).WithHint("put it in quotes")
		}
	}
	patterns, err := knownTexts(r.terms)
	if err != nil {
		return nil, err
	}
	found := value.NewList()
	for _, source := range patterns {
		pattern, err := regex.Compile(source, 0)
		if err != nil {
			return nil, err
		}
		for _, name := range r.Names() {
			if match, err := pattern.Search(name); err != nil {
				return nil, err
			} else if match != nil {
				found.Append(value.String(name))
			}
		}
	}
	return found, nil
}

func hostNames(r request) (value.Value, error) {
	patterns, err := knownTexts(r.terms)
	if err != nil {
		return nil, err
	}
	hosts, err := r.MatchHosts(patterns...)
	return value.ListOf(hosts, func(host *inventory.Host) value.Value { return value.String(host.Name) }), err
}
