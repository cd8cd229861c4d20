// Package fleet finds the clusters that are registered in the management
// cluster, and hides the differences between their three types.
package fleet

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/remote"
)

// Ref identifies a cluster.
type Ref struct {
	Type v1alpha1.ClusterType
	types.NamespacedName
}

// ParseRef reads TYPE/NAMESPACE/NAME, with the type in any letter case.
func ParseRef(text string) (Ref, error) {
	if parts := strings.Split(text, "/"); len(parts) == 3 && parts[1] != "" && parts[2] != "" {
		for _, kind := range Kinds {
			if strings.EqualFold(parts[0], string(kind.Type)) {
				return Ref{Type: kind.Type, NamespacedName: types.NamespacedName{Namespace: parts[1], Name: parts[2]}}, nil
			}
		}
	}
	return Ref{}, fmt.Errorf("%q is not TYPE/NAMESPACE/NAME, where TYPE is Capi, Sveltos or Secret", text)
}

// RefOf returns the cluster that a report is about.
func RefOf(report *v1alpha1.ClassifierReport) Ref {
	spec := report.Spec
	return Ref{Type: spec.ClusterType, NamespacedName: types.NamespacedName{Namespace: spec.ClusterNamespace, Name: spec.ClusterName}}
}

func (r Ref) String() string { return string(r.Type) + "/" + r.NamespacedName.String() }

// Report returns the key of the cluster's report. The name includes the
// namespace because an agent's cluster-scoped objects are named after it.
func (r Ref) Report() types.NamespacedName {
	name := strings.ToLower(string(r.Type)) + "-" + r.Name + "." + r.Namespace
	return types.NamespacedName{Namespace: r.Namespace, Name: names.Hashed(name, names.MaxLabel)}
}

// Member is a registered cluster.
type Member struct {
	Ref
	// Object is what gets the labels.
	Object *metav1.PartialObjectMetadata
	// Secret and SecretKey locate the kubeconfig, as remote.Read takes them.
	Secret    types.NamespacedName
	SecretKey string
	// Problem is why the cluster must not be contacted.
	Problem *observe.Problem
}

// Plan decides the cluster's labels, which are frozen while it is paused or being deleted.
func (m *Member) Plan(rules rule.Set, results []v1alpha1.ClassifierResult) ownership.Plan {
	current := ownership.StateOf(m.Object)
	if m.Problem == errPaused || m.Problem == errDeleting {
		return ownership.Freeze(current, m.Problem.Message)
	}
	return ownership.Decide(current, rules, results)
}

// OwnerReference ties another object's life to the cluster's.
func (m *Member) OwnerReference() metav1.OwnerReference {
	return metav1.OwnerReference{APIVersion: m.Object.APIVersion, Kind: m.Object.Kind, Name: m.Name, UID: m.Object.UID}
}

// KubeconfigProblem returns what an error from reading the cluster's Secret
// says about the cluster, or nil if the read merely failed.
func (m *Member) KubeconfigProblem(err error) *observe.Problem {
	switch {
	case apierrors.IsNotFound(err):
		return observe.Problemf(v1alpha1.ReasonInvalidKubeconfig, "the kubeconfig Secret %s does not exist", m.Secret)
	case errors.Is(err, remote.ErrUnsafeKubeconfig):
		return observe.Problemf(v1alpha1.ReasonUnsafeKubeconfig, "%v", err)
	case errors.Is(err, remote.ErrInvalidKubeconfig):
		return observe.Problemf(v1alpha1.ReasonInvalidKubeconfig, "%v", err)
	}
	return nil
}
