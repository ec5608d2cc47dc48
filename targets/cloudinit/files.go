package cloudinit

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
)

const (
	filesKey = "write_files"
	// maxPlainSize is the largest file that is left readable. Clouds allow as
	// little as 16 KiB in all.
	maxPlainSize = 4 << 10
	// entrySize is about what an entry takes beside its content.
	entrySize = 256
)

// encode returns root as user-data, with files at the start of its write_files:
// cloud-init abandons that list at the first entry that fails. With no
// compressor, large files stay as they are.
func encode(root *yaml.Node, files []boot.File, compressor *document.Compressor) ([]byte, error) {
	if len(files) == 0 {
		body, err := document.Encode(root)
		return withHeader(body), err
	}
	size := 0
	for _, file := range files {
		size += min(len(file.Content), 2*maxPlainSize)*5/4 + entrySize
	}
	const start = filesKey + ":\n"
	body := append(make([]byte, 0, size), start...)
	var err error
	for _, file := range files {
		if body, err = document.AppendRecord(body, fieldsOf(file, compressor)...); err != nil {
			return nil, err
		}
	}
	var others []*yaml.Node
	for pair := range slices.Chunk(root.Content, 2) {
		if pair[0].Value != filesKey {
			others = append(others, pair...)
		} else if len(pair[1].Content) > 0 {
			list, err := appendPairs(nil, pair)
			if err != nil {
				return nil, err
			}
			_, entries, _ := bytes.Cut(list, []byte("\n"))
			body = append(body, entries...)
		}
	}
	body, err = appendPairs(body, others)
	return withHeader(body), err
}

// withHeader keeps a file's text from making cloud-init take the whole for a MIME
// message, which it does if the first 4,096 bytes have "mime-version:" anywhere.
func withHeader(body []byte) []byte {
	const sniffed = 4096
	var padding []byte
	if bytes.Contains(bytes.ToLower(body[:min(len(body), sniffed)]), []byte("mime-version:")) {
		padding = fmt.Appendf(nil, "# This line keeps cloud-init from reading what follows as MIME. %s\n", strings.Repeat("-", sniffed))
	}
	return slices.Concat([]byte(header), padding, body)
}

func appendPairs(out []byte, pairs []*yaml.Node) ([]byte, error) {
	if len(pairs) == 0 {
		return out, nil
	}
	text, err := document.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: pairs})
	return append(out, text...), err
}

func fieldsOf(file boot.File, compressor *document.Compressor) []document.Field {
	fields := append(make([]document.Field, 0, 4), document.Field{Key: "path", Text: file.Path})
	if file.Private {
		fields = append(fields, document.Field{Key: "permissions", Text: fmt.Sprintf("%04o", node.StateFileMode)})
	}
	content := file.Content
	if len(content) > maxPlainSize && compressor != nil {
		fields, content = append(fields, document.Field{Key: "encoding", Text: "gz+b64"}), compressor.GzipBase64(content)
	} else if !document.IsText(content) {
		fields, content = append(fields, document.Field{Key: "encoding", Text: "b64"}), base64.StdEncoding.EncodeToString([]byte(content))
	}
	return append(fields, document.Field{Key: "content", Text: content})
}
