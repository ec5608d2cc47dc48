package review

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// Stale returns a diff from the files in a folder to those that it should hold,
// by their paths in it. That is empty if the folder is up to date.
func Stale(folder fs.FS, wanted map[string]string, coloured bool) (string, error) {
	found := map[string]string{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case !entry.Type().IsRegular(): // A link could lead to any file of the machine.
			found[name] = "(not a regular file)\n"
			return nil
		}
		content, err := fs.ReadFile(folder, name)
		found[name] = string(content)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	all := maps.Clone(found)
	maps.Copy(all, wanted)
	p := page{coloured: coloured}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		before, exists := found[name]
		after, isWanted := wanted[name]
		switch {
		case !exists:
			p.line(bold, "missing: "+name)
		case !isWanted:
			p.line(bold, "no longer built: "+name)
		case before != after && mayHoldSecrets(folder, name):
			p.line(bold, "differs, and is not shown, as it may hold secrets: "+name)
		case before != after:
			p.line(bold, "--- "+name)
			p.line(bold, "+++ "+name+" (as it builds now)")
			for _, hunk := range documentHunks("content", documentText(ir.Text(before)), documentText(ir.Text(after))) {
				p.line(cyan, hunk.header())
				for _, line := range fromFirstDifference(hunk.Lines) {
					p.line(markStyles[line[0]], shortened(line))
				}
			}
		}
	}
	return p.String(), nil
}

// fromFirstDifference starts a changed line that is too long to show, such as a config.ign, where it differs.
func fromFirstDifference(lines []string) []string {
	if len(lines) != 2 || len(lines[0]) <= maxSpan {
		return lines
	}
	same := 1
	for same < min(len(lines[0]), len(lines[1])) && lines[0][same] == lines[1][same] {
		same++
	}
	start := max(same-maxTitle, 1)
	return []string{lines[0][:1] + "..." + lines[0][start:], lines[1][:1] + "..." + lines[1][start:]}
}

// mayHoldSecrets knows the file of a build with secrets by its mode.
func mayHoldSecrets(folder fs.FS, name string) bool {
	info, err := fs.Lstat(folder, name)
	return err != nil || info.Mode().Perm()&0o044 == 0
}
