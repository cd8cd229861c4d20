package agent

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAFloodTakesAQuarterOfTheTime(t *testing.T) {
	const pass = 50 * time.Millisecond
	p, start := newPacer(), time.Now()
	p.next = start
	for i := range 1000 {
		began := p.next
		p.spent(began, began.Add(pass))
		if i < 10 {
			require.Equal(t, began.Add(pass), p.next, "pass %d waits", i)
		}
	}
	require.InEpsilon(t, 4*1000*pass, p.next.Sub(start), 0.02)
}

func TestNoPassWaitsForMoreThanASecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPacer()
		p.next = time.Now()
		for _, milliseconds := range rapid.SliceOf(rapid.IntRange(0, 10_000)).Draw(t, "passes") {
			ended := p.next.Add(time.Duration(milliseconds) * time.Millisecond)
			p.spent(p.next, ended)
			require.LessOrEqual(t, p.next.Sub(ended), time.Second)
		}
	})
}
