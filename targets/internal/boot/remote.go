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

// Outsource replaces the boot script with one that fetches it from where locate
// says that it will be, and returns the script.
func (p *Payload) Outsource(locate func(content []byte) (url string)) ([]byte, error) {
	i := slices.IndexFunc(p.Files, func(file File) bool { return file.Path == node.BootScript })
	script := []byte(p.Files[i].Content)
	url, err := syntax.Quote(locate(script), syntax.LangPOSIX)
	p.Files[i].Content = fmt.Sprintf("url=%s\ndigest=%x\n%s", url, sha256.Sum256(script), WithoutComments(fetchScript))
	return script, err
}
