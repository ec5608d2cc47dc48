package shell

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
)

func init() {
	action((*emitter).stockDownload)
	action((*emitter).stockTree)
}

// stock names the slots that runtime/stock.sh keeps things in. A slot has the same name in
// every script that needs the same thing, so that apply.sh finds what a boot has downloaded.
type stock struct {
	slots []string
	// slotOf has the slot that a variable leads into.
	slotOf map[*ir.Var]string
	// secret counts the slots of each task that are not named after what they hold.
	secret map[*ir.Task]int
}

// slot returns the option that names the slot for a thing, which outputs then lead into.
func (e *emitter) slot(thing string, outputs ...*ir.Var) word {
	e.need("sha256sum")
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(thing)))
	if e.stock.slotOf == nil {
		e.stock.slotOf = map[*ir.Var]string{}
	}
	for _, output := range outputs {
		e.stock.slotOf[output] = name
	}
	e.stock.slots = append(e.stock.slots, name)
	return word("slot=" + name)
}

// spelled returns operands in words, with each variable of the stock as its slot.
func (e *emitter) spelled(operands ...ir.Expr) string {
	var text strings.Builder
	for _, operand := range operands {
		fmt.Fprintf(&text, "%q", describe.Document(ir.Replace(cmp.Or[ir.Expr](operand, ir.Text("")), func(part ir.Expr) ir.Expr {
			if v, ok := part.(*ir.Var); ok && e.stock.slotOf[v] != "" {
				return ir.Text(e.stock.slotOf[v])
			}
			return nil
		})))
	}
	return text.String()
}

// unlessSecret returns what is said of a thing, or where that could tell a secret, the thing's place in its task.
func (e *emitter) unlessSecret(thing string) string {
	if !e.current.SecretArguments && !e.current.Sensitive {
		return thing
	} else if e.stock.secret == nil {
		e.stock.secret = map[*ir.Task]int{}
	}
	e.stock.secret[e.current]++
	return fmt.Sprint(e.current.Origin.Title(), e.stock.secret[e.current])
}

func (e *emitter) stockDownload(d *ir.Download) {
	e.enable("response")
	checksum, _ := ir.Known(d.Checksum)
	plain := plainChecksum.FindStringSubmatch(checksum)
	if plain != nil {
		e.need(plain[1] + "sum")
	} else if d.Checksum != nil {
		e.enable("loose_checksum")
	}
	fixed := plain != nil || d.Pin.SHA256 != ""
	thing := checksum + e.spelled(d.Name)
	if d.Pin.SHA256 != "" {
		thing = "sha256:" + d.Pin.SHA256 + e.spelled(d.Name)
	} else if !fixed {
		thing = e.unlessSecret(e.spelled(d.URL, d.Name))
	}
	var retries word
	if d.Retries > 0 {
		retries = e.amount("retries", d.Retries) + " " + e.amount("delay", d.DelaySeconds)
	}
	e.call("stock_download", e.slot(thing, d.File, d.Folder), e.option("url", d.URL), e.option("name", d.Name), e.option("checksum", d.Checksum),
		flag("fixed", fixed), flag("force", d.Force && !fixed), retries, e.download(d.Transfer, d.Pin), e.into("file", d.File), e.into("folder", d.Folder))
}

func (e *emitter) stockTree(t *ir.Tree) {
	var thing strings.Builder
	var inputs []ir.Expr
	for _, layer := range t.Layers {
		fmt.Fprint(&thing, layer.Kind, e.spelled(layer.From, layer.At, layer.Options, layer.Include, layer.Exclude, layer.Mode))
		taken := cmp.Or[ir.Expr](layer.From, ir.Text("+"))
		if layer.If != nil {
			taken = ir.Select(layer.If, taken, ir.Text("-"))
		}
		inputs = append(inputs, taken)
	}
	layers := e.callable("layers", func() {
		for _, layer := range t.Layers {
			if layer.If == nil {
				e.layer(layer)
			} else {
				e.ifElse(e.test(layer.If), e.capture(func() { e.doubting(true, func() { e.layer(layer) }) }), nil)
			}
		}
	})
	e.call("stock_tree", e.slot(thing.String(), t.Folder), e.option("made_of", ir.Concat(inputs...)), e.into("folder", t.Folder), "--", layers)
}

func (e *emitter) layer(l ir.Layer) {
	at, mode := e.option("at", l.At), e.option("mode", l.Mode)
	switch l.Kind {
	case ir.FolderLayer:
		e.call("lay_folder", at)
	case ir.CopyLayer:
		e.call("lay_copy", e.option("from", l.From), at, mode)
	case ir.ArchiveLayer:
		e.needUnpacker(l.From)
		e.call("lay_archive", e.option("archive", l.From), at, mode, e.archiveOptions(&ir.Unpack{Options: l.Options, Include: l.Include, Exclude: l.Exclude}))
	case ir.ModeLayer, ir.TreeModeLayer:
		e.call("lay_mode", at, mode, flag("recurse", l.Kind == ir.TreeModeLayer))
	case ir.RemovalLayer:
		e.call("lay_removal", at)
	}
}

// sendStock emits a file that is Stocked, given the options for "write_file".
func (e *emitter) sendStock(f *ir.File, options []word) {
	e.noteMode(f.FolderMode)
	e.invoke("write_file", options...) // Its options are its features.
	e.call("send_stock", append(options, e.option("stocked", f.From), flag("preserve", f.ModeOfSource), flag("keep_links", !f.FollowInside),
		e.option("folder_mode", f.FolderMode))...)
}

// sweepStock ends a run. A script with only some of the tasks cannot tell what is out of use.
func (e *emitter) sweepStock(program *ir.Program) {
	if len(e.stock.slots) > 0 && !e.boot && !program.Partial {
		e.call("sweep_stock", quote(strings.Join(lists.Distinct(e.stock.slots), " ")))
	}
}
