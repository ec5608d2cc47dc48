package shell

import (
	"regexp"
	"strings"
	"testing"
)

func TestOnlyPrivateNamesAreShortened(t *testing.T) {
	for _, c := range []struct{ why, program, runtime, want string }{
		{"functions and variables", "main", `main(){ local size=1 item;for item;do grow "${size}$item" $((size+1));done;};grow(){ :;}`,
			`main(){ local b=1 c;for c;do d "${b}$c" $((b+1));done;};d(){ :;}`},
		{"unread variables share a name", "", `one= two= three=;echo $three`, `a= a= b=;echo $b`},
		{"new names are not in use", "a=1 c", `size=b;echo $size`, `e=b;echo $e`},
		{"the same runtime, for another program", "other", `size=b;echo $size`, `c=b;echo $c`},
		{"the user's text is not code", `say 'it'\''s size'`, `size=1;echo $size`, `b=1;echo $b`},
		{"an option", `say 'it'\''s' size=1`, `size=1;echo $size`, ""},
		{"a message", "", `size=1;echo "size $size"`, ""},
		{"a trap", "", `clean(){ :;};trap 'clean' EXIT`, ""},
		{"an eval", "", `size=1;eval "echo \$size"`, ""},
		{"an argument", "", `size=;store size 1;echo $size`, ""},
		{"read", "", `size=;read -r size;echo $size`, ""},
		{"a program of the same name", "", `find=1;find $find`, ""},
		{"a command's environment", "", `size=1 env;echo $size`, ""},
		{"an export", "", `size=1;export size`, ""},
		{"the environment", "", `IFS=: no_proxy=x;echo $IFS$no_proxy`, ""},
		{"set elsewhere", "", `echo $delivery_host`, ""},
		{"a built variable", "", `held_it=1;eval "echo \$held_$1"`, ""},
		{"a built function", "", `apt_key(){ :;};"${1}_key"`, ""},
	} {
		if c.want == "" {
			c.want = c.runtime
		}
		if got := shorten(c.runtime, c.program); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

// Each function of the runtime is linked as a boot script would have it, with
// every option and with next to none.
func TestShorteningNeverMergesNamesThatAreRead(t *testing.T) {
	roots, options := map[string]bool{}, map[string]bool{}
	for _, d := range library() {
		roots[d.name] = true
		for _, mark := range regexp.MustCompile(`#if (.*)`).FindAllStringSubmatch(d.source, -1) {
			for feature := range strings.FieldsSeq(mark[1]) {
				options[feature] = feature != "apply"
			}
		}
	}
	for _, features := range []map[string]bool{options, {"machine": true}} {
		long := orPanic(link(roots, features, true))
		short := shorten(long, "main")
		parse("short", short)
		identifier := regexp.MustCompile(`\w+`)
		before, after := identifier.FindAllString(long, -1), identifier.FindAllString(short, -1)
		if len(before) != len(after) || len(short) >= len(long) {
			t.Fatalf("%d words in %d bytes became %d in %d", len(before), len(long), len(after), len(short))
		}
		origins := map[string]map[string]bool{}
		for i, name := range after {
			if origins[name] == nil {
				origins[name] = map[string]bool{}
			}
			origins[name][before[i]] = true
		}
		for name, merged := range origins {
			if len(merged) == 1 {
				continue
			}
			if merged[name] || regexp.MustCompile(`\$\{?#?`+name+`\b|\b`+name+`\(\)`).MatchString(short) {
				t.Errorf("%s is in use, and stands for all of %v", name, merged)
			}
		}
	}
}
