package ir

// The stock is a part of the state folder that stands in for the controller's disk. What a
// playbook downloads and unpacks there, the node puts into its stock, from where a File, an
// Unpack or a Run that is Stocked takes it. To fill the stock is no change, and is done in check mode too.

// Download puts a file into the stock, unless it is there.
type Download struct {
	URL Expr
	// Name is the file's. If it is absent, the server names the file.
	Name Expr
	// Checksum is as in a Fetch.
	Checksum Expr
	// Force downloads it in every run, unless it has a checksum or a pin.
	Force bool
	Pin   Pin
	Transfer
	// Retries counts the attempts after the first.
	Retries, DelaySeconds int
	// File and Folder (String) receive the paths of the file, and of a folder that holds nothing else.
	File, Folder *Var
}

// Tree puts a folder into the stock, unless it is there and was made from the same.
type Tree struct {
	Layers []Layer
	// Folder (String) receives its path.
	Folder *Var
}

// Layer is one step in the making of a Tree.
type Layer struct {
	Kind LayerKind
	// If, if set, is whether the step is taken.
	If Expr
	// From is a path in the stock, and At one in the tree. That is relative, and absent for the top.
	From, At Expr
	// Options, Include and Exclude are as in an Unpack.
	Options, Include, Exclude Expr
	// Mode goes to the files that the step brings. Folders have none that counts.
	Mode Expr
}

// LayerKind says what a Layer does.
type LayerKind uint8

// The values of Layer.Kind.
const (
	FolderLayer   LayerKind = iota + 1 // makes the folder At
	CopyLayer                          // copies From to At, as the module copy does
	ArchiveLayer                       // extracts an archive into At
	ModeLayer                          // gives the mode to At, if that is a file
	TreeModeLayer                      // gives it to all files below At
	RemovalLayer                       // deletes At
)

// Footprint implements Action.
func (*Download) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Tree) Footprint() Footprint { return Footprint{} }

func (d *Download) operands(v *operandVisitor) {
	v.in(&d.URL, &d.Name, &d.Checksum)
	d.visit(v)
	v.out(&d.File, &d.Folder)
}

func (t *Tree) operands(v *operandVisitor) {
	for i := range t.Layers {
		layer := &t.Layers[i]
		v.in(&layer.If, &layer.From, &layer.At, &layer.Options, &layer.Include, &layer.Exclude, &layer.Mode)
	}
	v.out(&t.Folder)
}
