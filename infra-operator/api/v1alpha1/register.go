// Package v1alpha1 is infra-operator's API.
//
// +kubebuilder:object:generate=true
// +groupName=infra.flotilla.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "infra.flotilla.dev", Version: "v1alpha1"}

// AddToScheme registers these kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Infra{}, &InfraList{}, &InfraResource{}, &InfraResourceList{}, &InfraUsage{}, &InfraUsageList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
