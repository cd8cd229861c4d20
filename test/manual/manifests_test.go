package manual

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/harness"
)

var (
	// hereDocument matches one that ends in EOF, as all in the pages must.
	hereDocument = regexp.MustCompile(`(?s)<<\s*'?EOF'?[^\n]*\n(.*?\n)EOF\n`)
	// otherLanguages are those of the blocks that hold no manifest.
	otherLanguages = []string{"", "text", "go", "mermaid"}
)

// shown holds the keys that tell the pages' kinds of YAML apart.
type shown struct {
	Kind      string
	Metadata  struct{ Namespace string }
	Providers []struct{ URL string }
	Resources []string
}

func testManifestsApply(t *testing.T, cluster *harness.Cluster) {
	var applied int
	for _, p := range readPages(t) {
		for _, b := range p.blocks {
			count, err := applyBlock(t, cluster, b)
			applied += count
			require.NoError(t, err, b.place)
		}
	}
	assert.NotZero(t, applied)

	for refusal, b := range map[string]block{
		"whole manifest":        {language: "yaml", text: "nodes: []"},
		"unknown language":      {language: "yml", text: "nodes: []"},
		"must be marked":        {text: "apiVersion: v1"},
		"must end in EOF":       {language: "sh", text: "kubectl apply -f - <<END\nnodes: []\nEND\n"},
		".spec.mood":            {language: "yaml", text: "{apiVersion: storage.flotilla.dev/v1alpha1, kind: Cache, metadata: {name: a}, spec: {mood: Overlay}}"},
		"no matches for kind":   {language: "sh", text: "kubectl apply -f - <<EOF\n{apiVersion: v1, kind: Boat, metadata: {name: a}}\nEOF\n"},
		"config/none":           {language: "yaml", text: "resources:\n- file://$PWD//dns-monitor/config/none?ref=main"},
		"invalid provider type": {language: "yaml", text: "providers: [{name: microvm, type: Infrastructure, url: /components.yaml}]"},
	} {
		_, err := applyBlock(t, cluster, b)
		assert.ErrorContains(t, err, refusal)
	}
}

// applyBlock returns the number of pieces of YAML in a block, and what is wrong with them.
func applyBlock(t *testing.T, cluster *harness.Cluster, b block) (count int, err error) {
	switch {
	case b.language == "yaml":
		return 1, applyYAML(t, cluster, b.text)
	case b.isShell():
		matches := hereDocument.FindAllStringSubmatch(b.text, -1)
		if len(matches) != strings.Count(b.text, "<<") {
			return 0, errors.New("a here-document must end in EOF")
		}
		for _, match := range matches {
			err = errors.Join(err, applyYAML(t, cluster, match[1]))
		}
		return len(matches), err
	case !slices.Contains(otherLanguages, b.language):
		return 0, fmt.Errorf("unknown language %q", b.language)
	case strings.Contains(b.text, "apiVersion:"):
		return 0, errors.New("a manifest must be marked as yaml")
	default:
		return 0, nil
	}
}

// applyYAML gives a piece of YAML to the program that a user would give it to.
func applyYAML(t *testing.T, cluster *harness.Cluster, text string) error {
	documents, err := manifest.Read("block", strings.NewReader(text))
	if err != nil {
		return err
	}
	var content shown
	for _, document := range documents {
		if err := yaml.Unmarshal(document.JSON, &content); err != nil {
			return err
		}
		if name := content.Metadata.Namespace; name != "" {
			cluster.Ensure(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
		}
	}
	dryRun := cluster.KubectlCommand(t, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--validate=strict")
	switch {
	case len(content.Resources) > 0:
		dryRun.Args = append(dryRun.Args, "--kustomize", writeKustomization(t, text))
	case content.Kind != "":
		dryRun.Args, dryRun.Stdin = append(dryRun.Args, "--filename", "-"), text
	case len(content.Providers) > 0:
		return failure(harness.Command{
			Path: harness.Program(t, "clusterctl"),
			Args: []string{"config", "repositories", "--config", harness.WriteFile(t, "clusterctl.yaml", []byte(text))},
			Env:  []string{"CLUSTERCTL_DISABLE_VERSIONCHECK=true", "HOME=" + harness.TempDir(t)},
		}.Run(t))
	default:
		return errors.New("show a whole manifest, a kustomization or clusterctl's providers, so that it can be tested")
	}
	return failure(dryRun.Run(t))
}

// writeKustomization points one at the working tree instead of at git, and returns its directory.
func writeKustomization(t *testing.T, text string) string {
	dir := harness.TempDir(t)
	checkout, err := filepath.Rel(dir, harness.Path())
	require.NoError(t, err)
	text = strings.NewReplacer("file://$PWD/", checkout, "?ref=main", "", "$IMAGE_REPOSITORY", "registry.example.com", "$VERSION", "v1").Replace(text)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(text), 0o600))
	return dir
}

func failure(result harness.Result) error {
	if result.ExitCode != 0 {
		return errors.New(result.Stderr)
	}
	return nil
}
