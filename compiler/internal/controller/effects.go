package controller

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Effects is what can be told of a call from its steps.
type Effects struct {
	// Writes are the paths that it makes, changes or removes, with all below them.
	Writes []string
	// Patterns are more of those, with a wildcard for each part that is not known. Their folder lies apart from the playbook.
	Patterns []string
	// Touches are those that it makes or changes with nothing in them, as a new folder.
	Touches []string
	// Names are all that it mentions, and Absent those of them that are missing, which it may be meant to make.
	Names, Absent []string
	// Words are those that a command's other words would be, as in "cat VERSION".
	Words []string
	// Removes are those that it removes.
	Removes []string
	// Dir is the folder that a command is told to work in.
	Dir string
	// Opaque says that it runs code which could make any file.
	Opaque bool
	// Makes says that its stated purpose is to make a file, even if the path is not known.
	Makes bool
	// Acts says that it is known to wait, or to change something other than the controller's files.
	Acts bool
}

// Files says where a call's paths lead.
type Files interface {
	// Resolve returns the absolute path for a name that is seen from a folder, or from the playbook's if that is empty.
	Resolve(dir, name string) (string, bool)
	Exists(path string) bool
}

// EffectsOf returns those of a call's steps. options are the texts that a foreign module is given.
func EffectsOf(steps []ir.Step, options map[string]string, files Files) Effects {
	f := &effectFinder{Files: files}
	for action := range walk.Each[ir.Action](steps) {
		f.action(action, options)
	}
	f.Names = lists.Distinct(slices.Concat(f.Names, f.Writes, f.Touches, f.Removes))
	if f.Opaque {
		f.Absent = slices.DeleteFunc(slices.Clone(f.Names), files.Exists)
	}
	return f.Effects
}

type effectFinder struct {
	Effects
	Files
}

func (f *effectFinder) add(to *[]string, dir string, names ...string) {
	for _, name := range names {
		if strings.Contains(name, unknown) && to == &f.Writes {
			f.addPattern(dir, name)
		} else if resolved, ok := f.Resolve(dir, name); ok && name != "" && !strings.Contains(name, unknown) && !isDevice(resolved) {
			*to = append(*to, resolved)
		}
	}
}

func (f *effectFinder) addPattern(dir, name string) {
	const gap = "\x00" // No path has it.
	resolved, ok := f.Resolve(dir, strings.ReplaceAll(name, unknown, gap))
	start, _, _ := strings.Cut(resolved, gap)
	if home, _ := f.Resolve("", "."); ok && !holds(path.Dir(start), home) {
		f.Patterns = append(f.Patterns, strings.NewReplacer(`\`, `\\`, "[", `\[`, gap, "*").Replace(resolved))
	}
}

func isDevice(name string) bool {
	return strings.HasPrefix(name, "/dev/") || strings.HasPrefix(name, "/proc/")
}

func (f *effectFinder) action(action ir.Action, options map[string]string) {
	footprint := action.Footprint()
	writes := lists.Map(footprint.Writes, outline)
	f.add(&f.Names, "", lists.Map(footprint.Reads, outline)...)
	switch action := action.(type) {
	case *ir.Run:
		f.run(action)
	case *ir.Module:
		f.module(action.Code.ShortName(), options)
	case *ir.Request:
		f.Acts = f.Acts || !IsGet(action)
	case *ir.Directory, *ir.Touch:
		f.add(&f.Touches, "", writes...)
		f.Makes = true
	case *ir.File:
		f.add(&f.Writes, "", f.target(outline(action.Path), action.Name))
		f.Makes = true
	case *ir.Edit, *ir.Link, *ir.Fetch, *ir.Unpack:
		f.add(&f.Writes, "", writes...)
		f.Makes = true
	case *ir.Remove:
		f.add(&f.Writes, "", writes...)
		f.add(&f.Removes, "", writes...)
	case *ir.Temporary, *ir.Probe, *ir.Find, *ir.Fail, *ir.Print:
	default:
		f.Acts = true
	}
}

// target returns the file that is written for a dest, which may be its folder.
func (f *effectFinder) target(dest string, name ir.Expr) string {
	resolved, _ := f.Resolve("", dest)
	if name != nil && (strings.HasSuffix(dest, "/") || f.Exists(resolved+"/")) {
		return path.Join(dest, outline(name))
	}
	return dest
}

// IsGet reports whether a request only reads.
func IsGet(request *ir.Request) bool {
	return request.Method == ir.Text("GET") && request.Body == nil && request.BodyFrom == nil
}

func (f *effectFinder) run(run *ir.Run) {
	f.Opaque, f.Acts = true, f.Acts || run.Background != nil
	if run.Dir != nil {
		f.Dir, _ = f.Resolve("", outline(run.Dir))
	}
	if run.Creates != nil {
		f.add(&f.Writes, f.Dir, outline(run.Creates))
		f.Makes = true
	}
	line := readCommand(outlineOfWords(run.Argv))
	f.Acts = f.Acts || line.acts
	for _, word := range line.paths {
		dir := f.Dir
		if word.dir != "" {
			dir, _ = f.Resolve(dir, word.dir)
		}
		f.add(map[role]*[]string{named: &f.Names, written: &f.Writes, touched: &f.Touches, removed: &f.Removes, bare: &f.Words}[word.role], dir, word.text)
	}
}

// outputOptions are those in which Ansible's modules take the path that they write.
var outputOptions = []string{"path", "dest"}

func (f *effectFinder) module(name string, options map[string]string) {
	f.Opaque = true
	isInfo := strings.HasSuffix(name, "_info") || strings.HasSuffix(name, "_facts") || slices.Contains([]string{"stat", "find", "slurp"}, name)
	method := strings.ToUpper(options["method"])
	f.Acts = f.Acts || method != "" && method != "GET" && name == "uri" || slices.ContainsFunc(strings.Split(name, "_"), isActingVerb)
	for option, text := range options {
		if slices.Contains(outputOptions, option) && !isInfo {
			f.add(&f.Writes, "", text)
			f.Makes = f.Makes || options["state"] != "absent"
		} else if looksLikePath(text) {
			f.add(&f.Names, "", text)
		}
	}
	slices.Sort(f.Writes)
}

// unknown stands in a text for a part that is not known. A shell reads it as a variable.
const (
	unknown     = "${" + unknownName + "}"
	unknownName = "rolec_unknown"
)

// outlineOfWords is outline for a command's words, which the node may have yet to split.
func outlineOfWords(argv ir.Expr) []string {
	switch argv := argv.(type) {
	case ir.Items:
		return lists.Map(argv, outline)
	case *ir.Apply:
		switch argv.Op {
		case ir.OpShellWords:
			return lists.Map(strings.Fields(outline(argv.Args[0])), func(word string) string { return strings.Trim(word, `"'`) })
		case ir.OpExpandEach:
			return outlineOfWords(argv.Args[0])
		}
	}
	return nil
}

// outline returns a text as it is written, before ~ and variables are expanded.
func outline(text ir.Expr) string {
	if apply, ok := text.(*ir.Apply); ok && apply.Op == ir.OpExpand {
		text = apply.Args[0]
	}
	var whole strings.Builder
	for _, piece := range ir.Pieces(text) {
		known, ok := ir.Known(piece)
		if !ok {
			known = unknown
		}
		whole.WriteString(known)
	}
	return whole.String()
}
