package templar

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/wording"
)

// headerPrefix starts a first line of settings, such as "#jinja2: trim_blocks: False".
const headerPrefix = "#jinja2:"

const hintHeader = "write, say, " + headerPrefix + " trim_blocks: False, variable_start_string: '[['"

// quotedTrue matches a switch as older versions of Ansible took it. They took "False" for true too, so that stays an error.
var quotedTrue = regexp.MustCompile(`^\s*(trim_blocks|lstrip_blocks|keep_trailing_newline)\s*:\s*["'](?i:true|yes)["']\s*$`)

// applyHeader moves the first line of a template into its syntax.
func applyHeader(template *jinja.Template, scope Scope) error {
	posAt := template.PosAt
	line, body, found := strings.Cut(template.Text, "\n")
	if !found {
		return value.At(posAt(0), value.Raise("no line follows the %s line", headerPrefix).WithHint("put the template below it"))
	}
	at := len(headerPrefix)
	for setting := range strings.SplitSeq(line[at:], ",") {
		pos := posAt(at + len(setting) - len(strings.TrimLeft(setting, " ")))
		at += len(setting) + len(",")
		if old := quotedTrue.FindStringSubmatch(setting); old != nil {
			setting = old[1] + ": True"
			scope.Warn(diag.Warnf(oldSpelling, pos, "ansible-core 2.19 and later refuse a switch in quotes").WithHint("write %s", setting))
		}
		if err := applySetting(&template.Syntax, setting); err != nil {
			return value.At(pos, err).OrHint(hintHeader)
		}
	}
	template.Text = body
	template.PosAt = func(offset int) diag.Pos { return posAt(len(line) + len("\n") + offset) }
	return nil
}

func applySetting(syntax *jinja.Syntax, setting string) error {
	switches := map[string]*bool{
		"trim_blocks": &syntax.TrimBlocks, "lstrip_blocks": &syntax.LstripBlocks, "keep_trailing_newline": &syntax.KeepTrailingNewline,
	}
	texts := map[string]*string{
		"variable_start_string": &syntax.VariableStart, "variable_end_string": &syntax.VariableEnd,
		"block_start_string": &syntax.BlockStart, "block_end_string": &syntax.BlockEnd,
		"comment_start_string": &syntax.CommentStart, "comment_end_string": &syntax.CommentEnd,
		"newline_sequence": &syntax.Newline,
	}
	name, literal, found := strings.Cut(setting, ":")
	name, literal = strings.TrimSpace(name), strings.TrimSpace(literal)
	switch {
	case !found:
		return value.Raise("expected a setting and its value")
	case switches[name] != nil && literal != "True" && literal != "False":
		return value.Raise("%s must be True or False", name).WithHint("write it with a capital letter and no quotes")
	case switches[name] != nil:
		*switches[name] = literal == "True"
		return nil
	case texts[name] != nil:
		return setText(texts[name], name, literal)
	case name == "line_statement_prefix" || name == "line_comment_prefix":
		return value.Refuse("%s is not supported", name).WithHint("use {%% %%} and {# #}")
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(switches)), maps.Keys(texts))
	return value.Raise("there is no setting named %q", name).WithHint("%s", wording.Hint(name, names, ""))
}

var newlineEscapes = map[string]string{`\n`: "\n", `\r`: "\r", `\r\n`: "\r\n"}

func setText(setting *string, name, literal string) error {
	if len(literal) < 3 || literal[0] != literal[len(literal)-1] || !strings.ContainsAny(literal[:1], `'"`) {
		return value.Raise("%s must be text in quotes", name)
	}
	*setting = literal[1 : len(literal)-1]
	if name == "newline_sequence" {
		*setting = newlineEscapes[*setting]
		if *setting == "" {
			return value.Raise(`%s must be '\n', '\r' or '\r\n'`, name)
		}
	} else if strings.ContainsAny(*setting, `\`+literal[:1]) {
		return value.Refuse("a backslash or a quote in %s is not supported", name).WithHint("give it as an option of the template module")
	}
	return nil
}
