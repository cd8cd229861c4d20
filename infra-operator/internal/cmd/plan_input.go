package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/manifest"
)

type planFiles struct {
	infras []manifest.Document
	prices *infrav1.InfraResource
}

// readPlanFiles passes over other kinds, which often share a file with an Infra.
func readPlanFiles(file, pricesFile string, stdin io.Reader) (files planFiles, err error) {
	if files.infras, err = readKind(file, "Infra", stdin); err != nil || pricesFile == "" {
		return files, err
	}
	lists, err := readKind(pricesFile, "InfraResource", stdin)
	if err != nil {
		return files, err
	}
	if len(lists) > 1 {
		return files, fmt.Errorf("%s: holds %d price lists; keep one", pricesFile, len(lists))
	}
	files.prices = &infrav1.InfraResource{}
	if err := lists[0].Decode(files.prices); err != nil {
		return files, err
	}
	// A price that is left out must not pass for a price of zero.
	var stated struct {
		Spec struct {
			Resources map[string]struct{ Price *int64 }
		}
	}
	if err := json.Unmarshal(lists[0].JSON, &stated); err != nil {
		return files, err
	}
	for name, price := range files.prices.Spec.Resources {
		if name != infrav1.ResourceCPU && name != infrav1.ResourceMemory && name != infrav1.ResourceVolume {
			return files, fmt.Errorf("%s: spec.resources has %q; the keys must be infra/CPU, infra/Memory or infra/Volume", pricesFile, name)
		}
		if price.Unit.Sign() <= 0 || price.Price < 0 || stated.Spec.Resources[name].Price == nil {
			return files, fmt.Errorf("%s: %s needs a positive unit and a price that is not negative", pricesFile, name)
		}
	}
	return files, nil
}

func readKind(file, kind string, stdin io.Reader) (found []manifest.Document, err error) {
	documents, err := manifest.ReadFile(file, stdin)
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		ours := document.GroupVersionKind().Group == infrav1.GroupVersion.Group
		misspelt := ours && !slices.Contains([]string{"Infra", "InfraResource", "InfraUsage"}, document.Kind)
		if document.Kind != kind && document.Kind != "" && !misspelt {
			continue
		}
		if want := infrav1.GroupVersion.String(); document.APIVersion != want || document.Kind != kind {
			return nil, fmt.Errorf("%s: has apiVersion %q and kind %q; they must be %s and %s", document.Source, document.APIVersion, document.Kind, want, kind)
		}
		found = append(found, document)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s: holds no %s", file, kind)
	}
	return found, nil
}

// asApplied returns an Infra as the API server would store it. A dry run does
// the defaulting and the validation, that of immutable fields included.
func asApplied(ctx context.Context, cluster client.Client, document manifest.Document, namespace string) (*infrav1.Infra, error) {
	// The server gets the document itself, because decoding drops some values that it would refuse.
	var infra infrav1.Infra
	var given, stored unstructured.Unstructured
	if err := errors.Join(document.Decode(&infra), given.UnmarshalJSON(document.JSON)); err != nil {
		return nil, err
	}
	if infra.Name == "" {
		return nil, fmt.Errorf("%s: metadata.name is missing", document.Source)
	}
	given.SetNamespace(cmp.Or(infra.Namespace, namespace))
	given.SetResourceVersion("")
	stored.SetGroupVersionKind(given.GroupVersionKind())
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := cluster.Get(ctx, client.ObjectKeyFromObject(&given), &stored); err != nil {
			return err
		}
		stored.Object["spec"] = given.Object["spec"]
		return cluster.Update(ctx, &stored, client.DryRunAll)
	})
	if apierrors.IsNotFound(err) {
		stored = given
		err = cluster.Create(ctx, &stored, client.DryRunAll)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", document.Source, err)
	}
	applied := &infrav1.Infra{}
	return applied, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, applied)
}
