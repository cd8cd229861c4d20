package placement

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/lifecycle"
)

// Entry is a machine's place on a host.
type Entry struct {
	lifecycle.Machine
	Name types.NamespacedName
	// Object tells apart machines that have had the same name.
	Object   types.UID
	Endpoint string
	// Group identifies the machine's control plane or MachineDeployment.
	Group string
	Size  flintlock.Size
}

type entry struct {
	Entry
	// stored is false while the place is only reserved in memory.
	stored bool
	// existedAt is a time by which the host had the VM; zero while that is unknown.
	existedAt time.Time
}

// unlisted reports whether the host may have, or come to have, a VM for the entry that view lacks.
func (e *entry) unlisted(view *hosts.View) bool {
	overtaken := !e.existedAt.IsZero() && view.ListedAt.After(e.existedAt)
	return !overtaken && !slices.ContainsFunc(view.VMs[e.Name], e.Owns)
}

// book holds the entries of one host.
type book struct {
	entries map[types.NamespacedName]*entry
	groups  map[string]int
	// used is the host's load as of view, kept so that a placement costs the
	// same however many machines there are.
	view *hosts.View
	used flintlock.Size
}

func (b *book) load(view *hosts.View) flintlock.Size {
	if b.view != view {
		b.view, b.used = view, view.Used
		for _, e := range b.entries {
			if e.unlisted(view) {
				b.used = b.used.Plus(e.Size)
			}
		}
	}
	return b.used
}

// Ledger knows where every machine is, ahead of both the hosts' lists and the
// cache, so that concurrent placements never count the same room twice.
type Ledger struct {
	wake func(types.NamespacedName)

	mu      sync.Mutex
	entries map[types.NamespacedName]*entry
	books   map[string]*book
	waiting map[types.NamespacedName]struct{}
}

// NewLedger returns an empty ledger, which calls wake for the machines that
// found no host when room may have appeared.
func NewLedger(wake func(types.NamespacedName)) *Ledger {
	return &Ledger{
		wake:    wake,
		entries: map[types.NamespacedName]*entry{},
		books:   map[string]*book{},
		waiting: map[types.NamespacedName]struct{}{},
	}
}

// Reserve chooses a host and a claim for machine, whose other fields must be
// set. views are those of pool. Until Cancel, it returns the same answer.
func (l *Ledger) Reserve(machine Entry, need Need, pool []infrav1.Host, views []*hosts.View) (Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if existing := l.entries[machine.Name]; existing != nil && existing.Object == machine.Object {
		return existing.Entry, nil
	}
	l.remove(machine.Name)
	candidates := make([]Candidate, len(pool))
	for i, host := range pool {
		candidates[i] = Candidate{Host: host, Answering: views[i].Health == hosts.Answering, Used: views[i].Used}
		if b := l.books[flintlock.Canonical(host.Endpoint)]; b != nil {
			candidates[i].Used, candidates[i].Siblings = b.load(views[i]), b.groups[machine.Group]
		}
	}
	endpoint, err := Choose(need, candidates)
	if err != nil {
		l.waiting[machine.Name] = struct{}{}
		return Entry{}, err
	}
	machine.Endpoint, machine.Claim = endpoint, rand.Text()
	l.add(&entry{Entry: machine})
	return machine, nil
}

// Record enters a place that a machine has stored.
func (l *Ledger) Record(machine Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if existing := l.entries[machine.Name]; existing != nil && existing.Entry == machine {
		existing.stored = true
		return
	}
	l.remove(machine.Name)
	e := &entry{Entry: machine, stored: true}
	if machine.UID != "" {
		e.existedAt = time.Now()
	}
	l.add(e)
}

// Cancel frees a reservation that has certainly not been stored.
func (l *Ledger) Cancel(name types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.entries[name]; e != nil && !e.stored {
		l.free(name)
	}
}

// Forget frees the place of a machine that is gone.
func (l *Ledger) Forget(name types.NamespacedName, object types.UID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.waiting, name)
	if e := l.entries[name]; e != nil && e.Object == object {
		l.free(name)
	}
}

// Owns reports whether a VM belongs to a machine.
func (l *Ledger) Owns(vm flintlock.VM) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.entries[vm.Name]
	return e != nil && e.Owns(vm)
}

func (l *Ledger) add(e *entry) {
	endpoint := flintlock.Canonical(e.Endpoint)
	b := l.books[endpoint]
	if b == nil {
		b = &book{entries: map[types.NamespacedName]*entry{}, groups: map[string]int{}}
		l.books[endpoint] = b
	}
	l.entries[e.Name], b.entries[e.Name] = e, e
	b.groups[e.Group]++
	if b.view != nil && e.unlisted(b.view) {
		b.used = b.used.Plus(e.Size)
	}
}

func (l *Ledger) remove(name types.NamespacedName) bool {
	e := l.entries[name]
	if e == nil {
		return false
	}
	endpoint := flintlock.Canonical(e.Endpoint)
	b := l.books[endpoint]
	delete(l.entries, name)
	delete(b.entries, name)
	if b.view != nil && e.unlisted(b.view) {
		b.used = b.used.Minus(e.Size)
	}
	if b.groups[e.Group]--; b.groups[e.Group] == 0 {
		delete(b.groups, e.Group)
	}
	if len(b.entries) == 0 {
		delete(l.books, endpoint)
	}
	return true
}

func (l *Ledger) free(name types.NamespacedName) {
	if l.remove(name) {
		for waiter := range l.waiting {
			l.wake(waiter)
		}
		clear(l.waiting)
	}
}
