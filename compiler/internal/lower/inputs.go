package lower

import (
	"crypto"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file finds the project's files that work on the controller reads, though it does not spell out their paths.

func (s *scope) inputsOf(effects controller.Effects) (inputs []string) {
	if !effects.Opaque {
		return nil
	}
	for _, name := range effects.Words {
		// One that is missing counts too, as the work may make it.
		if file := s.Root.Join(name); file.IsInProject() && !file.IsDir() {
			inputs = append(inputs, name)
		}
	}
	for _, name := range slices.Concat(effects.Names, effects.Words, []string{effects.Dir}) {
		if name != "" && !slices.Contains(effects.Touches, name) && !slices.Contains(effects.Removes, name) {
			inputs = append(inputs, s.sourcesAt(s.Root.Join(name))...)
		}
	}
	return inputs
}

// sourcesAt lists the files in a folder, or those that match a pattern. It leaves out what work has made, even
// once that is in git, and the folder of the playbook, which says too little.
func (s *scope) sourcesAt(named project.Path) []string {
	return s.sources.Get(named.Abs(), func() (sources []string) {
		if !named.IsInProject() || s.holdsPlaybook(named.Abs()) || named.IsFile() {
			return nil
		}
		matches, folder := []project.Path{named}, named
		for !folder.IsDir() && folder != folder.Dir() {
			folder = folder.Dir()
		}
		if pattern := strings.TrimPrefix(named.Abs(), folder.Abs()); pattern == "/*" && s.holdsPlaybook(folder.Abs()) {
			return nil
		} else if strings.ContainsAny(pattern, "*?[") {
			matches = folder.Glob(pattern[1:])
		}
		for _, match := range matches {
			sources = append(sources, lists.Map(match.PublicFiles(), project.Path.Abs)...)
		}
		return slices.DeleteFunc(sources, s.isMade)
	})
}

func (s *scope) isMade(name string) bool {
	return s.Plan.Writes(name) || slices.Contains(s.SideFiles, name)
}

// digestOfInputs lets a review, which has no answer, tell that a file which some work reads has changed.
func (s *scope) digestOfInputs(files []string) value.Value {
	var digests []string
	for _, name := range files {
		file := s.Root.Join(name)
		if !s.Redact || !file.IsFile() || s.isMade(name) || file.IsPrivate() && s.SkipsPrivate {
			continue
		}
		digest, _ := file.Digest(crypto.SHA256) // What cannot be read is no part of a review.
		if file.IsPrivate() {
			digest = s.Key.Fingerprint(digest)
		}
		digests = append(digests, digest)
	}
	return value.String(strings.Join(digests, " "))
}
