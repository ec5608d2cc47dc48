package cloudinit

import (
	"fmt"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
)

// write_files sets a file's mode only after it has written the content. So what
// is private is closed earlier, in bootcmd.

// closeStateFolder guards the boot script and the preloaded files.
var closeStateFolder = []string{"install", fmt.Sprintf("-dm%o", node.StateDirMode), node.StateDir}

// closeFiles returns commands that make a snippet's private files, empty and
// closed. A deferred file may lie in a folder that is not there yet, and one
// that is appended to has its mode already.
func closeFiles(mapping *yaml.Node, earlier int) [][]string {
	var commands [][]string
	entries := document.Get(mapping, filesKey)
	if entries == nil {
		return nil
	}
	for _, entry := range entries.Content {
		path, mode := document.Get(entry, "path"), document.Get(entry, "permissions")
		if path == nil || mode == nil || isSet(entry, "defer") || isSet(entry, "append") {
			continue
		}
		if bits, err := strconv.ParseUint(mode.Value, 8, 32); err == nil && bits&0o004 == 0 {
			name := "rolec-close-" + strconv.Itoa(earlier+len(commands)+1)
			commands = append(commands, []string{"cloud-init-per", "instance", name, "install", "-Dm600", "/dev/null", path.Value})
		}
	}
	return commands
}
