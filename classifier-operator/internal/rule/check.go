package rule

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"flotilla.dev/classifier-operator/internal/script"
)

// recheckInterval is how long a compilation that was stopped counts as a mistake.
// A busy machine can stop a good script, so it is tried again.
const recheckInterval = 5 * time.Second

// Validity is what is wrong with a Classifier, if anything.
type Validity struct {
	Err error
	// Tentative says that a later Check may find otherwise.
	Tentative bool
}

// source is one script and its place in the Classifier.
type source struct {
	path    *field.Path
	program script.Program
}

// checker compiles a rule's scripts once. That happens in a worker and on first
// use, because a few lines can keep either language's compiler busy for hours.
type checker struct {
	sources []source

	mu        sync.Mutex
	validity  Validity
	checkedAt time.Time
}

// Check returns the rule's mistakes. The first call may wait for scripts.
func (r *Rule) Check(scripts Scripts) Validity {
	c := &r.checker
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.checkedAt.IsZero() || c.validity.Tentative && time.Since(c.checkedAt) >= recheckInterval {
		c.validity, c.checkedAt = r.check(scripts), time.Now()
	}
	return c.validity
}

func (r *Rule) check(scripts Scripts) Validity {
	if r.malformed != nil {
		return Validity{Err: r.malformed}
	}
	for _, s := range r.checker.sources {
		// Every cluster shares the outcome, so no caller's context may cut it short.
		answers, err := scripts.Run(context.Background(), r.lane, s.program, [][]byte{script.CompileOnly})
		if err != nil {
			return Validity{Err: err, Tentative: true}
		}
		if answer := answers[0]; answer.Failed {
			return Validity{Err: field.Invalid(s.path, field.OmitValueType{}, answer.Message), Tentative: answer.OverLimit}
		}
	}
	return Validity{}
}
