package awk

import (
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed library
var libraryFiles embed.FS

// definition is a function of the library, or a BEGIN rule that sets some globals.
type definition struct {
	source          string
	names, mentions []string
}

var (
	definitionSyntax = regexp.MustCompile(`(?m)^(?:#.*\n)*(?:function (\w+)\(|BEGIN )(?s:.*?)^}\n`)
	assignedGlobal   = regexp.MustCompile(`(?m)^\t+([A-Z]\w+)[ \[]`)
	// A name in a comment or a string is no use of it.
	nameOrText = regexp.MustCompile(`(?m)^\t*#.*|"(?:[^"\\\n]|\\.)*"|\w+`)
)

var definitions = sync.OnceValue(func() (all []definition) {
	files, _ := fs.Glob(libraryFiles, "library/*.awk") // The files are embedded, so neither call fails.
	for _, file := range files {
		text, _ := libraryFiles.ReadFile(file)
		for _, match := range definitionSyntax.FindAllStringSubmatch(string(text), -1) {
			d := definition{source: match[0], names: []string{match[1]}, mentions: nameOrText.FindAllString(match[0], -1)}
			if match[1] == "" {
				d.names = nil
				for _, global := range assignedGlobal.FindAllStringSubmatch(d.source, -1) {
					d.names = append(d.names, global[1])
				}
			}
			all = append(all, d)
		}
	}
	return all
})

var definedAt = sync.OnceValue(func() map[string]int {
	places := map[string]int{}
	for i, d := range definitions() {
		for _, name := range d.names {
			places[name] = i
		}
	}
	return places
})

// Library returns the source of the named functions and globals, and of all that they use.
func Library(names ...string) string {
	used := make([]bool, len(definitions()))
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		if i, ok := definedAt()[pending[0]]; ok && !used[i] {
			used[i], pending = true, append(pending, definitions()[i].mentions...)
		}
	}
	var source strings.Builder
	for i, d := range definitions() {
		if used[i] {
			source.WriteString("\n" + d.source)
		}
	}
	return source.String()
}
