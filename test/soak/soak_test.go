package soak

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheSeedFixesTheFaultsAndEveryKindComes(t *testing.T) {
	kinds := []Fault{{Name: "often", Weight: 9}, {Name: "seldom", Weight: 1}, {Name: "once"}}
	hand := func(seed uint64) []Fault { return deal(rand.New(rand.NewPCG(seed, 0)), kinds, 200) }
	first := hand(1)
	require.Equal(t, first, hand(1))
	require.NotEqual(t, first, hand(2))
	counts := map[string]int{}
	for _, fault := range first {
		counts[fault.Name]++
	}
	require.Equal(t, 1, counts["once"])
	require.InDelta(t, 179, counts["often"], 15)
}

// brittle breaks its promise at the third fault.
type brittle struct{ begun, ended int }

func (*brittle) Change()        {}
func (*brittle) Clear()         {}
func (*brittle) Settled() error { return nil }

func (b *brittle) Check() error {
	if b.begun == 3 {
		return errors.New("it snapped")
	}
	return nil
}

func TestABrokenPromiseEndsTheRunAndNamesTheSeed(t *testing.T) {
	subject := &brittle{}
	report := Run(t.Context(), Scenario{Operator: "brittle", Start: func(r *Rig) Subject {
		r.Add(Fault{Name: "bent", Weight: 1, Target: "twig", Inject: func() func() {
			subject.begun++
			return func() { subject.ended++ }
		}})
		return subject
	}}, Options{Faults: 10, Seed: 7})
	require.False(t, report.Passed)
	require.Equal(t, "brittle BROKE ITS PROMISE after fault 3 (bent): it snapped. Repeat with: make soak ONLY=brittle FAULTS=10 SEED=7", report.Verdict())
	require.Regexp(t, `bent +3 +0\nall +3 +0`, report.String())
	require.Equal(t, 3, subject.ended)
}
