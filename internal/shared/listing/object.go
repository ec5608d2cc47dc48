package listing

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Object is a JSON object that keeps its order, which decides that of hosts and of loops.
type Object []Member

// Member is an entry of an Object.
type Member struct {
	Key   string
	Value Value
}

// AsObject takes valid JSON apart, if it is an object. As in Python, a repeated key has its first place and its last value.
func AsObject(value Value) (Object, bool) {
	if !startsWith(value, '{') {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, _ = decoder.Token() // The brace.
	object, places := Object{}, map[string]int{}
	for decoder.More() {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		member := Member{Key: key}
		if !isKey || decoder.Decode(&member.Value) != nil {
			return nil, false
		} else if place, isRepeated := places[key]; isRepeated {
			object[place] = member
		} else {
			places[key], object = len(object), append(object, member)
		}
	}
	return object, true
}

// AsList takes JSON apart, if it is a list.
func AsList(value Value) (items []Value, ok bool) {
	ok = startsWith(value, '[') && json.Unmarshal(value, &items) == nil
	return items, ok
}

// AsText returns the text that JSON is, if it is a string or is marked Unsafe.
func AsText(value Value) (text string, ok bool) {
	if object, isObject := AsObject(value); isObject {
		value = object.Get(Unsafe)
	}
	ok = startsWith(value, '"') && json.Unmarshal(value, &text) == nil
	return text, ok
}

func startsWith(value Value, first byte) bool {
	value = bytes.TrimSpace(value)
	return len(value) > 0 && value[0] == first
}

// Get returns the value of a key, or nil.
func (o Object) Get(key string) Value {
	if i := slices.IndexFunc(o, func(member Member) bool { return member.Key == key }); i >= 0 {
		return o[i].Value
	}
	return nil
}

// JSON puts the object together again.
func (o Object) JSON() Value {
	members := make([][]byte, len(o))
	for i, member := range o {
		members[i] = slices.Concat(Encode(member.Key), []byte(":"), member.Value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

func (o Object) vars() Vars {
	vars := Vars{}
	for _, member := range o {
		vars[member.Key] = member.Value
	}
	return vars
}

// mapped returns the object with another value for each member.
func (o Object) mapped(convert func(Value) Value) Value {
	out := slices.Clone(o)
	for i, member := range o {
		out[i].Value = convert(member.Value)
	}
	return out.JSON()
}
