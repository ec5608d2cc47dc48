package pysource_test

import (
	"fmt"
	"testing"

	"github.com/rolec/rolec/compiler/internal/pysource"
)

func TestTable(t *testing.T) {
	const start = "def f(x): pass\nclass FilterModule(object):\n  def filters(self) -> dict[str, Any]:\n    "
	for source, want := range map[string]string{
		"def helper(): pass": "{[] true}",
		start + `"""Doc."""` + "\n    return {'a': f, # 'b': f\n 'c': lambda x: {'d': 1, 'e': 2},}\n  def g(self): pass": "{[a c] true}",
		start + "return dict(a=f, b=partial(f, c=1))":                                                                    "{[a b] true}",
		start + "all = {'a': f}\n    return all":                                                                         "{[a] true}",
		start + "return self.table\n  table = {'a': f}":                                                                  "{[a] true}",
		start + "return T\nT = {'a': f}\nT['b'] = f":                                                                     "{[a b] false}",
		start + "all = {'a': f}\n    all.update(more)\n    return all":                                                   "{[a] false}",
		start + "return {'a': f, **more}":                                                                                "{[a] false}",
		start + "return {'a': f} | more":                                                                                 "{[a] false}",
		start + "return {'a': f} if new else more":                                                                       "{[a] false}",
		start + "return {'a' + end: f}":                                                                                  "{[a] false}",
		start + "if new:\n      return {'a': f}\n    return more":                                                        "{[a] false}",
		start + "return {g.__name__: g for g in [f]}":                                                                    "{[f filters] false}",
		"from base import FilterModule":                                                                                  "{[] false}",
		"class FilterModule:\n  def filters(self):\n    return {'a': (f,":                                                "{[a] false}",
	} {
		if got := fmt.Sprint(pysource.Read(source).Table("FilterModule", "filters")); got != want {
			t.Errorf("got %s, want %s, for:\n%s", got, want, source)
		}
	}
}
