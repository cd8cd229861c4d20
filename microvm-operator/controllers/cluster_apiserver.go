package controllers

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/remote"
)

// reportAPIServer sets LoadBalancerAvailable, on which nothing depends.
func (r *MicrovmClusterReconciler) reportAPIServer(ctx context.Context, infra *infrav1.MicrovmCluster) error {
	name, secret := client.ObjectKeyFromObject(infra), kubeconfigSecret(infra)
	set := func(value metav1.ConditionStatus, reason, message string) {
		conditions.Set(infra, infrav1.LoadBalancerAvailable, value, reason, message)
	}
	version, err := r.credentials.Version(ctx, secret)
	if err != nil {
		return err
	}
	if version == "" {
		r.prober.Forget(name)
		set(metav1.ConditionFalse, infrav1.ReasonWaitingForKubeconfig, "Secret "+secret.Name+" does not exist yet")
		return nil
	}

	previous := conditions.Get(infra, infrav1.LoadBalancerAvailable)
	switch result := r.prober.Latest(name, secret, version); {
	case !result.Done:
	case result.Err == nil:
		set(metav1.ConditionTrue, infrav1.ReasonAnswering, "The cluster's API server answers")
	case errors.Is(result.Err, remote.ErrUnsafeKubeconfig), errors.Is(result.Err, remote.ErrInvalidKubeconfig):
		set(metav1.ConditionFalse, infrav1.ReasonKubeconfigInvalid, result.Err.Error())
	case previous.Reason == infrav1.ReasonNotAnswering:
		// The error's text varies from probe to probe; the first one stays.
		set(previous.Status, previous.Reason, previous.Message)
	default:
		set(metav1.ConditionFalse, infrav1.ReasonNotAnswering, "The cluster's API server does not answer: "+result.Err.Error())
	}
	return nil
}
