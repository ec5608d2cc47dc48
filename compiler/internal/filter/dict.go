package filter

import (
	"cmp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var itemNames = params{optional("key_name", value.String("key")), optional("value_name", value.String("value"))}

var dictFilters = table{
	"combine":                {Variadic: true, Accepts: jinja.AnyItems, Run: combine, OnNode: combineOnNode},
	"items":                  {Accepts: jinja.AnyItems, Run: dictItems, OnNode: itemsOnNode},
	"dict2items":             {Params: itemNames, Accepts: jinja.AnyItems, Run: dictToItems, OnNode: onDict(dictToItemsOnNode)},
	"community.general.dict": {Accepts: jinja.AnyItems, Run: onItems(pairsToDict), OnNode: onSeries(pairsToDictOnNode)},
	"community.general.dict_kv": {Params: params{required("key")}, Accepts: anything, Run: func(c *jinja.Call) (value.Value, error) {
		return pairsToDict(c, []value.Value{value.NewTuple(c.Arg("key"), c.Operand)})
	}},
	"items2dict": {Params: itemNames, Accepts: jinja.AnyItems, Run: itemsToDict, OnNode: itemsToDictOnNode},
	"extract": {
		Params:  params{required("container"), optional("morekeys", none)},
		Accepts: anything | jinja.RunTimeArgs, Run: extract,
	},
	"attr": {Params: params{required("name")}, Accepts: anything, Run: attr},
	"rekey_on_member": {
		Params:  params{required("key"), optional("duplicates", value.String("error"))},
		Accepts: jinja.AnyItems, Run: rekey, OnNode: rekeyOnNode,
	},
	"subelements": {
		Params:  params{required("subelements"), optional("skip_missing", no)},
		Accepts: jinja.AnyItems, Run: subelements, OnNode: subelementsOnNode,
	},
}

// wholeDict is value.AsDict for a function to which an undefined item is an error.
func wholeDict(v value.Value) (*value.Dict, error) {
	dict, err := value.AsDict(v)
	if err != nil {
		return nil, err
	}
	for _, item := range dict.All() {
		if err := value.Fault(item); err != nil {
			return nil, err
		}
	}
	return dict, nil
}

// listedDict is wholeDict for a function that goes through the keys.
func listedDict(v value.Value) (*value.Dict, error) {
	if err := value.CheckListable(v); err != nil {
		return nil, err
	}
	return wholeDict(v)
}

func dictItems(c *jinja.Call) (value.Value, error) {
	dict, err := listedDict(c.Operand)
	if err != nil {
		return nil, err
	}
	return value.NewList(dict.Pairs()...), nil
}

func dictToItems(c *jinja.Call) (value.Value, error) {
	dict, err := listedDict(c.Operand)
	if err != nil {
		return nil, err
	}
	items := value.NewList()
	for key, item := range dict.All() {
		items.Append(value.NewDict().With(c.String("key_name"), key).With(c.String("value_name"), item))
	}
	return items, nil
}

// member returns a key of an item that must have it.
func member(item, key value.Value) (value.Value, error) {
	found, err := value.Item(item, key)
	if missing, undefined := found.(value.Undefined); undefined {
		return nil, uncatchable(missing, "")
	} else if err != nil {
		return nil, err
	}
	return found, value.Fault(found)
}

// memberAsKey returns a member that is to be the key of a dict.
func memberAsKey(item, key value.Value) (value.Value, error) {
	found, err := member(item, key)
	if err != nil || value.IsKey(found) {
		return found, err
	} else if _, runTime := value.RunTimeSource(found); runTime {
		return nil, value.NotKnown(found, "the key of a dict")
	}
	return nil, errUnhashable(found)
}

func itemsToDict(c *jinja.Call) (value.Value, error) {
	list, ok := c.Operand.(*value.List)
	if !ok {
		return nil, wrongOperand(c, "a list of dicts")
	}
	dict := value.NewDict()
	for _, item := range list.Items() {
		key, err := memberAsKey(item, c.Arg("key_name"))
		if err != nil {
			return nil, err
		}
		item, err = member(item, c.Arg("value_name"))
		if err != nil {
			return nil, err
		}
		dict.Set(key, item)
	}
	return dict, nil
}

func extract(c *jinja.Call) (value.Value, error) {
	path := []value.Value{c.Operand}
	if more, ok := c.Arg("morekeys").(*value.List); ok && !more.Tuple {
		path = append(path, more.Items()...)
	} else if more := c.Arg("morekeys"); value.IsOfType(more, "list") != ir.Truth(false) && !ok {
		return nil, value.NotKnown(more, "the argument morekeys")
	} else if !c.IsNone("morekeys") {
		path = append(path, c.Arg("morekeys"))
	}
	found := c.Arg("container")
	for _, key := range path {
		var err error
		found, err = value.Item(found, key)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// attr reads attributes and never items, so all that it could find on data is a method.
func attr(c *jinja.Call) (value.Value, error) {
	return nil, value.Refuse("attr finds no keys of a dict, only methods, and is not supported").
		WithHint("write x[%q], or map(attribute=%[1]q) for a list", c.String("name"))
}

// elementsOf returns the items of a list, or the values of a dict.
func elementsOf(v value.Value) ([]value.Value, error) {
	switch v := v.(type) {
	case *value.List:
		return v.Items(), nil
	case *value.Dict:
		return v.Values().Items(), nil
	}
	return nil, value.Raise("expected a list or a dict of dicts, not %s", v.TypeName())
}

func rekey(c *jinja.Call) (value.Value, error) {
	duplicates := c.String("duplicates")
	items, err := elementsOf(c.Operand)
	if err != nil {
		return nil, err
	} else if duplicates != "error" && duplicates != "overwrite" {
		return nil, value.Raise("duplicates must be error or overwrite")
	}
	dict := value.NewDict()
	for _, item := range items {
		key, err := memberAsKey(item, c.Arg("key"))
		if err != nil {
			return nil, err
		} else if _, taken := dict.Get(key); taken && duplicates == "error" {
			return nil, value.Raise("several items have the key %v", key).WithHint("add duplicates='overwrite' to keep the last")
		}
		dict.Set(key, item)
	}
	return dict, nil
}

func subelements(c *jinja.Call) (value.Value, error) {
	parents, err := elementsOf(c.Operand)
	if err != nil {
		return nil, err
	}
	pairs := value.NewList()
	for _, parent := range parents {
		children, err := childrenOf(parent, subelementsPath(c), c.Bool("skip_missing"))
		if err != nil {
			return nil, err
		} else if err := c.Spend(len(children), 0); err != nil {
			return nil, err
		}
		for _, child := range children {
			pairs.Append(value.NewTuple(parent, child))
		}
	}
	return pairs, nil
}

func subelementsPath(c *jinja.Call) []value.Value {
	if path, ok := c.Arg("subelements").(*value.List); ok {
		return path.Items()
	}
	return value.Strings(strings.Split(c.String("subelements"), ".")).Items()
}

func childrenOf(parent value.Value, path []value.Value, skipMissing bool) ([]value.Value, error) {
	children, err := value.Children(parent, path, skipMissing)
	if err = cmp.Or(err, value.Fault(children)); err != nil {
		return nil, err
	} else if value.IsOfType(children, "list") == ir.Truth(false) {
		return nil, value.Raise("the subelements must be a list, not %s", children.TypeName())
	}
	return value.Iterate(children)
}

func pairsToDict(c *jinja.Call, pairs []value.Value) (value.Value, error) {
	items := value.NewList()
	for _, pair := range pairs {
		parts, err := value.Iterate(pair)
		if err != nil {
			return nil, err
		} else if len(parts) != 2 {
			return nil, value.Raise("%s takes pairs of a key and a value, and one has %d items", c.Name, len(parts))
		}
		items.Append(value.NewDict().With("key", parts[0]).With("value", parts[1]))
	}
	return c.Filter("items2dict", items, nil, nil)
}
