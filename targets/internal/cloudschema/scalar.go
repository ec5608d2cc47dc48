package cloudschema

import (
	"encoding/base64"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"
)

// kind is a set of the types that cloud-init's parser, which follows YAML 1.1, gives to values.
type kind uint16

const (
	textKind kind = 1 << iota
	bytesKind
	booleanKind
	integerKind
	fractionKind
	dateKind
	nullKind
	listKind
	mappingKind
	// unreadable makes the parser give up on the whole document.
	unreadable kind = 0
	anyKind         = ^unreadable
)

var kindNames = map[kind]string{
	textKind: "text", bytesKind: "binary data", booleanKind: "a boolean", integerKind: "a number", fractionKind: "a fraction",
	dateKind: "a date", nullKind: "empty", listKind: "a list", mappingKind: "a mapping",
}

// A form is how a plain scalar of some kind is spelled.
type form struct {
	kind    kind
	pattern *regexp.Regexp
}

const clock = `([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?`

var forms = sync.OnceValue(func() []form {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile("^(" + pattern + ")$") }
	return []form{
		{unreadable, whole(`[-+]?0[bx]_+`)},
		{integerKind, whole(`[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)`)},
		{fractionKind, whole(`([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)`)},
		{dateKind, whole(`\d{4}-(\d\d-\d\d|\d\d?-\d\d?` + clock + `)`)},
	}
})

func kindOf(node *yaml.Node) kind {
	tagged := node.Style&yaml.TaggedStyle != 0
	switch {
	case node.Kind == yaml.SequenceNode && (!tagged || node.Tag == "!!seq"):
		return listKind
	case node.Kind == yaml.MappingNode && (!tagged || node.Tag == "!!map"):
		return mappingKind
	case node.Kind != yaml.ScalarNode:
		return unreadable
	case tagged:
		return taggedKind(node.Tag, node.Value)
	case node.Style != 0:
		return textKind
	}
	return plainKind(node.Value)
}

func plainKind(text string) kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nullKind
	case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return booleanKind
	case "=", "<<":
		return unreadable
	}
	if !strings.Contains("+-.0123456789", text[:1]) {
		return textKind
	}
	for _, f := range forms() {
		if !f.pattern.MatchString(text) {
			continue
		}
		if f.kind == dateKind && !exists(text) {
			return unreadable
		}
		return f.kind
	}
	return textKind
}

// exists reports whether the calendar and the clock have a date, and its time if any.
func exists(date string) bool {
	fields := strings.FieldsFunc(date, func(r rune) bool { return r < '0' || r > '9' })
	fields = append(fields, "00", "00", "00")
	_, err := time.Parse("2006 1 2 15 04 05", strings.Join(fields[:6], " "))
	return err == nil && fields[0] != "0000"
}

var tagKinds = map[string]kind{"!!bool": booleanKind, "!!int": integerKind, "!!float": fractionKind, "!!timestamp": dateKind}

func taggedKind(tag, text string) kind {
	switch tag {
	case "!!str", "!!python/unicode":
		return textKind
	case "!!null":
		return nullKind
	case "!!binary":
		if _, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")); err == nil {
			return bytesKind
		}
	}
	if named, found := tagKinds[tag], plainKind(text); named == found || named == fractionKind && found == integerKind {
		return named
	}
	return unreadable
}

// IsText reports whether cloud-init reads a node as text.
func IsText(node *yaml.Node) bool { return kindOf(node) == textKind }

// numberOf is for comparing with bounds. Colons part the digits of base 60.
func numberOf(node *yaml.Node) (total float64) {
	digits, negative := strings.CutPrefix(strings.ReplaceAll(node.Value, "_", ""), "-")
	for part := range strings.SplitSeq(digits, ":") {
		number, err := strconv.ParseFloat(part, 64)
		if whole, notWhole := strconv.ParseInt(digits, 0, 64); notWhole == nil {
			number = float64(whole)
		} else if err != nil {
			number = math.Inf(1)
		}
		total = total*60 + number
	}
	if negative {
		return -total
	}
	return total
}

func isFalse(node *yaml.Node) bool {
	word := strings.ToLower(node.Value)
	return word == "false" || word == "no" || word == "off"
}
