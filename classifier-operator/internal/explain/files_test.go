package explain

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const valid = `apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata: {name: one}
spec:
  classifierLabels: [{key: k, value: v}]
  removalDelay: 5s
  kubernetesVersionConstraints: [{comparison: Equal, version: "1.30"}]
  deployedResourceConstraints: [{group: "", version: v1, kind: Node}]
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		valid,
		"\ufeff" + strings.ReplaceAll(valid, "\n", "\r\n"),
		"---\n# nothing\n---\napiVersion: v1\nkind: Namespace\n---\n" + valid + "---\n",
		"apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(valid, "\n", "\n  "),
	} {
		classifiers, err := ReadFiles([]string{"-"}, nil, strings.NewReader(text), io.Discard)
		require.NoError(t, err, text)
		require.Len(t, classifiers, 1)
		require.Equal(t, "1.30", classifiers[0].Spec.KubernetesVersionConstraints[0].Version)
	}
}

func TestMistakesNameTheFileAndTheField(t *testing.T) {
	edit := func(old, replacement string) string { return strings.Replace(valid, old, replacement, 1) }
	for field, text := range map[string]string{
		"no Classifier": "# empty",
		"apiVersion: must be classifier.flotilla.dev/v1alpha1": edit("classifier.flotilla.dev/v1alpha1", "lib.projectsveltos.io/v1beta1"),
		"kind: must be Classifier":                             edit("kind: Classifier", "kind: classifier"),
		"metadata.name":                                        edit("one", "One"),
		"already defined":                                      valid + "---\n" + valid,
		"spec.removalDelay":                                    edit("5s", "5"),
		"spec.kubernetesVersionConstraints.version":            edit(`"1.30"`, "1.30"),
		"spec.deployedResourceConstraints[0].group":            edit(`group: "", `, ""),
		"spec.deployedResourceConstraints[0].mincount":         edit("kind: Node", "kind: Node, mincount: 1"),
	} {
		_, err := ReadFiles([]string{"-"}, nil, strings.NewReader(text), io.Discard)
		require.ErrorContains(t, err, field)
		require.True(t, strings.HasPrefix(err.Error(), "standard input") || strings.HasPrefix(err.Error(), "-"), err)
	}
}
