package harness

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Schemas under which a field takes anything, and any object.
const (
	AnyValue  = `{"x-kubernetes-preserve-unknown-fields": true}`
	AnyObject = `{"x-kubernetes-preserve-unknown-fields": true, "type": "object"}`
)

// ReplaceSchema changes fields of an installed CRD, such as "spec.hosts[].disks", or a
// keyword after a slash, until the next Install.
// The API server follows a moment later.
func (c *Cluster) ReplaceSchema(t T, crd, schema string, fields ...string) {
	t.Helper()
	pointer := strings.NewReplacer(".", "/properties/", "[]", "/items")
	for _, field := range fields {
		patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema%s", "value": %s}]`, pointer.Replace("."+field), schema)
		object := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: crd}}
		require.NoError(t, c.Client.Patch(t.Context(), object, client.RawPatch(types.JSONPatchType, patch)))
	}
}

// WaitAccepted applies YAML as soon as the API server takes it.
func (c *Cluster) WaitAccepted(t T, namespace, yaml string) {
	t.Helper()
	Eventually(t, func(attempt require.TestingT) { require.NoError(attempt, c.TryApply(t, namespace, yaml)) })
}

// WaitRefused waits until the API server refuses to create an object, with a message.
func (c *Cluster) WaitRefused(t T, namespace, yaml, message string) {
	t.Helper()
	command := c.KubectlCommand(t, "create", "--dry-run=server", "--namespace", namespace, "-f", "-")
	command.Stdin = yaml
	Eventually(t, func(attempt require.TestingT) { require.Contains(attempt, command.Run(t).Stderr, message) })
}
