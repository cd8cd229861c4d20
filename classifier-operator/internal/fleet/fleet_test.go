package fleet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

func TestReportNames(t *testing.T) {
	name := func(text string) string {
		ref, err := ParseRef(text)
		require.NoError(t, err)
		return ref.Report().Name
	}
	require.Equal(t, "secret-demo.fleet-161bb17314", name("secret/fleet/demo"), "stored reports would be orphaned")

	long, seen := strings.Repeat("a.", 126), map[string]bool{}
	for _, text := range []string{"Capi/a/b-c", "Capi/c-a/b", "Capi/b/b-c", "Sveltos/a/b-c", "Capi/a/" + long + "1", "Capi/a/" + long + "2", "Capi/b/" + long + "1"} {
		require.False(t, seen[name(text)], text)
		seen[name(text)] = true
		require.Empty(t, append(validation.IsDNS1123Subdomain(name(text)), validation.IsValidLabelValue(name(text))...))
	}
}

func TestWhatAnObjectSaysOfItsCluster(t *testing.T) {
	for _, c := range []struct {
		kind   Kind
		fields string
		reason v1alpha1.Reason
		secret string
	}{
		{Capi, `"status": {"initialization": {"controlPlaneInitialized": true}}`, "", "c-kubeconfig"},
		{Capi, `"status": {"conditions": [{"type": "ControlPlaneInitialized", "status": "True"}]}`, "", "c-kubeconfig"},
		{Capi, `"status": {}`, v1alpha1.ReasonNotReady, "c-kubeconfig"},
		{Capi, `"spec": {"paused": true}`, v1alpha1.ReasonPaused, "c-kubeconfig"},
		{Sveltos, `"status": {"ready": true}`, "", "c-sveltos-kubeconfig"},
		{Sveltos, `"spec": {"kubeconfigName": "other"}`, v1alpha1.ReasonNotReady, "other"},
		{Sveltos, `"spec": {"paused": true}, "status": {"ready": true}`, v1alpha1.ReasonPaused, "c-sveltos-kubeconfig"},
		{Sveltos, `"spec": {"pullMode": true}, "status": {"ready": true}`, v1alpha1.ReasonUnsupported, "c-sveltos-kubeconfig"},
		{Sveltos, `"spec": {"workloadIdentity": {}}, "status": {"ready": true}`, v1alpha1.ReasonUnsupported, "c-sveltos-kubeconfig"},
	} {
		member, err := c.kind.fromJSON([]byte(`{"metadata": {"namespace": "ns", "name": "c"}, ` + c.fields + `}`))
		require.NoError(t, err)
		require.Equal(t, "ns/"+c.secret, member.Secret.String())
		if c.reason == "" {
			require.Nil(t, member.Problem, c.fields)
		} else {
			require.Equal(t, c.reason, member.Problem.Reason, c.fields)
		}
	}
}
