package explain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/manifest"
)

// ReadFiles returns the valid Classifiers in files, or an error that names the
// file and the field. It tells notes about the other objects that it skips.
func ReadFiles(paths []string, scripts rule.Scripts, stdin io.Reader, notes io.Writer) ([]v1alpha1.Classifier, error) {
	r := fileReader{scripts: scripts, notes: notes, sources: map[string]string{}}
	for _, path := range paths {
		documents, err := manifest.ReadFile(path, stdin)
		if err != nil {
			return nil, err
		}
		before := len(r.classifiers)
		if err := r.addAll(documents); err != nil {
			return nil, err
		}
		if len(r.classifiers) == before {
			return nil, fmt.Errorf("%s: there is no Classifier in it", path)
		}
	}
	return r.classifiers, nil
}

type fileReader struct {
	scripts     rule.Scripts
	notes       io.Writer
	classifiers []v1alpha1.Classifier
	// sources says where each name was found.
	sources map[string]string
}

func (r *fileReader) addAll(documents []manifest.Document) error {
	for _, document := range documents {
		if err := r.add(document); err != nil {
			return err
		}
	}
	return nil
}

func (r *fileReader) add(document manifest.Document) error {
	ours := strings.HasPrefix(document.APIVersion, v1alpha1.GroupVersion.Group)
	switch {
	case document.Kind == "List" || document.Kind == "ClassifierList":
		return r.addItems(document)
	case document.Kind == "Classifier" && document.APIVersion == v1alpha1.GroupVersion.String():
		return r.addClassifier(document)
	case document.Kind == "Classifier":
		return fmt.Errorf("%s: apiVersion: must be %s, not %q", document.Source, v1alpha1.GroupVersion, document.APIVersion)
	case document.Kind == "" || ours && document.Kind != "ClassifierReport":
		return fmt.Errorf("%s: kind: must be Classifier, not %q", document.Source, document.Kind)
	}
	fmt.Fprintf(r.notes, "%s: skipping a %s\n", document.Source, document.Kind)
	return nil
}

// addItems reads what 'kubectl get -o yaml' prints.
func (r *fileReader) addItems(document manifest.Document) error {
	var list struct {
		Items []json.RawMessage `json:"items"`
	}
	if err := json.Unmarshal(document.JSON, &list); err != nil {
		return fmt.Errorf("%s: items: must be a list", document.Source)
	}
	items := make([]manifest.Document, len(list.Items))
	for i, item := range list.Items {
		items[i] = manifest.Document{Source: fmt.Sprintf("%s, items[%d]", document.Source, i), JSON: item}
		if json.Unmarshal(item, &items[i].TypeMeta) != nil || strings.HasSuffix(items[i].Kind, "List") {
			return fmt.Errorf("%s: must be a single object", items[i].Source)
		}
	}
	return r.addAll(items)
}

func (r *fileReader) addClassifier(document manifest.Document) error {
	if err := checkUntyped(document.JSON); err != nil {
		return fmt.Errorf("%s: %w", document.Source, err)
	}
	var classifier v1alpha1.Classifier
	if err := document.Decode(&classifier); err != nil {
		return err
	}
	classifier.DeletionTimestamp = nil // Applying a file cannot set it.
	if messages := validation.IsDNS1123Subdomain(classifier.Name); len(messages) > 0 {
		return fmt.Errorf("%s: metadata.name: %s", document.Source, messages[0])
	}
	if first, repeated := r.sources[classifier.Name]; repeated {
		return fmt.Errorf("%s: metadata.name: %s is already defined in %s", document.Source, classifier.Name, first)
	}
	if err := rule.Compile(&classifier).Check(r.scripts).Err; err != nil {
		return fmt.Errorf("%s: %w", document.Source, err)
	}
	r.sources[classifier.Name] = document.Source
	r.classifiers = append(r.classifiers, classifier)
	return nil
}

// checkUntyped finds the two mistakes that decoding would hide or leave
// unnamed: a group that is missing rather than empty, and a bad duration.
func checkUntyped(document []byte) error {
	type selector struct {
		Group *string `json:"group"`
	}
	var classifier struct {
		Spec struct {
			RemovalDelay json.RawMessage `json:"removalDelay"`
			Older        []selector      `json:"deployedResourceConstraints"`
			Newer        struct {
				Selectors []selector `json:"resourceSelectors"`
			} `json:"deployedResourceConstraint"`
		} `json:"spec"`
	}
	_ = json.Unmarshal(document, &classifier) // Decode names wrong types better.
	spec := classifier.Spec
	if spec.RemovalDelay != nil && json.Unmarshal(spec.RemovalDelay, &new(v1alpha1.ClassifierSpec).RemovalDelay) != nil {
		return errors.New("spec.removalDelay: must be a duration like 30s or 5m")
	}
	for path, selectors := range map[string][]selector{"deployedResourceConstraints": spec.Older, "deployedResourceConstraint.resourceSelectors": spec.Newer.Selectors} {
		for i, s := range selectors {
			if s.Group == nil {
				return fmt.Errorf(`spec.%s[%d].group: is required; the core group is ""`, path, i)
			}
		}
	}
	return nil
}
