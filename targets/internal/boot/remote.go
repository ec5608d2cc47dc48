package boot

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/targets/internal/node"
)

//go:embed fetch.sh
var fetchScript string

// Outsource replaces the image's boot script with one that fetches it from where
// locate says that it will be. It returns the script, or nil if there is none.
func (image *Image) Outsource(locate func(content []byte) (url string)) ([]byte, error) {
	i := slices.IndexFunc(image.Files, func(file File) bool { return file.Path == node.BootScript })
	if i < 0 {
		return nil, nil
	}
	script := []byte(image.Files[i].Content)
	url, err := syntax.Quote(locate(script), syntax.LangPOSIX)
	image.Files[i].Content = fmt.Sprintf("url=%s\ndigest=%x\n%s", url, sha256.Sum256(script), withoutComments(fetchScript))
	return script, err
}
