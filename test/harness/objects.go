package harness

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/manifest"
	"flotilla.dev/pkg/status"
)

// Object is a kind with Flotilla's conditions.
type Object interface {
	client.Object
	conditions.Holder
}

// KubectlCommand returns a call of the pinned kubectl, as the administrator.
func (c *Cluster) KubectlCommand(t T, args ...string) Command {
	t.Helper()
	return Command{Path: Program(t, "kubectl"), Args: append([]string{"--kubeconfig", c.Kubeconfig}, args...)}
}

// Kubectl runs a kubectl command that must succeed and returns its output.
func (c *Cluster) Kubectl(t T, args ...string) string {
	t.Helper()
	return c.KubectlCommand(t, args...).Output(t)
}

// Apply applies YAML server-side, refusing unknown fields. Objects that name no
// namespace go into the given one.
func (c *Cluster) Apply(t T, namespace, yaml string) {
	t.Helper()
	require.NoError(t, c.TryApply(t, namespace, yaml))
}

// TryApply is Apply, but returns the API server's refusal.
func (c *Cluster) TryApply(t T, namespace, yaml string) error {
	t.Helper()
	documents, err := manifest.Read("manifest", strings.NewReader(yaml))
	require.NoError(t, err)
	for _, document := range documents {
		object := &unstructured.Unstructured{}
		require.NoError(t, object.UnmarshalJSON(document.JSON))
		if object.GetNamespace() == "" {
			object.SetNamespace(namespace)
		}
		err := c.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("harness"), client.ForceOwnership)
		if err != nil {
			return fmt.Errorf("%s: %w", document.Source, err)
		}
	}
	return nil
}

// Namespace creates a namespace whose name begins with prefix.
func (c *Cluster) Namespace(t T, prefix string) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: prefix + "-"}}
	c.Create(t, namespace)
	return namespace.Name
}

// Create creates objects.
func (c *Cluster) Create(t T, objects ...client.Object) {
	t.Helper()
	for _, object := range objects {
		require.NoError(t, c.Client.Create(t.Context(), object))
	}
}

// Ensure creates an object unless it exists.
func (c *Cluster) Ensure(t T, object client.Object) {
	t.Helper()
	require.NoError(t, client.IgnoreAlreadyExists(c.Client.Create(t.Context(), object)))
}

// Delete asks for the deletion of objects, without waiting for their finalizers.
func (c *Cluster) Delete(t T, objects ...client.Object) {
	t.Helper()
	for _, object := range objects {
		require.NoError(t, c.Client.Delete(t.Context(), object))
	}
}

// Refresh reads an object again.
func (c *Cluster) Refresh(t T, object client.Object) {
	t.Helper()
	require.NoError(t, c.refresh(t, object))
}

func (c *Cluster) refresh(t T, object client.Object) error {
	return c.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object)
}

// Edit applies change to the latest version of an object.
func (c *Cluster) Edit(t T, object client.Object, change func()) {
	t.Helper()
	require.NoError(t, c.TryEdit(t, object, change))
}

// TryEdit is Edit, but returns the API server's refusal.
func (c *Cluster) TryEdit(t T, object client.Object, change func()) error {
	t.Helper()
	return c.edit(t, object, change, func() error { return c.Client.Update(t.Context(), object) })
}

// EditStatus is Edit for the status, for tests that play another controller's part.
func (c *Cluster) EditStatus(t T, object client.Object, change func()) {
	t.Helper()
	require.NoError(t, c.edit(t, object, change, func() error { return c.Client.Status().Update(t.Context(), object) }))
}

func (c *Cluster) edit(t T, object client.Object, change func(), write func() error) error {
	backoff := retry.DefaultRetry
	backoff.Steps = 50
	return retry.RetryOnConflict(backoff, func() error {
		c.Refresh(t, object)
		change()
		return write()
	})
}

// WaitFor reads object again until it exists and the assertions of check hold.
func (c *Cluster) WaitFor(t T, object client.Object, check func(c require.TestingT)) {
	t.Helper()
	Eventually(t, func(attempt require.TestingT) {
		require.NoError(attempt, c.refresh(t, object))
		check(attempt)
	})
}

// WaitReady waits until the objects are Ready for their current specs.
func (c *Cluster) WaitReady(t T, objects ...Object) {
	t.Helper()
	for _, object := range objects {
		c.WaitFor(t, object, func(c require.TestingT) {
			require.True(c, conditions.IsTrue(object, conditions.Ready), "%s: %+v", object.GetName(), conditions.Get(object, conditions.Ready))
		})
	}
}

// RequireCorrected overwrites the status of Ready objects, as a write that reaches
// a cache after the last reconcile would, and waits until they are Ready again.
func (c *Cluster) RequireCorrected(t T, objects ...Object) {
	t.Helper()
	for _, object := range objects {
		c.WaitReady(t, object)
		time.Sleep(2 * time.Second) // Reconciles that were still due would correct it by chance.
		c.EditStatus(t, object, func() { status.Unknown("Late", "Long mended").Apply(object) })
		c.WaitReady(t, object)
	}
}

// WaitReason waits until a condition of the current spec has a reason, and returns it.
func (c *Cluster) WaitReason(t T, object Object, conditionType, reason string) metav1.Condition {
	t.Helper()
	var condition metav1.Condition
	c.WaitFor(t, object, func(c require.TestingT) {
		condition = conditions.Get(object, conditionType)
		require.Equal(c, reason, condition.Reason, "%s: %+v", object.GetName(), condition)
		require.Equal(c, object.GetGeneration(), condition.ObservedGeneration)
	})
	return condition
}

// WaitLabel waits until an object has a label or, for the empty value, lacks it.
func (c *Cluster) WaitLabel(t T, object client.Object, key, value string) {
	t.Helper()
	Eventually(t, func(attempt require.TestingT) {
		object.SetLabels(nil) // Decoding adds to a map that is there.
		require.NoError(attempt, c.refresh(t, object))
		require.Equal(attempt, value, object.GetLabels()[key], "label %s of %s", key, object.GetName())
	})
}

// WaitGone waits until the objects no longer exist.
func (c *Cluster) WaitGone(t T, objects ...client.Object) {
	t.Helper()
	for _, object := range objects {
		Eventually(t, func(attempt require.TestingT) {
			err := c.refresh(t, object)
			require.True(attempt, apierrors.IsNotFound(err), "%s still exists (finalizers %v, error %v)", object.GetName(), object.GetFinalizers(), err)
		})
	}
}

// WaitEvent waits for an Event about an object, and returns its message.
func (c *Cluster) WaitEvent(t T, object client.Object, reason string) string {
	t.Helper()
	var events corev1.EventList
	Eventually(t, func(attempt require.TestingT) {
		require.NoError(attempt, c.Client.List(t.Context(), &events,
			client.MatchingFields{"involvedObject.uid": string(object.GetUID()), "reason": reason}))
		require.NotEmpty(attempt, events.Items, "no %s event for %s", reason, object.GetName())
	})
	return events.Items[0].Message
}
