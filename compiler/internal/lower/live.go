package lower

import (
	"path/filepath"
	"slices"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
)

// This file is about work on the controller that runs during a rollout, and the files that it makes.

// isLate reports whether a call on the controller cannot be made beforehand, as it takes what a node knows or what the rollout makes.
func (c *localCall) isLate(work controller.Work) bool {
	late := c.readsLiveFile(work)
	for _, operand := range slices.Concat(c.argumentValues(), c.contents, operandsOf([]ir.Step{c.call})) {
		late = late || dependsOnNode(operand)
	}
	return late
}

func (c *localCall) readsLiveFile(work controller.Work) bool {
	return slices.ContainsFunc(work.Names, func(name string) bool { return c.s.isLive(c.Root.Join(name), controller.Fills) })
}

// dependsOnNode reports whether a value is unknown for another reason than a secret.
func dependsOnNode(v value.Value) bool {
	switch v := v.(type) {
	case *value.List:
		return !v.IsFlat() && slices.ContainsFunc(v.Items(), dependsOnNode)
	case *value.Dict:
		return dependsOnNode(v.Values())
	case *value.Choice:
		return !ir.IsSecret(v.If) || dependsOnNode(v.Then) || dependsOnNode(v.Else)
	case *value.Series:
		return !ir.IsSecret(v.Length)
	case value.Unknown:
		return !ir.IsSecret(v.Expr)
	case value.Data:
		return !ir.IsSecret(v.Expr)
	case *value.View:
		return v.Overlay != nil && dependsOnNode(v.Overlay.Held)
	}
	return false
}

// noteDelivery notes the files that a node's call writes on the controller.
func (r *taskRun) noteDelivery(steps []ir.Step, s *scope) {
	r.step.Diff = ir.Off // Ansible shows none, and the file is often a key.
	effects := controller.EffectsOf(steps, nil, s)
	r.log.Works = append(r.log.Works, controller.Work{
		Task: controller.TaskAt(r.task.Pos), Pos: r.task.Pos, Place: slices.Clone(r.now), Host: r.host.Name, Effects: effects, Timed: true, Live: true,
	})
	r.meetThere(fleet.Meeting{})
}

// isLive reports whether earlier work of the rollout has at least some bearing on a path.
func (s *scope) isLive(file project.Path, least controller.Promise) bool {
	promise, work := s.Plan.PromisedLive(file.Abs(), s.now)
	isWide := func(folder string) bool { return s.holdsPlaybook(folder) && filetree.Holds(folder, file.Abs()) }
	if promise >= controller.Fills && s.holdsPlaybook(file.Abs()) || promise == controller.Makes && slices.ContainsFunc(work.Writes, isWide) {
		promise = controller.Might
	}
	return promise >= least
}

// isMadeLive reports whether a file is to be read in its moment.
func (s *scope) isMadeLive(file project.Path) bool {
	return s.isLive(file, controller.Makes) || s.isLive(file, controller.Nearby) && !file.IsFile() && !file.IsDir()
}

func (s *scope) madeTooLate(file project.Path) *value.Error {
	_, work := s.Plan.PromisedLive(file.Abs(), s.now)
	return value.Refuse("%s is made during the rollout, but this needs it when compiling", file.Base()).WithNote(work.Pos, "this task makes it").
		WithHint("take such files with copy or lookup('file'), or with slurp, stat or find on localhost")
}

// liveFile is what the controller tells of a file: its content in base64, and its mode.
type liveFile struct{ encoded, mode ir.Expr }

// liveContent has the controller read a file just before the current task.
func (s *scope) liveContent(file project.Path, decrypt bool) (value.Value, error) {
	if s.reads == nil {
		return nil, s.madeTooLate(file)
	}
	s.Mark(s.privateFile(file).Name) // It is a secret, as one that "rolec prepare" makes is.
	return value.Unknown{Expr: module.LiveBytes(s.readLive(file).encoded, decrypt), From: value.Source{What: liveFiles}}, nil
}

// LiveMode implements module.Live.
func (s *scope) LiveMode(file project.Path) ir.Expr {
	if s.reads == nil || !s.isMadeLive(file) {
		return nil
	}
	return s.readLive(file).mode
}

func (s *scope) readLive(file project.Path) *liveFile {
	if known := s.reads.files[file]; known != nil {
		return known
	}
	name := s.nameOnController(file)
	kind, encoded, mode := &ir.Var{Name: "type", Of: ir.String}, &ir.Var{Name: file.Base(), Of: ir.String}, &ir.Var{Name: "mode", Of: ir.String}
	probe := func(property ir.Property, into *ir.Var) ir.Step {
		return &ir.Probe{Property: property, Of: ir.Text(name), Into: into, Follow: true}
	}
	isFile := ir.OpEqual.Of(kind, ir.Text("file"))
	s.readOnController(probe(ir.PathType, kind), &ir.If{Cond: isFile, Then: []ir.Step{probe(ir.PathBase64, encoded), probe(ir.PathMode, mode)}})
	missing := value.Raise("%s is no file on the controller", name).Worded(notFound, name)
	if s.reads.files == nil {
		s.reads.files = map[project.Path]*liveFile{}
	}
	s.reads.files[file] = &liveFile{ir.Select(isFile, encoded, value.Abort(missing, ir.String)), mode}
	return s.reads.files[file]
}

func (s *scope) readOnController(steps ...ir.Step) {
	s.reads.steps = append(s.reads.steps, &ir.Call{Steps: s.onController(steps)})
}

// nameOnController keeps the place of the checkout out of a program.
func (s *scope) nameOnController(file project.Path) string {
	if relative, err := filepath.Rel(s.play.Dir.Abs(), file.Abs()); err == nil && file.IsInProject() {
		return "./" + relative
	}
	return file.Abs()
}
