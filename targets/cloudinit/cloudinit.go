// Package cloudinit writes a program as cloud-init user-data.
package cloudinit

import (
	"encoding/base64"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
)

const (
	header = "#cloud-config\n"
	// maxPlainSize is the largest file that is left readable. Clouds allow as
	// little as 16 KiB in all.
	maxPlainSize = 4 << 10
)

// UserData returns a #cloud-config document, with the program's snippets merged
// in. It returns nil if any of the diagnostics is an error.
func UserData(p *ir.Program) ([]byte, diag.List) {
	root, claims, problems := readSnippets(p.CloudConfig)
	image, more := boot.Build(p, platform.CloudInit, claims)
	if problems = append(problems, more...); problems.HasErrors() {
		return nil, problems
	}
	for _, file := range image.Files {
		appendTo(root, "write_files", writeFile(file))
	}
	// These go last: the snippets prepare the machine, and only the status of
	// the last command counts.
	for _, command := range image.Commands {
		appendTo(root, "runcmd", words(command))
	}
	text, err := document.Encode(root)
	if problems.Add(err); err != nil {
		return nil, problems
	}
	return append([]byte(header), text...), problems
}

func appendTo(root *yaml.Node, key string, item *yaml.Node) {
	if list := document.Get(root, key); list != nil {
		list.Content = append(list.Content, item)
	} else {
		document.Set(root, key, document.Sequence(item))
	}
}

// writeFile leaves out the owner: cloud-init is given only root's files.
func writeFile(file boot.File) *yaml.Node {
	entry := document.Mapping()
	document.Set(entry, "path", document.String(file.Path))
	document.Set(entry, "permissions", document.String(fmt.Sprintf("%04o", file.Mode)))
	content := file.Content
	if len(content) > maxPlainSize {
		document.Set(entry, "encoding", document.String("gz+b64"))
		content = base64.StdEncoding.EncodeToString(document.Gzip(content))
	} else if !document.IsText(content) {
		document.Set(entry, "encoding", document.String("b64"))
		content = base64.StdEncoding.EncodeToString([]byte(content))
	}
	document.Set(entry, "content", document.String(content))
	return entry
}

func words(command []string) *yaml.Node {
	list := document.Sequence()
	for _, word := range command {
		list.Content = append(list.Content, document.String(word))
	}
	if !slices.ContainsFunc(list.Content, func(word *yaml.Node) bool { return word.Style == yaml.LiteralStyle }) {
		list.Style = yaml.FlowStyle
	}
	return list
}
