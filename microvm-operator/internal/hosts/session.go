package hosts

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/microvm-operator/internal/flintlock"
)

// ReplyGrace is how long the reply to a first create is taken to be imminent.
const ReplyGrace = time.Second

// Observation is what is known of one machine's VM.
type Observation struct {
	Health Health
	// HostErr is why polls fail.
	HostErr error
	// VMs are those that bear the machine's name, whoever made them.
	VMs []flintlock.VM
	// Quiet is for how long lists have succeeded, without a break, since the
	// last moment at which a create for this machine may have been under way.
	Quiet time.Duration
	// Busy means that a call is under way, or that one failed since the last poll.
	Busy bool
	// Fresh means that the claim is younger than ReplyGrace, and its create not answered yet.
	Fresh bool
	Calls
}

// Calls is what a session's own calls have shown. A restart loses it, which
// costs time but never safety.
type Calls struct {
	// Unsent means that no create was ever sent with this claim.
	Unsent bool
	// Created is the UID that a create returned.
	Created string
	// CreateErr is the error of the last create.
	CreateErr error
	// Refusals counts the creates that the host answered with an error.
	Refusals int
	// Absent is the UID of which the host said that it is not this machine's VM.
	Absent string
	// Err is the error of the last get or delete.
	Err error
}

// Session makes one machine's calls to its host, one at a time and in the
// background. The machine is woken when a call ends or its VM changes.
type Session struct {
	host   *host
	name   types.NamespacedName
	claim  string
	wake   func()
	ctx    context.Context
	cancel context.CancelFunc

	mu         sync.Mutex
	calls      Calls
	running    bool
	quietSince time.Time
	// replies hold what calls showed at repliedAt, until a later list overtakes it.
	replies   map[string]flintlock.VM
	repliedAt time.Time
}

func newSession(ctx context.Context, name types.NamespacedName, claim string, wake func()) *Session {
	ctx, cancel := context.WithCancel(ctx)
	return &Session{name: name, claim: claim, wake: wake, ctx: ctx, cancel: cancel, quietSince: time.Now()}
}

// MarkUnsent records that the claim has only just been made.
func (s *Session) MarkUnsent() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls.Unsent = true
}

// Observe merges the latest list with the replies that are newer.
func (s *Session) Observe() Observation {
	s.mu.Lock()
	defer s.mu.Unlock()
	view := s.host.view.Load()
	overtaken := view.ListedAt.After(s.repliedAt)
	if overtaken {
		s.replies = nil
	}
	vms := slices.Collect(maps.Values(s.replies))
	for _, vm := range view.VMs[s.name] {
		if _, replied := s.replies[vm.UID]; !replied {
			vms = append(vms, vm)
		}
		if overtaken && vm.UID == s.calls.Absent {
			s.calls.Absent = ""
		}
	}
	observation := Observation{
		Health:  view.Health,
		HostErr: view.Err,
		VMs:     vms,
		Busy:    s.running || s.calls.Err != nil && !overtaken,
		Fresh:   s.calls.Unsent && time.Since(s.quietSince) < ReplyGrace,
		Calls:   s.calls,
	}
	if view.Health == Answering && !s.running {
		observation.Quiet = max(0, min(view.ListedAt.Sub(s.quietSince), view.ListedAt.Sub(view.Since)))
	}
	return observation
}

// overtakenBy reports whether after is the first list to replace the session's
// replies. That changes what is observed, even if the list before was the same.
func (s *Session) overtakenBy(before, after *View) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return after.ListedAt.After(s.repliedAt) && !before.ListedAt.After(s.repliedAt)
}

// Follow says whether to poll often and wake the machine after every poll,
// even if its VM has not changed.
func (s *Session) Follow(follow bool) {
	s.host.update(func() {
		if follow {
			s.host.followers[s] = struct{}{}
		} else {
			delete(s.host.followers, s)
		}
	})
}

// Create asks for the VM.
func (s *Session) Create(request *flintlock.Request) {
	s.call(func() func() {
		vm, err := s.host.client.Create(s.ctx, request)
		s.host.hurry()
		return func() {
			s.quietSince = time.Now()
			s.calls.Unsent, s.calls.Created, s.calls.CreateErr = false, vm.UID, err
			if err == nil {
				s.replies[vm.UID] = vm
			} else if flintlock.IsRefusal(err) {
				s.calls.Refusals++
			}
		}
	})
}

// Check asks about a VM that the list lacks.
func (s *Session) Check(uid string) {
	s.call(func() func() {
		vm, err := s.host.client.Get(s.ctx, uid)
		return func() {
			switch {
			case err == nil && vm.Name == s.name:
				s.calls.Err, s.replies[uid] = nil, vm
			case err == nil, errors.Is(err, flintlock.ErrAbsent):
				s.calls.Err, s.calls.Absent = nil, uid
			default:
				s.calls.Err = err
			}
		}
	})
}

// Delete asks for the deletion of a VM.
func (s *Session) Delete(vm flintlock.VM) {
	s.call(func() func() {
		err := s.host.client.Delete(s.ctx, vm.UID)
		if err == nil {
			s.host.hurry()
		}
		return func() {
			if s.calls.Err = err; err == nil {
				vm.State = flintlock.Deleting
				s.replies[vm.UID] = vm
			}
		}
	})
}

// call runs send in the background, then under the lock the function that send
// returns to record its result.
func (s *Session) call(send func() (record func())) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = true
	go func() {
		select {
		case s.host.calls <- struct{}{}:
		case <-s.ctx.Done():
			return
		}
		record := send()
		<-s.host.calls

		defer s.wake()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.replies == nil {
			s.replies = map[string]flintlock.VM{}
		}
		record()
		s.running, s.repliedAt = false, time.Now()
	}()
}
