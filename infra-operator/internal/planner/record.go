package planner

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/pkg/names"
)

const (
	firstRefusalDelay = 10 * time.Second
	maxRefusalDelay   = 15 * time.Minute
	// A call that needs repeating for any other reason, such as a listing that
	// does not show its effect yet, waits less.
	firstRepeatDelay = 2 * time.Second
	maxRepeatDelay   = time.Minute

	maxMessageBytes = 200
)

// Result is how an action ended.
type Result struct {
	cloud.Action
	// Created is the ID of what the action made.
	Created string
	Err     error
	At      time.Time
}

// Record enters the result of an action in the journal.
func Record(journal *infrav1.Journal, result Result) {
	answer := cloud.AnswerOf(result.Err)
	if result.Verb.Creates() && (answer == cloud.Absent || answer == cloud.NotYet) {
		answer = cloud.Refused
	}
	succeeded := answer == cloud.Done || answer == cloud.Exists

	i := slices.IndexFunc(journal.Resources, func(r infrav1.Resource) bool { return r.Place == result.Place() })
	switch {
	case result.Verb == cloud.ImportKey && succeeded:
		journal.KeyPair = infrav1.KeyPairImported
	case result.Verb == cloud.DeleteKey && succeeded:
		journal.KeyPair = infrav1.KeyPairDeleted
	case i < 0:
	case result.Verb == cloud.Check && answer == cloud.Absent:
		journal.Resources[i].State = infrav1.Gone
	case (result.Verb == cloud.Terminate || result.Verb == cloud.DeleteVolume) && succeeded && journal.Resources[i].ID == result.ID:
		journal.Resources[i].Ending = true
	case !result.Verb.Creates():
	case succeeded:
		journal.Resources[i].State, journal.Resources[i].ID, journal.Resources[i].At = infrav1.Accepted, result.Created, metav1.NewTime(result.At)
	case answer == cloud.Unknown:
		journal.Resources[i].At = metav1.NewTime(result.At)
	case !result.Repeat:
		// Nothing was made with this token. After a repeat that is not certain.
		journal.Resources = slices.Delete(journal.Resources, i, i+1)
	}
	if result.Verb == cloud.Launch && answer == cloud.Refused {
		journal.KeyPair = "" // Somebody may have deleted it, and importing twice does no harm.
	}
	if !succeeded || !result.Verb.Creates() {
		holdBack(journal, result, answer)
	}
}

func holdBack(journal *infrav1.Journal, result Result, answer cloud.Answer) {
	call := result.Call()
	i := slices.IndexFunc(journal.Retries, func(r infrav1.Retry) bool { return r.Call == call })
	if i < 0 {
		i, journal.Retries = len(journal.Retries), append(journal.Retries, infrav1.Retry{Call: call})
	}
	retry := &journal.Retries[i]
	if answer == cloud.Refused {
		*retry = refused(*retry, call, result.At, result.Err.Error())
		return
	}
	retry.Attempts++
	retry.NotBefore, retry.Refused, retry.Message = after(result.At, retry.Attempts, firstRepeatDelay, maxRepeatDelay), false, ""
	if result.Err != nil {
		retry.Message = names.Clip(result.Err.Error(), maxMessageBytes)
	}
}

func refused(previous infrav1.Retry, call string, at time.Time, message string) infrav1.Retry {
	attempts := previous.Attempts + 1
	return infrav1.Retry{
		Call: call, Attempts: attempts, NotBefore: after(at, attempts, firstRefusalDelay, maxRefusalDelay),
		Refused: true, Message: names.Clip(message, maxMessageBytes),
	}
}

// after doubles the delay with each attempt, and rounds up to the second that status stores.
func after(at time.Time, attempts int32, first, limit time.Duration) metav1.Time {
	return metav1.NewTime(at.Add(min(first<<min(attempts-1, 10), limit) + time.Second - 1).Truncate(time.Second))
}
