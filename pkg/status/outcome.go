package status

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

// Outcome is how a reconcile ended. It decides the Ready, Reconciling and
// Stalled conditions, the Event and the retry. The zero value leaves the three
// conditions as they are and asks for no retry.
type Outcome struct {
	ready      metav1.ConditionStatus
	stalled    bool
	warning    bool
	deferred   bool
	reason     string
	message    string
	err        error
	retryAfter time.Duration
	also       string
}

// Ready says that the object is what its spec asks for.
func Ready(reason, format string, args ...any) Outcome {
	return Outcome{ready: metav1.ConditionTrue, reason: reason, message: fmt.Sprintf(format, args...)}
}

// Waiting says that work goes on. A watch, a poller or RetryAfter must wake the object.
func Waiting(reason, format string, args ...any) Outcome {
	return Outcome{ready: metav1.ConditionFalse, reason: reason, message: fmt.Sprintf(format, args...)}
}

// Unknown says that the operator could not find out. It is woken like Waiting.
func Unknown(reason, format string, args ...any) Outcome {
	return Outcome{ready: metav1.ConditionUnknown, warning: true, reason: reason, message: fmt.Sprintf(format, args...)}
}

// Stalled says that retrying cannot help. The message tells the user what to change.
func Stalled(reason, format string, args ...any) Outcome {
	return Outcome{ready: metav1.ConditionFalse, stalled: true, warning: true, reason: reason, message: fmt.Sprintf(format, args...)}
}

// Failed shows an error to the user and retries with back-off.
func Failed(reason string, err error) Outcome {
	return Outcome{ready: metav1.ConditionFalse, warning: true, reason: reason, message: err.Error(), err: err}
}

// Retry backs off after an error that says nothing about the object, such as a
// failed call to the API server. It leaves the conditions alone.
func Retry(err error) Outcome {
	return Outcome{err: err}
}

// Deferred stores no status, because news that would outdate it is imminent.
// The object is reconciled again after delay, in case none comes.
func Deferred(delay time.Duration) Outcome {
	return Outcome{deferred: true, retryAfter: delay}
}

// RetryAfter reconciles the object again after delay, in place of any back-off.
func (o Outcome) RetryAfter(delay time.Duration) Outcome {
	o.retryAfter = delay
	return o
}

// RetryWithin brings the next reconcile forward to a delay, unless that is zero
// or the outcome backs off after an error.
func (o Outcome) RetryWithin(delay time.Duration) Outcome {
	if delay > 0 && o.err == nil && (o.retryAfter == 0 || delay < o.retryAfter) {
		o.retryAfter = delay
	}
	return o
}

// Warning makes the outcome's Event a warning.
func (o Outcome) Warning() Outcome {
	o.warning = true
	return o
}

// Also repeats Ready in a second condition.
func (o Outcome) Also(conditionType string) Outcome {
	o.also = conditionType
	return o
}

// Mirror copies the outcome to another condition, if it says anything.
func (o Outcome) Mirror(object conditions.Holder, conditionType string) {
	if o.ready != "" {
		conditions.Set(object, conditionType, o.ready, o.reason, o.message)
	}
}

// Apply sets the object's conditions and observed generation.
func (o Outcome) Apply(object conditions.Holder) {
	if o.ready == "" {
		return
	}
	object.StatusSummary().ObservedGeneration = object.GetGeneration()
	o.Mirror(object, conditions.Ready)
	if o.also != "" {
		o.Mirror(object, o.also)
	}
	switch {
	case o.ready == metav1.ConditionTrue:
		conditions.Remove(object, conditions.Reconciling, conditions.Stalled)
	case o.stalled:
		conditions.Remove(object, conditions.Reconciling)
		conditions.Set(object, conditions.Stalled, metav1.ConditionTrue, o.reason, o.message)
	default:
		conditions.Remove(object, conditions.Stalled)
		conditions.Set(object, conditions.Reconciling, metav1.ConditionTrue, o.reason, o.message)
	}
}
