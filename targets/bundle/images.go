package bundle

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/walk"
)

// What "images.sh has" exits with, besides 2 for a containerd that does not answer.
const (
	imagePresent = 0
	imageMissing = 1
)

// image is an image in the bundle.
type image struct {
	*artifacts.Image
	// manifest and blobs are digests, in hexadecimal.
	manifest, mediaType string
	blobs               []string
	size                int64
	// containerd is nil if it goes into containerd.service.
	containerd *ir.Containerd
}

func (b *builder) addImages(h *host) {
	var images []image
	for _, declared := range h.Images {
		digest := b.pins.Images[declared.Name][declared.Host.Arch]
		found, ok := b.addImage(declared, digest)
		if !ok {
			b.problems.Add(declared.Errorf("the image %s for %s is not in the cache", declared.Name, declared.Host.Arch).WithHint(fetchHint))
			continue
		}
		if declared.IsForKubelet() {
			found.containerd = h.Program.Offline.Containerd
		}
		images = append(images, found)
		b.used.PinImage(declared.Name, declared.Host.Arch, digest)
		b.contents.add(imagesSection, declared.Name+" ("+declared.Host.Arch+")", artifacts.Folder+"/"+found.manifest, found.size, declared.Pos, declared.Host)
		b.sbom.addImage(found)
		h.checks.image(found)
	}
	if len(images) > 0 {
		b.addText("images.sh", plainMode, imagesScript)
		placeImports(h.Program, images)
	}
}

func (b *builder) addImage(declared *artifacts.Image, digest string) (image, bool) {
	manifest, err := b.cache.Manifest(digest)
	if err != nil {
		return image{}, false
	}
	found := image{Image: declared, manifest: artifacts.Hex(digest), mediaType: manifest.MediaType}
	for _, part := range append(manifest.Blobs(), artifacts.Descriptor{Digest: digest}) {
		entry, cached := b.cache.Find(part.Digest)
		if !cached {
			return image{}, false
		}
		if hex := artifacts.Hex(part.Digest); !slices.Contains(found.blobs, hex) {
			b.addArtifact(entry)
			found.blobs, found.size = append(found.blobs, hex), found.size+entry.Size
		}
	}
	return found, true
}

// placeImports imports the images wherever they may be needed next:
//
//   - before the first step that could start a container, if containerd is running already;
//   - after each task that starts containerd, which may be a handler that others follow;
//   - after the handlers of a role that has its own containerd, if that is running;
//   - at the end, where a containerd that does not answer is a failure.
func placeImports(program *ir.Program, images []image) {
	if len(program.Plays) == 0 {
		return
	}
	rewrite(program, func(step ir.Step) []ir.Step {
		if task, isTask := step.(*ir.Task); isTask && walk.Any(task.Steps, startsContainerd) {
			if its := slices.DeleteFunc(slices.Clone(images), func(i image) bool { return i.containerd != nil }); len(its) > 0 {
				return []ir.Step{step, importTask(its, true)}
			}
		} else if own := program.Offline.Containerd; own != nil && walk.Is[*ir.Flush](step) && hasTaskOf(own.Role, step) {
			return []ir.Step{step, importTask(images, false)}
		}
		return []ir.Step{step}
	})
	// Not at the very start, so that apply.sh still looks for the programs that the steps before need.
	for _, play := range program.Plays {
		if at := slices.IndexFunc(play.Steps, func(step ir.Step) bool { return walk.Any([]ir.Step{step}, runsPrograms) }); at >= 0 {
			play.Steps = slices.Insert(play.Steps, at, ir.Step(importTask(images, false)))
			break
		}
	}
	last := program.Plays[len(program.Plays)-1]
	last.Steps = append(last.Steps, importTask(images, true))
}

func startsContainerd(unit *ir.Unit) bool {
	if unit.State == ir.UnitUntouched || unit.State == ir.UnitStopped {
		return false
	}
	name, _ := ir.Known(unit.Name)
	return strings.TrimSuffix(name, ".service") == "containerd"
}

func runsPrograms(action ir.Action) bool { return action.Footprint().Unbounded }

// importTask imports each image that containerd lacks. Unless it insists, it does nothing while containerd is down.
func importTask(images []image, insists bool) *ir.Task {
	task := &ir.Task{Origin: ir.Origin{Name: "Import the bundle's images, if containerd is running", Pos: images[0].Pos}}
	if insists {
		task.Origin.Name = "Import the bundle's images"
	}
	for _, i := range images {
		for _, name := range append([]string{i.Name}, i.Aliases...) {
			task.Steps = append(task.Steps, i.importAs(name, insists))
		}
	}
	return task
}

func (i image) importAs(name string, insists bool) *ir.Call {
	command := func(verb string, more ...string) ir.Items {
		script := ir.Items{ir.Text("sh"), ir.OpExpand.Of(ir.Text("$ROLEC_BUNDLE/images.sh"))}
		return slices.Concat(script, ir.Texts(verb, i.Namespace, name, i.manifest), ir.Texts(more...))
	}
	status := &ir.Var{Name: "image", Of: ir.Int}
	wanted := ir.OpIntEqual.Of(status, ir.Number(imageMissing))
	if insists {
		wanted = ir.Not(ir.OpIntEqual.Of(status, ir.Number(imagePresent)))
	}
	var env []ir.EnvVar
	if own := i.containerd; own != nil {
		env = []ir.EnvVar{{Name: "CONTAINERD_ADDRESS", Value: ir.Text(own.Socket)}, {Name: "ROLEC_CTR", Value: ir.Text(own.Ctr)}}
	}
	return &ir.Call{Label: name, Env: env, Steps: []ir.Step{
		&ir.Run{Argv: command("has"), Observes: true, Status: status},
		&ir.If{Cond: wanted, Then: []ir.Step{&ir.Run{Argv: command("import", append([]string{i.mediaType}, i.blobs...)...), Foreseen: true}}},
	}}
}
