package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	markdown "github.com/yuin/goldmark/text"

	"flotilla.dev/test/harness"
)

// page is what the tests read of a Markdown file.
type page struct {
	// path is relative to the checkout.
	path           string
	anchors, links []string
	blocks         []block
}

// block is a block of code. An indented one has no language.
type block struct {
	place, language, text string
	// introduction holds the files that the paragraph before it links to.
	introduction []string
}

func readPages(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		files, err := filepath.Glob(harness.Path(pattern))
		require.NoError(t, err)
		require.NotEmpty(t, files, pattern)
		for _, file := range files {
			source, err := os.ReadFile(file)
			require.NoError(t, err)
			path, err := filepath.Rel(harness.Path(), file)
			require.NoError(t, err)
			pages = append(pages, parse(path, source))
		}
	}
	return pages
}

func parse(path string, source []byte) page {
	p := page{path: path}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(markdown.NewReader(source))
	p.links = linksIn(document)
	walk(document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Heading:
			first := Anchor(string(node.Lines().Value(source)))
			anchor := first
			for repeat := 1; slices.Contains(p.anchors, anchor); repeat++ {
				anchor = fmt.Sprintf("%s-%d", first, repeat)
			}
			p.anchors = append(p.anchors, anchor)
		case *ast.FencedCodeBlock:
			p.addBlock(node, string(node.Language(source)), source)
		case *ast.CodeBlock:
			p.addBlock(node, "", source)
		}
	})
	return p
}

func (p *page) addBlock(node ast.Node, language string, source []byte) {
	b := block{place: fmt.Sprintf("%s, block %d", p.path, len(p.blocks)+1), language: language, text: string(node.Lines().Value(source))}
	if paragraph, ok := node.PreviousSibling().(*ast.Paragraph); ok {
		for _, link := range linksIn(paragraph) {
			b.introduction = append(b.introduction, filepath.Join(filepath.Dir(p.path), link))
		}
	}
	p.blocks = append(p.blocks, b)
}

func linksIn(root ast.Node) (links []string) {
	walk(root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		}
	})
	return links
}

func walk(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}
