package placement_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/placement"
)

// world holds the truth, of which the ledger sees stale lists and late records.
type world struct {
	ledger   *placement.Ledger
	pool     []infrav1.Host
	views    []*hosts.View
	foreign  []flintlock.VM
	machines map[string]*machine
	serial   int
}

type machine struct {
	placement.Entry
	host    int
	created bool
}

func (w *world) poll(host int) {
	vms := []flintlock.VM{w.foreign[host]}
	for _, m := range w.machines {
		if m.host == host && m.created {
			vms = append(vms, flintlock.VM{Origin: flintlock.Origin{Claim: m.Claim}, UID: m.Name.Name, Name: m.Name, Size: m.Size})
		}
	}
	w.views[host] = w.views[host].Listed(time.Now(), vms)
}

func (w *world) eligible(host int, need placement.Need) bool {
	total := w.foreign[host].Size.Plus(need.Size)
	for _, m := range w.machines {
		if m.host == host {
			total = total.Plus(m.Size)
		}
	}
	h := w.pool[host]
	return w.views[host].Health == hosts.Answering &&
		(!need.ControlPlane || *h.ControlPlaneAllowed) &&
		(need.FailureDomain == "" || need.FailureDomain == h.Endpoint) &&
		(h.Capacity.VCPU == nil || total.VCPU <= *h.Capacity.VCPU) &&
		(h.Capacity.MemoryMB == nil || total.MemoryMB <= *h.Capacity.MemoryMB)
}

func (w *world) siblings(host int, group string) (count int) {
	for _, m := range w.machines {
		if m.host == host && m.Group == group {
			count++
		}
	}
	return count
}

func (w *world) place(t *rapid.T) {
	w.serial++
	need := placement.Need{Size: size(t), ControlPlane: rapid.Bool().Draw(t, "control plane")}
	if rapid.IntRange(0, 4).Draw(t, "pinned") == 4 {
		need.FailureDomain = rapid.SampledFrom(w.pool).Draw(t, "domain").Endpoint
	}
	entry := placement.Entry{Name: types.NamespacedName{Name: fmt.Sprint(w.serial)}, Group: fmt.Sprint(need.ControlPlane), Size: need.Size}
	placed, err := w.ledger.Reserve(entry, need, w.pool, w.views)
	chosen := slices.IndexFunc(w.pool, func(h infrav1.Host) bool { return h.Endpoint == placed.Endpoint })
	for host := range w.pool {
		if w.eligible(host, need) {
			require.NoError(t, err)
			require.LessOrEqual(t, w.siblings(chosen, entry.Group), w.siblings(host, entry.Group))
		}
	}
	if err == nil {
		require.True(t, w.eligible(chosen, need))
		w.machines[entry.Name.Name] = &machine{Entry: placed, host: chosen}
	}
}

func (w *world) withMachine(action func(*machine)) func(*rapid.T) {
	return func(t *rapid.T) {
		if len(w.machines) > 0 {
			action(w.machines[rapid.SampledFrom(slices.Sorted(maps.Keys(w.machines))).Draw(t, "machine")])
		}
	}
}

func size(t *rapid.T) flintlock.Size {
	return flintlock.Size{VMs: 1, VCPU: rapid.Int64Range(1, 4).Draw(t, "vcpu"), MemoryMB: rapid.Int64Range(1, 4).Draw(t, "memory")}
}

// A machine gets a host exactly when one is eligible, and never one that is
// full, forbidden or silent, however far the lists lag behind the claims.
func TestPlacementIsSafeAndEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &world{ledger: placement.NewLedger(func(types.NamespacedName) {}), machines: map[string]*machine{}}
		limit := rapid.Ptr(rapid.Int64Range(0, 16), true)
		for i := range rapid.IntRange(1, 4).Draw(t, "hosts") {
			w.pool = append(w.pool, infrav1.Host{
				Endpoint:            fmt.Sprintf("Host-%d:9090", i),
				ControlPlaneAllowed: new(rapid.Bool().Draw(t, "allowed")),
				Capacity:            infrav1.Capacity{VCPU: limit.Draw(t, "vcpu limit"), MemoryMB: limit.Draw(t, "memory limit")},
			})
			w.views, w.foreign = append(w.views, &hosts.View{}), append(w.foreign, flintlock.VM{UID: "foreign", Size: size(t)})
		}
		anyHost := rapid.IntRange(0, len(w.pool)-1)
		t.Repeat(map[string]func(*rapid.T){
			"place": w.place,
			"poll":  func(t *rapid.T) { w.poll(anyHost.Draw(t, "host")) },
			"fail": func(t *rapid.T) {
				host := anyHost.Draw(t, "host")
				w.views[host] = w.views[host].Failed(errors.New("down"))
			},
			"create": w.withMachine(func(m *machine) { m.created = true }),
			"record": w.withMachine(func(m *machine) {
				if m.created {
					m.UID = m.Name.Name
				}
				w.ledger.Record(m.Entry)
			}),
			"delete": w.withMachine(func(m *machine) {
				delete(w.machines, m.Name.Name)
				w.poll(m.host)
				w.ledger.Forget(m.Name, m.Object)
			}),
		})
	})
}
