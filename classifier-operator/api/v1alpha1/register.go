// Package v1alpha1 is the API of classifier-operator.
//
// +kubebuilder:object:generate=true
// +groupName=classifier.flotilla.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// Prefix begins the operator's own labels and annotations. No Classifier may set a label under it.
	Prefix = "classifier.flotilla.dev/"
	// ClusterLabel registers a kubeconfig Secret as a cluster, if its value is "true".
	ClusterLabel = Prefix + "cluster"
	// OwnersAnnotation is a JSON map from label key to Classifier name, on a cluster's object.
	OwnersAnnotation = Prefix + "owners"
	// LabelsFinalizer keeps a Classifier until no cluster carries its labels.
	LabelsFinalizer = Prefix + "labels"
	// AgentFinalizer keeps a ClassifierReport until its agent's credential is revoked.
	AgentFinalizer = Prefix + "agent"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "classifier.flotilla.dev", Version: "v1alpha1"}

	schemeBuilder = runtime.NewSchemeBuilder(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, &Classifier{}, &ClassifierList{}, &ClassifierReport{}, &ClassifierReportList{})
		metav1.AddToGroupVersion(scheme, GroupVersion)
		return nil
	})

	// AddToScheme registers this API's kinds.
	AddToScheme = schemeBuilder.AddToScheme
)
