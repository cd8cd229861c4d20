package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
)

const (
	// agentLabel marks the objects that the operator made for an agent.
	agentLabel = v1alpha1.Prefix + "agent"
	// digestAnnotation shows when something was dropped from an object, which
	// comparing with the stored one, full of defaults, cannot.
	digestAnnotation = v1alpha1.Prefix + "digest"
	fieldManager     = "classifier-operator"
)

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// store writes an agent's objects in one cluster.
type store struct {
	client dynamic.Interface
	// cluster is "managed" or "management", for messages.
	cluster string
}

func (s store) at(p placed) dynamic.ResourceInterface {
	return s.client.Resource(p.resource).Namespace(p.object.GetNamespace())
}

func (s store) describe(verb string, p placed, err error) error {
	if err == nil {
		return nil
	}
	return observe.Describe(fmt.Sprintf("cannot %s %s %s in the %s cluster", verb, p.kind, p.object.GetName(), s.cluster), err)
}

// get returns nil if there is no such object.
func (s store) get(ctx context.Context, p placed) (*unstructured.Unstructured, error) {
	stored, err := s.at(p).Get(ctx, p.object.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return stored, s.describe("read", p, err)
}

func ours(stored *unstructured.Unstructured, p placed) bool {
	return stored.GetLabels()[agentLabel] == p.object.GetLabels()[agentLabel]
}

// ensure applies the objects that are missing or differ, and returns all as stored.
func (s store) ensure(ctx context.Context, objects ...placed) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, p := range objects {
		wanted, err := p.manifest()
		if err != nil {
			return nil, err
		}
		stored, err := s.get(ctx, p)
		switch {
		case err != nil:
			return nil, err
		case stored != nil && !ours(stored, p):
			return nil, observe.Problemf(v1alpha1.ReasonAgentUnavailable, "%s %s in the %s cluster belongs to somebody else", p.kind, p.object.GetName(), s.cluster)
		case stored == nil || !equality.Semantic.DeepDerivative(wanted.Object, stored.Object):
			stored, err = s.at(p).Apply(ctx, wanted.GetName(), wanted, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
			if err != nil {
				return nil, s.describe("write", p, err)
			}
		}
		all = append(all, stored)
	}
	return all, nil
}

// remove deletes those of the objects that the operator made.
func (s store) remove(ctx context.Context, objects ...placed) error {
	for _, p := range objects {
		stored, err := s.get(ctx, p)
		if err != nil {
			return err
		}
		if stored == nil || !ours(stored, p) {
			continue
		}
		err = s.at(p).Delete(ctx, stored.GetName(), *metav1.NewPreconditionDeleteOptions(string(stored.GetUID())))
		if client.IgnoreNotFound(err) != nil {
			return s.describe("delete", p, err)
		}
	}
	return nil
}

func (p placed) manifest() (*unstructured.Unstructured, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(p.object)
	if err != nil {
		return nil, err
	}
	delete(content, "status")
	object := &unstructured.Unstructured{Object: content}
	object.SetGroupVersionKind(p.resource.GroupVersion().WithKind(p.kind))
	text, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return object, unstructured.SetNestedField(content, digest(text), "metadata", "annotations", digestAnnotation)
}
