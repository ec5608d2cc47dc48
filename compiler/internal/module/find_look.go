package module

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/regex"
)

// search is a call of find on the controller. It keeps the order of an ir.Find.
type search struct {
	*look
	criteria      *ir.Find
	names, except []*regex.Regexp
	content       *regex.Regexp
	// algorithm is set if checksums are wanted.
	algorithm string
	found     []value.Value
}

func lookFind(c *Call) {
	c.Unsupported("examined") // It counts files that git ignores.
	l := newLook(c, "files", "matched")
	if l == nil || !c.Require("paths") {
		return
	} else if c.Has("age") {
		c.Decline("age", "the age of the controller's files differs from one checkout to the next", "choose the files by name")
		return
	}
	s := &search{look: l, criteria: c.findCriteria()}
	s.names, s.except = s.namePatterns("patterns"), s.namePatterns("excludes")
	if algorithm := c.checksumAlgorithm(); c.Bool("get_checksum", false) {
		s.algorithm = algorithm
	}
	if s.criteria.Content != nil {
		source, _ := ir.Known(s.criteria.Content.Source)
		s.content, _ = regex.Compile(source, 0) // findCriteria has reported any fault.
	}
	folders := c.Strings("paths")
	if c.errors != nil || c.split != nil {
		return
	}
	for _, written := range folders {
		if name, ok := l.expand("paths", written); ok && s.criteria.Depth >= 0 {
			s.start(name)
		}
	}
	l.conclude(value.NewDict().With("files", value.NewList(s.found...)).With("matched", value.Int(len(s.found))))
}

func (s *search) namePatterns(option string) (patterns []*regex.Regexp) {
	for _, source := range s.Strings(option) {
		if !s.Bool("use_regex", false) {
			source = regex.FromWildcards(source)
		}
		pattern, err := regex.Compile(source, 0)
		if err != nil {
			s.Report(option, invalidPattern(option, err))
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// start searches one of the task's paths. Ansible passes over one that is no folder.
func (s *search) start(name string) {
	folder, kind := s.reach(name, true)
	if kind != kindDirectory {
		return
	} else if plain, _ := s.Controller.Locate(name); plain != folder {
		s.leaveToAnsible(strconv.Quote(name) + ` has ".." after a link`)
		return
	}
	s.visit(name, []project.Path{folder})
}

// visit searches the last of a chain of folders, each of which is in the one before.
func (s *search) visit(name string, chain []project.Path) {
	folder := chain[len(chain)-1]
	entries := s.entries(folder)
	for _, entry := range entries {
		s.consider(path.Join(name, entry.name), folder.Join(entry.name), entry.kind)
	}
	for _, entry := range entries {
		inner := folder.Join(entry.name)
		if len(chain) != s.criteria.Depth && s.errors == nil && s.enters(inner, entry.kind, chain) {
			s.visit(path.Join(name, entry.name), append(slices.Clip(chain), inner))
		}
	}
}

func (s *search) enters(inner project.Path, kind pathKind, chain []project.Path) bool {
	if !kind.exists() {
		s.missOut(inner)
		return false
	} else if kind != kindLink || !s.criteria.Follow || s.kind(inner, true) != kindDirectory {
		return kind == kindDirectory
	}
	target := s.resolved(inner)
	if slices.ContainsFunc(chain, func(outer project.Path) bool { return s.resolved(outer) == target }) {
		s.leaveToAnsible("the link " + inner.String() + " leads in a circle")
		return false
	}
	return true
}

type folderEntry struct {
	name string
	kind pathKind
}

// entries has their kinds too, so that a private file which is not wanted need not be looked at.
func (s *search) entries(folder project.Path) (entries []folderEntry) {
	const unreadable = "unreadable"
	listing := s.see(folder, "entries", func() string {
		children, err := folder.List()
		if err != nil {
			return unreadable
		}
		var text strings.Builder
		for _, child := range children {
			text.WriteString(string(listedKind(child)) + "/" + child.Base() + "\x00")
		}
		return text.String()
	})
	if listing == unreadable {
		s.leaveToAnsible("rolec cannot list " + folder.String())
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		if kind, name, ok := strings.Cut(entry, "/"); ok {
			entries = append(entries, folderEntry{name, pathKind(kind)})
		}
	}
	return entries
}

// listedKind is kindUnknown for a path that a review must not look at.
func listedKind(child project.Path) pathKind {
	if _, isLink := child.Link(); isLink {
		return kindLink
	}
	return kindOf(child, false)
}

// consider adds an entry to what is found, if it meets the criteria.
func (s *search) consider(name string, file project.Path, kind pathKind) {
	base, wanted := file.Base(), s.criteria
	switch {
	case strings.HasPrefix(base, ".") && !wanted.Hidden:
	case len(s.names) > 0 && !s.matchesAny(s.names, base), s.matchesAny(s.except, base):
	case !kind.exists():
		s.missOut(file)
	case wanted.Type != "" && wanted.Type != string(kind):
	case kind == kindFile && wanted.Size != nil && !wanted.Size.Admits(s.size(file, kind)):
	case s.content != nil && !s.contains(file):
	default:
		status := s.status(name, file, kind)
		if s.algorithm != "" && kind == kindFile {
			status.With("checksum", s.checksum(file, s.algorithm))
		}
		s.found = append(s.found, status)
	}
}

// missOut withholds the result, or else declines, for an entry whose kind is not known.
func (s *search) missOut(entry project.Path) {
	if s.kind(entry, false); len(s.withheld) == 0 && s.errors == nil {
		s.leaveToAnsible("rolec cannot tell what " + entry.String() + " is")
	}
}

func (s *search) matchesAny(patterns []*regex.Regexp, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regex.Regexp) bool {
		match, err := pattern.Match(name)
		s.Report("patterns", err)
		return match != nil
	})
}

// contains is false of a file that is not UTF-8, as on a node.
func (s *search) contains(file project.Path) bool {
	source, _ := ir.Known(s.criteria.Content.Source)
	seen := s.see(file, fmt.Sprintf("holds %q, whole: %t", source, s.criteria.WholeFile), func() string {
		content, err := file.Read()
		found := false
		if err == nil && utf8.ValidString(content.Text) {
			found, err = s.isIn(lineEnds.Replace(content.Text))
		}
		if err != nil {
			return err.Error()
		}
		return strconv.FormatBool(found)
	})
	found, err := strconv.ParseBool(seen)
	if err != nil && seen != "" {
		s.leaveToAnsible(seen)
	}
	return found
}

// lineEnds reads a text as Python does.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (s *search) isIn(text string) (bool, error) {
	pieces := strings.Lines(text)
	if s.criteria.WholeFile {
		pieces = slices.Values([]string{text})
	}
	for piece := range pieces {
		if match, err := s.content.Search(piece); match != nil || err != nil {
			return match != nil, err
		}
	}
	return false, nil
}
