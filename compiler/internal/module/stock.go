package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is how copy, unarchive and script take what a Chore has brought.

// Stock has the controller's files that the node can make for itself.
type Stock interface {
	// Take returns one, by the src that leads to it. withModes says that the modes of its files count.
	Take(name string, withModes bool) (Stocked, bool)
	// Embeds says why the download that a file comes from stays on the controller, if the user can change that, and where it is.
	Embeds(project.Path) (why string, download diag.Pos)
}

// Stocked is a file or a folder in the node's stock.
type Stocked struct {
	// Steps put it there.
	Steps []ir.Step
	// Path is where, and Name what it is called.
	Path, Name ir.Expr
}

// stocked emits the steps for a source, if it is in the stock.
func (c *Call) stocked(name string, withModes bool) (Stocked, bool) {
	if c.Stock == nil || name == "" {
		return Stocked{}, false
	}
	found, ok := c.Stock.Take(name, withModes)
	c.Emit(found.Steps...)
	return found, ok
}

// stockedSource is stocked for the argument src.
func (c *Call) stockedSource(withModes bool) (Stocked, bool) {
	if c.Shaped("src") == nil {
		return Stocked{}, false
	}
	name, _ := c.spelled("src")
	return c.stocked(name, withModes)
}

func (c *Call) copyFromStock(file ir.File, source Stocked) {
	file.From, file.Stocked, file.ModeOfSource = source.Path, true, c.preservesMode()
	file.FollowInside, file.FolderMode = c.Bool("local_follow", true), c.Mode("directory_mode")
	if src := ir.KnownEnd(c.Text("src")); strings.HasSuffix(src, "/") || strings.HasSuffix(src, "/.") {
		source.Name = nil
	}
	file = c.emitNamed(file, source.Name)
	file.From = nil // The result is that of a file that is sent.
	c.describeFile(file)
}

const (
	// noteworthySize is that of a download which nobody would expect to find in a script.
	noteworthySize = 1 << 20
	stockRemedy    = `let the nodes download it, by listing the start of its URL in rolec_node_downloads; ` +
		`or do that and give them only "rolec bundle", which holds the file and none of the credentials`
)

// embedded is Content for a file that goes into the program.
func (c *Call) embedded(file project.Path) (value.Value, error) {
	content, err := c.Content(file, c.Bool("decrypt", true))
	text, _ := content.(value.String)
	if c.Stock == nil || err == nil && len(text) < noteworthySize {
		return content, err
	}
	why, download := c.Stock.Embeds(file)
	if why != "" && err != nil {
		return nil, value.At(diag.Pos{}, err).WithNote(download, "this download is not left to the nodes, as %s", why).WithHint(stockRemedy)
	} else if why != "" {
		c.Warn(diag.Noticef(download, "the output holds %d MiB of this download, which is not left to the nodes, as %s", len(text)>>20, why).WithHint(stockRemedy))
	}
	return content, err
}
