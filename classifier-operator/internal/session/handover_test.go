package session

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
)

func TestOwnerKeepsAKeyUntilASlowerHeirHasJudgedTheSameChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := simulate(t, onVersion("1.30"), onVersion("1.31")+", deployedResourceConstraint: {aggregatedClassification: matching}")
		require.Equal(t, v1alpha1.NoMatch, s.after(observe.PollInterval - time.Second)[1].Result)

		s.minor.Store(31)
		results := s.after(time.Second + scriptTime/2)
		require.Equal(t, v1alpha1.NoMatch, results[0].Result)
		require.Equal(t, v1alpha1.NoMatch, results[1].Result, "its script is still running")
		require.False(t, results[0].RemovalDue, "the label would be removed, and then added again")

		results = s.after(scriptTime)
		require.Equal(t, v1alpha1.Match, results[1].Result)
		require.True(t, results[0].RemovalDue)
	})
}

func TestOwnerIsWokenWhenItsRivalStillDoesNotMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The rival's verdict stays the same, so it has no news of its own.
		s := simulate(t, onVersion("1.30"), "deployedResourceConstraint: {aggregatedClassification: other}")
		s.minor.Store(31)
		require.False(t, s.after(observe.PollInterval + scriptTime/2)[0].RemovalDue)
		s.notices.Store(0)
		require.True(t, s.after(scriptTime)[0].RemovalDue)
		require.Positive(t, s.notices.Load())
	})
}
