package background

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
)

var key = types.NamespacedName{Name: "object"}

func TestSlowWorkRunsOnceAndOutlivesItsReconcile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var jobs Jobs[error]
		runs := 0
		work := func(ctx context.Context) error {
			runs++
			time.Sleep(time.Minute)
			return ctx.Err()
		}
		reconcile, cancel := context.WithCancel(t.Context())
		_, done := jobs.Run(reconcile, key, "a", work)
		assert.False(t, done)
		cancel()
		time.Sleep(time.Minute)
		err, done := jobs.Run(t.Context(), key, "a", work)
		assert.True(t, done)
		require.NoError(t, err)
		assert.Equal(t, 1, runs)
	})
}

func TestANewIntentWaitsForTheOldJobToEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var jobs Jobs[string]
		jobs.Run(t.Context(), key, "provide", func(ctx context.Context) string {
			<-ctx.Done()
			time.Sleep(time.Second)
			return "cancelled"
		})
		discard := func(context.Context) string { return "discarded" }
		_, done := jobs.Run(t.Context(), key, "discard", discard)
		assert.False(t, done)
		time.Sleep(time.Second)
		result, _ := jobs.Run(t.Context(), key, "discard", discard)
		assert.Equal(t, "discarded", result)
		assert.Empty(t, jobs.jobs)
	})
}
