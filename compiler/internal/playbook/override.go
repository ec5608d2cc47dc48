package playbook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
)

// OwnPlugin is a filter, test or lookup that the project has in Python. Ansible prefers it to
// one of its own, in every play, whichever playbook or role it lies beside.
type OwnPlugin struct {
	templar.Plugin
	Pos diag.Pos
}

// OwnPlugins lists those of the playbooks and roles that have been read so far.
func (l *Library) OwnPlugins() (found []OwnPlugin) {
	for plugin := range l.ownPlugins.Range {
		found = append(found, plugin.(OwnPlugin))
	}
	slices.SortFunc(found, func(a, b OwnPlugin) int { return cmp.Compare(a.Pos.String(), b.Pos.String()) })
	return found
}

// noteOwnPlugins reads the plugins in a folder, and in its folders down to a depth.
func (l *Library) noteOwnPlugins(kind templar.PluginKind, folder project.Path, depth int) {
	files, _ := folder.List() // Most have no such folder.
	for _, file := range files {
		name, isPython := strings.CutSuffix(file.Base(), ".py")
		if depth > 0 && file.IsDir() {
			l.noteOwnPlugins(kind, file, depth-1)
		}
		if !isPython {
			continue
		}
		source, err := file.Read()
		if err != nil {
			continue
		}
		offsets := map[string]int{name: 0}
		if kind != templar.LookupPlugin {
			offsets = namesInPython(source.Text, string(kind)+"s")
		}
		for name, offset := range offsets {
			l.ownPlugins.Store(OwnPlugin{templar.Plugin{Kind: kind, Name: name}, source.PosAt(offset)}, nil)
		}
	}
}

var (
	pythonFunction = regexp.MustCompile(`(?m)^([ \t]*)def (\w+)\(.*`)
	// pythonEntry matches a name that is given to something: 'a': f, ['a'] = f, or a=f among arguments.
	pythonEntry = regexp.MustCompile(`(?:["'](\w+)["']\s*(?::|\]\s*=)|[(,]\s*(\w+)\s*=)\s*(?:\w+\.)*(\w*)`)
	pythonWord  = regexp.MustCompile(`["'](\w+)["']`)
	pythonNote  = regexp.MustCompile(`(?m)^[ \t]*#.*`)
)

// namesInPython returns the keys of the table that a plugin's method gives, with their offsets. As nothing
// is run, it goes by the text: the names in that method, and any that the file gives to one of its functions.
func namesInPython(text, method string) map[string]int {
	text = pythonNote.ReplaceAllStringFunc(text, func(note string) string { return strings.Repeat(" ", len(note)) })
	names, functions, start, end := map[string]int{}, map[string]int{}, 0, 0
	for _, at := range pythonFunction.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[4]:at[5]]
		functions[name] = at[4]
		if name == method {
			start, end = at[5], at[1]+bodyLength(text[at[1]:], at[3]-at[2])
		}
	}
	if end == 0 {
		return nil
	}
	for _, at := range pythonEntry.FindAllStringSubmatchIndex(text, -1) {
		from, to, target := max(at[2], at[4]), max(at[3], at[5]), text[at[6]:at[7]]
		_, isFunction := functions[target]
		isInTable := at[2] >= 0 || strings.HasSuffix(text[:strings.LastIndexByte(text[:from], '(')+1], "dict(")
		if start <= from && from < end || isInTable && (isFunction || target == "lambda") {
			names[text[from:to]] = from
		}
	}
	for _, at := range pythonWord.FindAllStringSubmatchIndex(text[start:end], -1) {
		names[text[start+at[2]:start+at[3]]] = start + at[2]
	}
	if len(names) == 0 { // The table is computed, most likely from the functions' own names.
		return functions
	}
	return names
}

// bodyLength measures the lines at the start of a text that are blank, or indented by more than indent.
func bodyLength(text string, indent int) (length int) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && len(line)-len(strings.TrimLeft(line, " \t")) <= indent {
			break
		}
		length += len(line)
	}
	return length
}
