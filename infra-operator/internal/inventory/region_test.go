package inventory

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

var busy, settled = types.NamespacedName{Name: "busy"}, types.NamespacedName{Name: "settled"}

// account is a cloud with one instance for each of two Infras, whose UIDs are their names.
type account struct {
	cloud.Provider
	region *Region

	mu    sync.Mutex
	state cloud.InstanceState
	// wholeErr fails the listings of everything.
	wholeErr error
	asked    [][]string
	woken    []types.NamespacedName
}

func newAccount(t *testing.T) *account {
	a := &account{state: cloud.Running}
	platforms := map[infrav1.Platform]cloud.Platform{"": {Open: func(string) (cloud.Provider, error) { return a, nil }}}
	regions := NewRegions(t.Context(), platforms, "cluster", time.Minute, func(name types.NamespacedName) {
		a.change(func() { a.woken = append(a.woken, name) })
	})
	for _, name := range []string{busy.Name, settled.Name} {
		var err error
		a.region, err = regions.Join(&infrav1.Infra{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)}}, "")
		require.NoError(t, err)
	}
	a.pass(watchInterval / 2)
	return a
}

func (a *account) List(_ context.Context, cluster string, owners ...string) (inventory cloud.Inventory, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.asked = append(a.asked, owners); owners == nil {
		owners, err = []string{busy.Name, settled.Name}, a.wholeErr
	}
	for _, owner := range owners {
		inventory.Instances = append(inventory.Instances, cloud.Instance{ID: owner, State: a.state, Tags: cloud.Tags{Cluster: cluster, Owner: owner}})
	}
	return inventory, err
}

func (a *account) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
}

// pass lets time go by, and returns the owners of each listing and who was woken.
func (a *account) pass(period time.Duration) (asked [][]string, woken []types.NamespacedName) {
	time.Sleep(period)
	synctest.Wait()
	a.change(func() { asked, woken, a.asked, a.woken = a.asked, a.woken, nil, nil })
	return asked, woken
}

func (a *account) listed(name types.NamespacedName) (state cloud.InstanceState, age time.Duration) {
	listing := a.region.Listing(types.UID(name.Name))
	return listing.Instances[0].State, time.Since(listing.At)
}

func TestOnlyWatchersAreListedBetweenSyncs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount(t)
		a.change(func() { a.state = cloud.Stopped })
		a.region.Watch(busy, true)

		asked, woken := a.pass(59 * time.Second)
		require.Equal(t, slices.Repeat([][]string{{busy.Name}}, 59), asked)
		require.NotContains(t, woken, settled)
		state, age := a.listed(busy)
		require.Equal(t, cloud.Stopped, state)
		require.Less(t, age, watchInterval)
		state, age = a.listed(settled)
		require.Equal(t, cloud.Running, state, "a listing that leaves an Infra out says nothing about it")
		require.Greater(t, age, 59*time.Second)

		asked, woken = a.pass(time.Second)
		require.Equal(t, [][]string{nil}, asked, "a busy Infra does not put off the sync")
		require.Contains(t, woken, settled)
		state, _ = a.listed(settled)
		require.Equal(t, cloud.Stopped, state)

		a.region.Watch(busy, false)
		asked, _ = a.pass(3 * time.Minute)
		require.Equal(t, [][]string{nil, nil, nil}, asked)
	})
}

func TestAFailedSyncIsRepeatedAndReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount(t)
		a.region.Watch(busy, true)
		a.change(func() { a.wholeErr = errors.New("the second page failed") })
		a.pass(70 * time.Second)
		require.ErrorContains(t, a.region.Listing(types.UID(settled.Name)).Err, "second page")

		a.change(func() { a.wholeErr = nil })
		_, woken := a.pass(maxErrorInterval)
		require.Contains(t, woken, settled)
		require.NoError(t, a.region.Listing(types.UID(settled.Name)).Err)
	})
}
