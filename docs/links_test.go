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

// index is the manual's table of contents. Paths here start with "../", which is the top of the repository.
const index = "../docs/README.md"

func TestLinksResolve(t *testing.T) {
	pages := map[string]page{}
	for _, name := range append(manual(t), "../README.md", "../CHANGELOG.md") {
		pages[name] = readPage(t, name)
	}
	for name, from := range pages {
		for _, link := range from.links {
			target, anchor := resolve(t, name, link)
			if target == "" {
				continue
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link)
			} else if anchor != "" && !slices.Contains(pages[target].anchors, anchor) {
				t.Errorf("%s links to %s, and that page has no such heading", name, link)
			}
		}
	}
}

func TestIndexHasEveryPage(t *testing.T) {
	for _, name := range manual(t) {
		listedIn := index
		if strings.HasPrefix(name, "../roles/") {
			listedIn = "../docs/roles.md"
		} else if strings.HasPrefix(name, "../docs/contributing/") {
			listedIn = "../docs/contributing.md"
		}
		leadsThere := func(link string) bool {
			target, _ := resolve(t, listedIn, link)
			return target == name
		}
		if name != index && !slices.ContainsFunc(readPage(t, listedIn).links, leadsThere) {
			t.Errorf("%s does not link to %s", listedIn, name)
		}
	}
}

// resolve returns the file and the heading that a link on a page leads to, or nothing for another site.
func resolve(t *testing.T, from, link string) (target, anchor string) {
	to, err := url.Parse(link)
	testkit.Succeed(t, err)
	switch {
	case to.IsAbs():
		return "", ""
	case to.Path == "":
		return from, to.Fragment
	}
	return filepath.Join(filepath.Dir(from), to.Path), to.Fragment
}

func manual(t *testing.T) (names []string) {
	for _, pattern := range []string{"../docs/*.md", "../docs/*/*.md", "../roles/*/README.md"} {
		found, err := filepath.Glob(pattern)
		testkit.Succeed(t, err)
		names = append(names, found...)
	}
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
