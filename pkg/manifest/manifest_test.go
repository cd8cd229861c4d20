package manifest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"flotilla.dev/pkg/manifest"
)

const two = "kind: A\nsize: 1\n---\nkind: B\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(two)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(two, "\n", "\r\n"),
		"byte order mark": "\ufeff" + two,
		"UTF-16":          utf16,
		"empty documents": "---\n# nothing\n---\n" + two + "---\n\n---",
	} {
		documents, err := manifest.Read("file", strings.NewReader(text))
		require.NoError(t, err, name)
		require.Len(t, documents, 2, name)
		require.JSONEq(t, `{"kind": "A", "size": 1}`, string(documents[0].JSON), name)
		require.Equal(t, "B", documents[1].Kind, name)
	}
}

func TestMistakesNameTheFileAndTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		two + "kind: C":                          `file, document 2: yaml: unmarshal errors:`,
		"just a sentence":                        "file: expected lines of the form",
		"a: [":                                   "file: yaml: line 1",
		strings.Repeat("#", manifest.MaxBytes+1): "limit of 16 MiB",
	} {
		_, err := manifest.Read("file", strings.NewReader(text))
		require.ErrorContains(t, err, cause)
	}

	documents, err := manifest.Read("file", strings.NewReader(two))
	require.NoError(t, err)
	var onlyKind struct {
		Kind string `json:"kind"`
	}
	require.EqualError(t, documents[0].Decode(&onlyKind), `file: unknown field "size"`)
}
