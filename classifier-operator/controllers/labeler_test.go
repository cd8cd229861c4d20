package controllers

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/internal/fleet"
)

// listHook is a cache that runs a function in place of each list.
type listHook struct {
	client.Reader
	run func() error
}

func (h listHook) List(context.Context, client.ObjectList, ...client.ListOption) error {
	return h.run()
}

func TestClassifierThatChangesDuringTheFirstReconcileWakesTheCluster(t *testing.T) {
	var woken []types.NamespacedName
	l, cluster := &labeler{fleet: &Fleet{}}, types.NamespacedName{Namespace: "fleet", Name: "prod"}
	l.cache = listHook{run: func() error {
		woken = l.links.keys()
		return context.Canceled
	}}
	require.ErrorIs(t, l.reconcile(t.Context(), fleet.Ref{NamespacedName: cluster}, nil), context.Canceled)
	require.Equal(t, []types.NamespacedName{cluster}, woken)
}
