package manual

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flotilla.dev/test/harness"
)

// checkoutPath matches what a command takes from an examples or a config folder.
var checkoutPath = regexp.MustCompile(`(?m)(?:^|[\s=])((?:[a-z-]+/)?(?:examples|config)/[\w./-]*)`)

// broken returns what a page refers to and the checkout lacks.
func (p page) broken(pages []page) (references []string) {
	for _, link := range p.links {
		if !p.resolves(link, pages) {
			references = append(references, link)
		}
	}
	for _, b := range p.blocks {
		if b.isShell() {
			for _, match := range checkoutPath.FindAllStringSubmatch(b.text, -1) {
				if !exists(match[1]) {
					references = append(references, match[1])
				}
			}
		}
		for _, file := range b.introduction {
			if b.language == "yaml" && strings.Contains(file, "/examples/") && !b.quotes(file) {
				references = append(references, "a block that differs from "+file)
			}
		}
	}
	return references
}

func (p page) resolves(link string, pages []page) bool {
	target, err := url.Parse(link)
	if err != nil || target.IsAbs() {
		return err == nil
	}
	path := p.path
	if target.Path != "" {
		path = filepath.Join(filepath.Dir(p.path), target.Path)
	}
	if target.Fragment == "" {
		return exists(path)
	}
	return slices.ContainsFunc(pages, func(other page) bool { return other.path == path && slices.Contains(other.anchors, target.Fragment) })
}

func (b block) isShell() bool { return b.language == "sh" || b.language == "console" }

// quotes reports whether the block is a file, or whole documents of it.
func (b block) quotes(file string) bool {
	const separator = "---\n"
	content, err := os.ReadFile(harness.Path(file))
	return err == nil && strings.Contains(separator+string(content)+separator, separator+b.text+separator)
}

func exists(path string) bool {
	_, err := os.Stat(harness.Path(path))
	return err == nil && filepath.IsLocal(path)
}

func TestLinksPathsAndQuotedExamplesMatchTheCheckout(t *testing.T) {
	pages := readPages(t)
	for _, p := range pages {
		assert.Empty(t, p.broken(pages), p.path)
	}
}

func TestEachKindOfBrokenReferenceIsFound(t *testing.T) {
	p := parse("docs/page.md", []byte(`# A title, with commas
[a](#a-title-with-commas) [b](#title) [c](../LICENSE) [d](LICENSE) [e](https://example.com/#x)

~~~sh
kubectl apply -f dns-monitor/examples/sniroute.yaml -f examples/sniroute.yaml -k dns-monitor/config/none
~~~

[The route](../dns-monitor/examples/sniroute.yaml):

~~~yaml
kind: SNIRoute
~~~
`))
	assert.Equal(t, []string{
		"#title", "LICENSE", "examples/sniroute.yaml", "dns-monitor/config/none", "a block that differs from dns-monitor/examples/sniroute.yaml",
	}, p.broken([]page{p}))
}
