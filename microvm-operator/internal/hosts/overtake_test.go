package hosts

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/microvm-operator/internal/flintlock"
)

// A slow list can be asked for before a create's reply, and still know more than it.
func TestAListThatOvertakesAReplyWakesItsMachineThoughNothingChanged(t *testing.T) {
	name, replied, wakes := types.NamespacedName{Name: "worker"}, time.Now(), 0
	session := newSession(t.Context(), name, "claim", func() { wakes++ })
	session.host = &host{sessions: map[*Session]struct{}{session: {}}}
	session.host.view.Store(&View{})
	session.replies, session.repliedAt = map[string]flintlock.VM{"uid": {Name: name, UID: "uid", State: flintlock.Pending}}, replied
	list := func(asked time.Duration) flintlock.State {
		before := session.host.view.Load()
		session.host.publish(before, before.Listed(replied.Add(asked), []flintlock.VM{{Name: name, UID: "uid", State: flintlock.Created}}))
		return session.Observe().VMs[0].State
	}
	require.Equal(t, flintlock.Pending, list(-time.Second))
	require.Equal(t, 1, wakes)
	require.Equal(t, flintlock.Created, list(time.Second))
	require.Equal(t, 2, wakes)
	list(2 * time.Second)
	require.Equal(t, 2, wakes)
}
