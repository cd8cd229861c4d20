package status_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/status"
)

type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            conditions.Summary `json:"status"`
}

func (w *Widget) StatusSummary() *conditions.Summary { return &w.Status }
func (w *Widget) DeepCopyObject() runtime.Object {
	return &Widget{TypeMeta: w.TypeMeta, ObjectMeta: *w.DeepCopy(), Status: *w.Status.DeepCopy()}
}

// fixture reconciles one Widget with step. Its cache shows stale, if that is set.
type fixture struct {
	client.Client
	frame  reconcile.Reconciler
	events *events.FakeRecorder
	step   func(*Widget, *status.Patcher) status.Outcome
	stale  *Widget
}

var request = reconcile.Request{NamespacedName: client.ObjectKey{Name: "w"}}

func newFixture() *fixture {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: "test", Version: "v1"}, &Widget{})
	widget := &Widget{ObjectMeta: metav1.ObjectMeta{Name: "w", Generation: 3}}
	server := fake.NewClientBuilder().WithScheme(scheme).WithObjects(widget).WithStatusSubresource(widget).Build()
	f := &fixture{Client: server, events: events.NewFakeRecorder(10)}
	f.frame = status.AsReconciler(interceptor.NewClient(server, interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
			if f.stale != nil {
				*object.(*Widget) = *f.stale
				return nil
			}
			return c.Get(ctx, key, object)
		},
	}), f.events, f)
	return f
}

func (f *fixture) Reconcile(_ context.Context, w *Widget, patcher *status.Patcher) status.Outcome {
	return f.step(w, patcher)
}

func (f *fixture) endWith(t *testing.T, outcome status.Outcome) (reconcile.Result, error) {
	f.step = func(*Widget, *status.Patcher) status.Outcome { return outcome }
	return f.frame.Reconcile(t.Context(), request)
}

func (f *fixture) stored(t *testing.T) *Widget {
	var widget Widget
	require.NoError(t, f.Get(t.Context(), request.NamespacedName, &widget))
	return &widget
}

func TestOutcomesSetConditionsEventsAndRetries(t *testing.T) {
	f, failure := newFixture(), errors.New("100% broken")
	for _, c := range []struct {
		outcome    status.Outcome
		conditions []string
		event      string
		after      time.Duration
		err        error
	}{
		{status.Waiting("Slow", "wait").RetryAfter(time.Minute), []string{"Ready=False", "Reconciling=True"}, "Normal Slow wait", time.Minute, nil},
		{status.Stalled("Wrong", "edit"), []string{"Ready=False", "Stalled=True"}, "Warning Wrong edit", 0, nil},
		{status.Failed("Broken", failure), []string{"Ready=False", "Reconciling=True"}, "Warning Broken 100% broken", 0, failure},
		{status.Unknown("Silent", "hm"), []string{"Ready=Unknown", "Reconciling=True"}, "Warning Silent hm", 0, nil},
		{status.Ready("Done", "ok").Also("Other"), []string{"Ready=True", "Other=True"}, "Normal Done ok", 0, nil},
	} {
		result, err := f.endWith(t, c.outcome)
		require.ErrorIs(t, err, c.err)
		require.Equal(t, c.after, result.RequeueAfter)
		require.Equal(t, c.event, <-f.events.Events)
		stored := f.stored(t)
		var found []string
		for _, condition := range stored.Status.Conditions {
			found = append(found, condition.Type+"="+string(condition.Status))
			require.EqualValues(t, 3, condition.ObservedGeneration)
		}
		require.Equal(t, c.conditions, found)

		// Neither a repeat nor an unrelated error writes or says anything.
		for _, outcome := range []status.Outcome{c.outcome, status.Retry(failure)} {
			_, _ = f.endWith(t, outcome)
			require.Equal(t, stored, f.stored(t))
			require.Empty(t, f.events.Events)
		}
	}
}

func TestSavingAnIntentKeepsOtherEdits(t *testing.T) {
	f := newFixture()
	f.step = func(w *Widget, patcher *status.Patcher) status.Outcome {
		conditions.Set(w, "Early", metav1.ConditionTrue, "Set", "")
		w.Finalizers = []string{"test/first"}
		require.NoError(t, patcher.SaveObject(t.Context()))
		require.Equal(t, w.Finalizers, f.stored(t).Finalizers)
		require.Empty(t, f.stored(t).Status.Conditions)
		w.Finalizers = nil
		return status.Outcome{}
	}
	_, err := f.frame.Reconcile(t.Context(), request)
	require.NoError(t, err)
	require.Empty(t, f.stored(t).Finalizers)
	require.True(t, conditions.IsTrue(f.stored(t), "Early"))
}

func TestStaleReadsNeverOverwrite(t *testing.T) {
	f := newFixture()
	original := f.stored(t)
	_, err := f.endWith(t, status.Ready("Done", ""))
	require.NoError(t, err)
	current := f.stored(t)

	// Behind the reconciler's own write, the step does not even run.
	f.stale, f.step = original, nil
	result, err := f.frame.Reconcile(t.Context(), request)
	require.NoError(t, err)
	require.Positive(t, result.RequeueAfter)

	// Behind somebody else's, the write conflicts.
	f.stale = f.stored(t)
	current.Labels = map[string]string{"edited": "true"}
	require.NoError(t, f.Update(t.Context(), current))
	result, err = f.endWith(t, status.Stalled("Old", ""))
	require.NoError(t, err)
	require.Positive(t, result.RequeueAfter)
	require.True(t, conditions.IsTrue(f.stored(t), conditions.Ready))
}

func TestADeferredOutcomeSavesTheObjectButNoStatus(t *testing.T) {
	f := newFixture()
	f.step = func(w *Widget, _ *status.Patcher) status.Outcome {
		conditions.Set(w, "Early", metav1.ConditionTrue, "Set", "")
		w.Finalizers = []string{"test/first"}
		return status.Deferred(time.Second)
	}
	result, err := f.frame.Reconcile(t.Context(), request)
	require.NoError(t, err)
	require.Equal(t, time.Second, result.RequeueAfter)
	require.Equal(t, []string{"test/first"}, f.stored(t).Finalizers)
	require.Empty(t, f.stored(t).Status.Conditions)
	require.Empty(t, f.events.Events)
}
