package lifecycle_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/lifecycle"
)

func TestNoPlanDuplicatesLeaksOrTouchesAnothersVM(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkPlan(t)
		}
	})
}

func checkPlan(t *rapid.T) {
	uids := rapid.SampledFrom([]string{"", "0", "1", "gone"})
	machine := lifecycle.Machine{Claim: "mine", UID: uids.Draw(t, "uid"), Deleting: rapid.Bool().Draw(t, "deleting")}
	seen := hosts.Observation{
		Health: rapid.SampledFrom([]hosts.Health{hosts.Answering, hosts.Answering, hosts.Contacting, hosts.Faltering, hosts.Unreachable}).Draw(t, "health"),
		Quiet:  rapid.SampledFrom([]time.Duration{0, 14 * time.Second, 15 * time.Second, time.Hour}).Draw(t, "quiet"),
		Busy:   rapid.Bool().Draw(t, "busy"),
		Calls:  hosts.Calls{Absent: uids.Draw(t, "absent"), CreateErr: rapid.SampledFrom([]error{nil, errors.New("lost")}).Draw(t, "error")},
	}
	for i := range rapid.IntRange(0, 3).Draw(t, "vms") {
		seen.VMs = append(seen.VMs, flintlock.VM{
			UID:    fmt.Sprint(i),
			Origin: flintlock.Origin{Claim: rapid.SampledFrom([]string{"mine", "other", ""}).Draw(t, "claim")},
			State:  flintlock.State(rapid.IntRange(0, 4).Draw(t, "state")),
		})
	}
	isMine := func(vm flintlock.VM) bool { return vm.Claim == "mine" || vm.UID == machine.UID }
	hasVM := slices.ContainsFunc(seen.VMs, isMine)
	free := seen.Health == hosts.Answering && !seen.Busy
	quiet := seen.Quiet >= 15*time.Second

	plan := lifecycle.Decide(machine, seen)
	require.Equal(t, free && quiet && !hasVM && machine.UID == "" && !machine.Deleting, plan.Create)
	if machine.UID != "" {
		require.Equal(t, machine.UID, plan.UID)
	} else if require.Equal(t, hasVM, plan.UID != ""); hasVM {
		require.True(t, isMine(*plan.VM))
	}
	if plan.Delete != nil {
		require.True(t, free && isMine(*plan.Delete))
		require.True(t, machine.Deleting || plan.Delete.UID != plan.UID)
	}
	if plan.Phase == lifecycle.Deleted {
		require.True(t, machine.Deleting && free && !hasVM)
		require.True(t, machine.UID == "" && quiet || machine.UID != "" && seen.Absent == machine.UID)
	}
	if plan.Phase == lifecycle.Vanished {
		require.Equal(t, machine.UID, seen.Absent)
	}
}

func TestOnlyAnUnsentClaimSkipsTheQuietPeriod(t *testing.T) {
	seen := hosts.Observation{Health: hosts.Answering, Calls: hosts.Calls{Unsent: true}}
	require.True(t, lifecycle.Decide(lifecycle.Machine{Claim: "c"}, seen).Create)
	require.Equal(t, lifecycle.Deleted, lifecycle.Decide(lifecycle.Machine{Claim: "c", Deleting: true}, seen).Phase)
	seen.Busy = true
	require.False(t, lifecycle.Decide(lifecycle.Machine{Claim: "c"}, seen).Create)
	require.Equal(t, lifecycle.Deleting, lifecycle.Decide(lifecycle.Machine{Claim: "c", Deleting: true}, seen).Phase)
}

func TestRefusalsBackOffToFourMinutes(t *testing.T) {
	for refusals, wait := range map[int]time.Duration{1: 15 * time.Second, 2: 30 * time.Second, 5: 4 * time.Minute, 100: 4 * time.Minute} {
		for quiet, want := range map[time.Duration]bool{wait - 1: false, wait: true} {
			seen := hosts.Observation{Health: hosts.Answering, Quiet: quiet, Calls: hosts.Calls{Refusals: refusals}}
			require.Equal(t, want, lifecycle.Decide(lifecycle.Machine{Claim: "c"}, seen).Create, "%d refusals, %s", refusals, quiet)
		}
	}
}
