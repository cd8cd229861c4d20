package harness

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"sync"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DeletePastFinalizer makes a deletion overtake a manager's finalizer. It begins
// to delete the object that create returns before the manager has seen it, and
// holds that request in a webhook until the assertions of acted hold.
func (c *Cluster) DeletePastFinalizer(t T, manager *Operator, create func() client.Object, acted func(require.TestingT)) {
	t.Helper()
	manager.Signal(syscall.SIGSTOP)
	defer manager.Signal(syscall.SIGCONT)
	object := create()

	held, release := context.WithCancel(t.Context())
	defer release()
	arrived, arrive := context.WithCancel(t.Context())
	defer arrive()
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if !assert.NoError(t, json.NewDecoder(r.Body).Decode(&review)) {
			return
		}
		// A dry run is refused, which shows that the webhook is in force.
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: !*review.Request.DryRun}
		if review.Response.Allowed {
			arrive()
			<-held.Done()
		}
		assert.NoError(t, json.NewEncoder(w).Encode(review))
	}))
	t.Cleanup(webhook.Close)
	configuration := deletionWebhook(object.GetNamespace(), webhook)
	c.Create(t, configuration)
	defer c.Delete(t, configuration)
	Eventually(t, func(attempt require.TestingT) {
		require.ErrorContains(attempt, c.Client.Delete(t.Context(), object, client.DryRunAll), "denied")
	})

	var deletion sync.WaitGroup
	deletion.Go(func() {
		defer arrive()
		assert.NoError(t, c.Client.Delete(t.Context(), object))
	})
	<-arrived.Done()
	manager.Signal(syscall.SIGCONT)
	Eventually(t, acted)
	release()
	deletion.Wait()
	require.ErrorContains(t, c.refresh(t, object), "not found", "the finalizer held")
}

func deletionWebhook(namespace string, server *httptest.Server) *registrationv1.ValidatingWebhookConfiguration {
	all := []string{"*"}
	return &registrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: namespace}, Webhooks: []registrationv1.ValidatingWebhook{{
		Name:                    "slow.example.com",
		ClientConfig:            registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: ServerCA(server)},
		Rules:                   []registrationv1.RuleWithOperations{{Operations: []registrationv1.OperationType{registrationv1.Delete}, Rule: registrationv1.Rule{APIGroups: all, APIVersions: all, Resources: all, Scope: new(registrationv1.NamespacedScope)}}},
		NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
		SideEffects:             new(registrationv1.SideEffectClassNone),
		TimeoutSeconds:          new(int32(30)),
		AdmissionReviewVersions: []string{"v1"},
	}}}
}

// ServerCA returns the certificate to trust at a test server, as PEM.
func ServerCA(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}
