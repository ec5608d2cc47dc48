package awk

import (
	"embed"
	"io/fs"
	"iter"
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
)

var definitions = sync.OnceValue(func() (all []definition) {
	files, _ := fs.Glob(libraryFiles, "library/*.awk") // The files are embedded, so neither call fails.
	for _, file := range files {
		text, _ := libraryFiles.ReadFile(file)
		for _, match := range definitionSyntax.FindAllStringSubmatch(string(text), -1) {
			d := definition{source: match[0], names: []string{match[1]}, mentions: slices.Collect(wordsIn(match[0]))}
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

// wordsIn yields the names and numbers of some source, less those in comment lines and strings.
// A regular expression would take most of the time that a long program does.
func wordsIn(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(source) {
			if strings.HasPrefix(strings.TrimLeft(line, "\t"), "#") {
				continue
			}
			for start, end := 0, 1; start < len(line); start, end = end, end+1 {
				if line[start] == '"' {
					end += stringLength(line[end:])
				} else if isWordByte(line[start]) {
					for end < len(line) && isWordByte(line[end]) {
						end++
					}
					if !yield(line[start:end]) {
						return
					}
				}
			}
		}
	}
}

// stringLength counts up to and with the closing quote. It is 0 if there is none, as for a quote in a pattern.
func stringLength(rest string) int {
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return 0
}

func isWordByte(b byte) bool {
	return b == '_' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
