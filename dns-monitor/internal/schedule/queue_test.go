package schedule

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTasksKeepToTheRateAndWaitWithoutGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, before := NewQueue(t.Context(), 100, 1), runtime.NumGoroutine()
		var ran atomic.Int32
		for range 5000 {
			q.After(t.Context(), time.Second, 2, func() { ran.Add(1) })
		}
		time.Sleep(time.Second)
		require.Zero(t, ran.Load())
		time.Sleep(10 * time.Second)
		require.InDelta(t, 500, ran.Load(), 1)
		require.Less(t, runtime.NumGoroutine(), before+100)
	})
}

func TestNeitherEndedNorHangingTasksDelayOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewQueue(t.Context(), 1, 2)
		ended, end := context.WithCancel(t.Context())
		var ran atomic.Int32
		for range 100 {
			q.After(ended, time.Second, 1, func() { ran.Add(10) })
		}
		end()
		q.After(t.Context(), 2*time.Second, 1, func() { <-t.Context().Done() })
		q.After(t.Context(), 2*time.Second+time.Millisecond, 1, func() { ran.Add(1) })
		time.Sleep(2*time.Second + 2*time.Millisecond)
		require.EqualValues(t, 1, ran.Load())
	})
}
