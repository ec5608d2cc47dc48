package lower

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file is about the controller's files, of which work there may have made some, or be yet to.

// MadeFiles returns those that it may have made, and the folders that hold only such.
func (p *Playbook) MadeFiles() (files, folders []string) {
	files, folders = p.Plan.Made()
	files = append(files, p.SideFiles...)
	return slices.DeleteFunc(files, p.holdsPlaybook), slices.DeleteFunc(folders, p.holdsPlaybook)
}

// holdsPlaybook reports whether a folder is too wide to say anything of its files.
func (p *Playbook) holdsPlaybook(folder string) bool { return filetree.Holds(folder, p.File.Abs()) }

func (s *scope) noteUse(file project.Path, kind controller.UseKind) {
	if (s.Plan.HasWork() || s.Plan.Trail.Started()) && s.host != nil && !file.IsBuiltin() {
		isScarce := kind >= controller.Needed && (!file.IsFile() && !file.IsDir() || file.IsPrivate())
		s.log.Uses = append(s.log.Uses, controller.Use{Path: file.Abs(), Place: slices.Clone(s.now), Host: s.host.Name, Kind: kind, Scarce: isScarce})
	}
}

// promised says what earlier work that is not prepared will do to a path.
func (s *scope) promised(file project.Path) (controller.Promise, *controller.Work) {
	promise, work := s.Plan.Promised(file.Abs(), s.now)
	isWide := func(folder string) bool { return s.holdsPlaybook(folder) && filetree.Holds(folder, file.Abs()) }
	if promise == controller.Makes && slices.ContainsFunc(work.Writes, isWide) {
		promise = controller.Might
	}
	return promise, work
}

func (s *scope) isToBeMade(file project.Path) bool {
	promise, _ := s.promised(file)
	return promise >= controller.Fills || s.isLive(file, controller.Fills)
}

// likeliestToBeMade returns one of some missing files, if such work could make any.
func (s *scope) likeliestToBeMade(files []project.Path) (likeliest project.Path, found bool) {
	most := controller.NoPromise
	for _, file := range files {
		if promise, _ := s.promised(file); promise > most {
			most, likeliest = promise, file
		}
	}
	if i := slices.IndexFunc(files, s.isMadeLive); i >= 0 && most < controller.Nearby {
		return files[i], true
	}
	return likeliest, most != controller.NoPromise
}

// unprepared returns what stands for a path that such work may make or change, and otherwise nil. What git tracks is taken as it is.
func (s *scope) unprepared(file project.Path) value.Value {
	promise, work := s.promised(file)
	exists := file.IsFile() || file.IsDir()
	// The revision that a work tree is compared with lacks a private file, and takes it as made.
	isTaken := promise < controller.Fills && (!s.SkipsPrivate || !file.IsPrivate()) || file.IsTracked()
	if promise == controller.NoPromise || exists && isTaken {
		return nil
	}
	return s.Withhold(answerPrefix+"the task that makes "+s.privateFile(file).Name, work.Fingerprint)
}

// checkPrepared is unprepared for a file whose content must be known.
func (s *scope) checkPrepared(file project.Path) error {
	s.noteUse(file, controller.Read)
	if s.isMadeLive(file) {
		return s.madeTooLate(file)
	} else if unknown := s.unprepared(file); unknown != nil {
		return value.NotKnown(unknown, "what this file holds")
	}
	return nil
}

// checkFilled is checkPrepared for a folder, whose files cannot be listed yet.
func (s *scope) checkFilled(file project.Path) error {
	if s.isLive(file, controller.Fills) && (file.IsDir() || !s.isLive(file, controller.Makes)) {
		return s.madeTooLate(file)
	} else if promise, _ := s.promised(file); promise == controller.Fills {
		return value.NotKnown(s.unprepared(file), "what this folder holds")
	}
	return nil
}

// Locate implements module.Controller.
func (s *scope) Locate(name string) (project.Path, error) {
	if rest, ok := strings.CutPrefix(name+"/", "$HOME/"); ok {
		name = "~/" + rest
	}
	switch name = s.atHome(name); {
	case strings.HasPrefix(name, "~") && s.Root.IsConfined():
		name = "/" + name
	case strings.HasPrefix(name, "~") || strings.Contains(name, "$"):
		return project.Path{}, value.Refuse("rolec cannot expand %q on the controller", name).WithHint("give the whole path").Declined()
	}
	return s.play.Dir.Join(name), nil
}

// See implements module.Controller and lookup.Context.
func (s *scope) See(file project.Path, aspect string, see func() string) (seen string, withheld value.Value) {
	s.noteUse(file, controller.Looked)
	if s.isMadeLive(file) || s.isLive(file, controller.Fills) {
		s.sawLive = true
		return "", value.Invalid{Err: s.madeTooLate(file)}
	} else if promise, _ := s.promised(file); promise > controller.Might {
		if unknown := s.unprepared(file); unknown != nil {
			return "", unknown
		}
	}
	if file.IsWithheld() || file.IsOutside() {
		return "", s.Withhold(s.privateFile(file).Name, "")
	}
	seen = see()
	if s.host == nil || s.Redact || file.IsBuiltin() {
		return seen, nil
	}
	own := s.here()
	own.Home, _ = s.LookupEnv("HOME")
	request := answers.Request{Question: answers.Question{Kind: answers.Look, Subject: own.moved(file.Abs(), anywhere)}, Secret: true}
	request.Given, _ = json.Marshal(struct {
		Aspect, Host string
		Turn         int
	}{aspect, s.host.Name, s.turn(request.Subject + " " + aspect + s.tagging())})
	request.Seen, _ = json.Marshal([]byte(seen))
	var then []byte
	if answer, state := s.put(s.apartByTags(request)); state == answers.Current && json.Unmarshal(answer.Value, &then) == nil {
		return string(then), nil
	}
	return seen, nil
}

// lookingScope is the controller as a module that looks at it sees it. Its answers tell more of a file than that it is there.
type lookingScope struct{ *scope }

// See implements module.Controller.
func (s lookingScope) See(file project.Path, aspect string, see func() string) (string, value.Value) {
	if !file.IsPrivate() {
		return s.scope.See(file, aspect, see)
	} else if s.Redact {
		s.noteUse(file, controller.Looked)
		return "", s.Withhold(s.privateFile(file).Name, "")
	}
	s.Mark(s.privateFile(file).Name)
	return s.scope.See(file, aspect, see)
}

// Resolve implements controller.Files.
func (s *scope) Resolve(dir, name string) (string, bool) {
	if dir != "" && !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "~") && !strings.HasPrefix(name, "$") {
		name = dir + "/" + name
	}
	file, err := s.Locate(name)
	if err != nil {
		return "", false
	}
	return file.Abs(), true
}

// Exists implements controller.Files. A name that ends in a slash must be a folder.
func (s *scope) Exists(name string) bool {
	file := s.Root.Join(name)
	return file.IsDir() || file.IsFile() && !strings.HasSuffix(name, "/")
}
