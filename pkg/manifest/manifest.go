// Package manifest reads the YAML and JSON files that users pass to commands.
package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 16 << 20

// Document is one non-empty document of a file.
type Document struct {
	// TypeMeta is empty unless the document is a Kubernetes object.
	metav1.TypeMeta
	// Source names the file and the document in messages.
	Source string
	// JSON is the document's content.
	JSON []byte
}

// ReadFile reads the documents of a file; "-" stands for stdin.
func ReadFile(path string, stdin io.Reader) ([]Document, error) {
	if path == "-" {
		return Read("standard input", stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// Read reads documents in UTF-8 or, after a byte order mark, UTF-16.
func Read(name string, r io.Reader) ([]Document, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, MaxBytes>>20)
	}
	var documents []Document
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for {
		document := Document{Source: name}
		if len(documents) > 0 {
			document.Source = fmt.Sprintf("%s, document %d", name, len(documents)+1)
		}
		switch err := document.read(reader); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", document.Source, err)
		case string(document.JSON) != "null":
			documents = append(documents, document)
		}
	}
}

func (d *Document) read(reader *utilyaml.YAMLReader) error {
	text, err := reader.Read()
	if err != nil {
		return err
	}
	if d.JSON, err = yaml.YAMLToJSONStrict(text); err != nil {
		return err
	}
	if string(d.JSON) != "null" && d.JSON[0] != '{' {
		return errors.New("expected lines of the form 'key: value' at the top level")
	}
	return json.UnmarshalCaseSensitivePreserveInts(d.JSON, &d.TypeMeta)
}

// Decode fills the struct that into points at, as the API server would. An
// unknown field or a wrong type is an error that names the file and the field.
func (d Document) Decode(into any) error {
	unknownFields, err := json.UnmarshalStrict(d.JSON, into)
	if err := errors.Join(append(unknownFields, err)...); err != nil {
		return fmt.Errorf("%s: %w", d.Source, err)
	}
	return nil
}
