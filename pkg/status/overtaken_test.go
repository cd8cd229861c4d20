package status_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"flotilla.dev/pkg/status"
)

const finalizer = "test/finalizer"

// afterDeletion returns a fixture whose Widget has a predecessor that ended with an event.
func afterDeletion(t *testing.T, deletion event.DeleteEvent) *fixture {
	f := newFixture()
	frame, watch := status.Finalizing(f.Client, f.events, f, finalizer)
	f.frame = frame
	require.True(t, watch.Delete(deletion))
	return f
}

func predecessor(deleted *metav1.Time, finalizers ...string) *Widget {
	return &Widget{ObjectMeta: metav1.ObjectMeta{Name: "w", UID: "old", DeletionTimestamp: deleted, Finalizers: finalizers}}
}

// reconciled reconciles once, and says of each Widget that came whether it was being deleted.
func (f *fixture) reconciled(t *testing.T, release bool) (deleting []bool) {
	f.step = func(w *Widget, patcher *status.Patcher) status.Outcome {
		if deleting = append(deleting, w.DeletionTimestamp != nil); w.DeletionTimestamp != nil {
			if release {
				w.Finalizers = nil
			}
			w.Labels = map[string]string{"of": "the predecessor"}
			status.Waiting("Deleting", "Still there").Apply(w)
			require.NoError(t, patcher.SaveObject(t.Context()))
			require.NoError(t, patcher.SaveStatus(t.Context()))
		}
		return status.Outcome{}
	}
	_, err := f.frame.Reconcile(t.Context(), request)
	require.NoError(t, err)
	return deleting
}

func TestAnOvertakenObjectIsFinalizedBeforeItsSuccessorAndWritesNothing(t *testing.T) {
	f := afterDeletion(t, event.DeleteEvent{Object: predecessor(nil, finalizer)})
	before := f.stored(t)
	require.Equal(t, []bool{true}, f.reconciled(t, false))
	require.Equal(t, []bool{true, false}, f.reconciled(t, true))
	require.Equal(t, []bool{false}, f.reconciled(t, true))
	require.Equal(t, before, f.stored(t))
}

func TestAnOvertakenObjectIsGivenUpInTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := afterDeletion(t, event.DeleteEvent{Object: predecessor(nil, finalizer)})
		time.Sleep(15 * time.Minute)
		require.Equal(t, []bool{true, false}, f.reconciled(t, false))
	})
}

func TestOtherDeletionsAreFinal(t *testing.T) {
	for name, deletion := range map[string]event.DeleteEvent{
		"finalized":           {Object: predecessor(new(metav1.Now()), finalizer)},
		"released, then gone": {Object: predecessor(nil, "another/finalizer")},
		"missed":              {Object: predecessor(nil, finalizer), DeleteStateUnknown: true},
	} {
		require.Equal(t, []bool{false}, afterDeletion(t, deletion).reconciled(t, false), name)
	}
}
