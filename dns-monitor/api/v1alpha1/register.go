// Package v1alpha1 holds the SNIProxy and SNIRoute kinds.
//
// +kubebuilder:object:generate=true
// +groupName=dns.flotilla.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "dns.flotilla.dev", Version: "v1alpha1"}

	schemeBuilder = runtime.NewSchemeBuilder(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, &SNIProxy{}, &SNIProxyList{}, &SNIRoute{}, &SNIRouteList{})
		metav1.AddToGroupVersion(scheme, GroupVersion)
		return nil
	})

	// AddToScheme registers the kinds.
	AddToScheme = schemeBuilder.AddToScheme
)
