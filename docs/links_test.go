package docs

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/rolec/rolec/internal/testkit"
)

func TestLinksResolve(t *testing.T) {
	pages := map[string]page{}
	for _, name := range append(manual(t), "../README.md") {
		pages[name] = readPage(t, name)
	}
	for name, from := range pages {
		for _, link := range from.links {
			to, err := url.Parse(link)
			testkit.Succeed(t, err)
			if to.IsAbs() {
				continue
			}
			target := name
			if to.Path != "" {
				target = strings.TrimPrefix(filepath.Join(filepath.Dir(name), to.Path), "../docs/")
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link)
			} else if to.Fragment != "" && !slices.Contains(pages[target].anchors, to.Fragment) {
				t.Errorf("%s links to %s, and that page has no such heading", name, link)
			}
		}
	}
}

func TestIndexHasEveryPage(t *testing.T) {
	const index = "README.md"
	links := readPage(t, index).links
	for _, name := range manual(t) {
		if name != index && !slices.Contains(links, name) {
			t.Errorf("docs/%s does not link to %s", index, name)
		}
	}
}

func manual(t *testing.T) []string {
	names, err := filepath.Glob("*.md")
	testkit.Succeed(t, err)
	return names
}

// page is what the tests need of a Markdown file.
type page struct {
	links, anchors []string
	blocks         []block
}

// block is a block of code.
type block struct{ language, text string }

// notInAnchor is what GitHub drops from a heading to make its anchor.
var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

func readPage(t *testing.T, name string) (p page) {
	source, err := os.ReadFile(name)
	testkit.Succeed(t, err)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	testkit.Succeed(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, block{string(node.Language(source)), string(node.Lines().Value(source))})
		case *ast.CodeBlock:
			p.blocks = append(p.blocks, block{text: string(node.Lines().Value(source))})
		}
		return ast.WalkContinue, nil
	}))
	return p
}
