package operator_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/wake"
)

func TestAnObjectThatWasWokenThroughAnOutageIsRetriedSoonAfterIt(t *testing.T) {
	// The manager is never started, and calls nobody.
	mgr, err := ctrl.NewManager(&rest.Config{Host: "127.0.0.1:1"}, ctrl.Options{Controller: config.Controller{SkipNameValidation: new(true)}})
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		var poller wake.Source
		var mended, reconciled atomic.Bool
		controller, err := operator.NewController(mgr).Named("test").WatchesRawSource(&poller).
			Build(reconcile.Func(func(context.Context, ctrl.Request) (ctrl.Result, error) {
				if !mended.Load() {
					return ctrl.Result{}, errors.New("the API server is down")
				}
				reconciled.Store(true)
				return ctrl.Result{}, nil
			}))
		require.NoError(t, err)
		go func() { _ = controller.Start(t.Context()) }() // It ends with the test.

		for range 20 {
			poller.Wake(types.NamespacedName{Name: "worker"})
			time.Sleep(500 * time.Millisecond)
		}
		mended.Store(true)
		time.Sleep(30 * time.Second)
		require.True(t, reconciled.Load())
	})
}
