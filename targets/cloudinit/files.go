package cloudinit

import (
	"encoding/base64"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
)

const (
	filesKey = "write_files"
	// maxPlainSize is the largest file that is left readable. Clouds allow as
	// little as 16 KiB in all.
	maxPlainSize = 4 << 10
	// entrySize is about what an entry takes beside its content.
	entrySize = 256
)

// encode returns root as user-data, with files at the end of its write_files,
// which it must have if there are any. With no compressor, large files stay
// as they are.
func encode(root *yaml.Node, files []boot.File, compressor *document.Compressor) ([]byte, error) {
	if len(files) == 0 {
		body, err := document.Encode(root)
		return append([]byte(header), body...), err
	}
	listEnd := 1 + slices.Index(root.Content, document.Get(root, filesKey))
	size := 0
	for _, file := range files {
		size += min(len(file.Content), 2*maxPlainSize)*5/4 + entrySize
	}
	out, err := appendListStart(append(make([]byte, 0, size), header...), root.Content[:listEnd])
	for i := 0; i < len(files) && err == nil; i++ {
		out, err = document.AppendRecord(out, fieldsOf(files[i], compressor)...)
	}
	if err != nil {
		return nil, err
	}
	return appendPairs(out, root.Content[listEnd:])
}

// appendListStart is appendPairs where the last value is a list that is to go on.
func appendListStart(out []byte, pairs []*yaml.Node) ([]byte, error) {
	if list := pairs[len(pairs)-1]; len(list.Content) > 0 {
		return appendPairs(out, pairs)
	}
	out, err := appendPairs(out, pairs[:len(pairs)-2]) // An empty list would be closed, as [].
	return append(out, filesKey+":\n"...), err
}

func appendPairs(out []byte, pairs []*yaml.Node) ([]byte, error) {
	if len(pairs) == 0 {
		return out, nil
	}
	text, err := document.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: pairs})
	return append(out, text...), err
}

// fieldsOf leaves out the owner: cloud-init is given only root's files.
func fieldsOf(file boot.File, compressor *document.Compressor) []document.Field {
	fields := append(make([]document.Field, 0, 4),
		document.Field{Key: "path", Text: file.Path}, document.Field{Key: "permissions", Text: fmt.Sprintf("%04o", file.Mode)})
	content := file.Content
	if len(content) > maxPlainSize && compressor != nil {
		fields, content = append(fields, document.Field{Key: "encoding", Text: "gz+b64"}), compressor.GzipBase64(content)
	} else if !document.IsText(content) {
		fields, content = append(fields, document.Field{Key: "encoding", Text: "b64"}), base64.StdEncoding.EncodeToString([]byte(content))
	}
	return append(fields, document.Field{Key: "content", Text: content})
}
