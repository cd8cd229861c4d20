package agent

import (
	"time"

	"golang.org/x/time/rate"
)

// share is how much of each second the agent may work during a flood of changes.
const share = 250 * time.Millisecond

// pacer spaces the passes out. Each costs time in proportion to all routes, so
// running them back to back would take a whole processor from HAProxy. A few
// passes in a row never wait, and none waits for more than a second.
type pacer struct {
	budget *rate.Limiter // in microseconds
	next   time.Time
}

func newPacer() pacer {
	perSecond := share.Microseconds()
	return pacer{budget: rate.NewLimiter(rate.Limit(perSecond), 2*int(perSecond))}
}

// spent records a pass.
func (p *pacer) spent(began, ended time.Time) {
	work := min(ended.Sub(began), share)
	p.next = ended.Add(p.budget.ReserveN(ended, int(work.Microseconds())).DelayFrom(ended))
}
