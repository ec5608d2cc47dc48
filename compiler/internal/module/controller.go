package module

import (
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
)

// Controller is the machine that compiles, as a module that only looks at its files sees it.
type Controller interface {
	// Locate returns the path that a module there means by a name. A relative one starts at the playbook's folder.
	Locate(name string) (project.Path, error)
	// See returns one aspect of a path, such as its type or a folder's names. That is what see finds, unless
	// prepared work has changed it since the task's turn. If the path is withheld, so is the answer.
	See(path project.Path, aspect string, see func() string) (seen string, withheld value.Value)
}
