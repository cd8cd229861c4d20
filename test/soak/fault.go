package soak

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// A fault that lasts does so for a time between these, while others begin.
const (
	shortestFault = 500 * time.Millisecond
	longestFault  = 3 * time.Second
)

// Fault is one kind of mishap.
type Fault struct {
	Name string
	// Weight is how often it is drawn, relative to the others. Every kind
	// comes once besides, so zero suits one that takes long.
	Weight int
	// Target is what a lasting fault disturbs. A target has one fault at a time.
	Target string
	// Inject begins the fault. If it lasts, the result ends it, from any goroutine.
	Inject func() (end func())
}

// Add adds to the faults that are drawn from.
func (r *Rig) Add(faults ...Fault) { r.faults = append(r.faults, faults...) }

// deal returns count faults, among them every kind if count allows.
func deal(random *rand.Rand, kinds []Fault, count int) []Fault {
	var weighted []Fault
	for _, kind := range kinds {
		weighted = append(weighted, slices.Repeat([]Fault{kind}, kind.Weight)...)
	}
	hand := slices.Clone(kinds)
	for len(hand) < count {
		hand = append(hand, weighted[random.IntN(len(weighted))])
	}
	random.Shuffle(len(hand), func(i, j int) { hand[i], hand[j] = hand[j], hand[i] })
	return hand[:count]
}

func (r *Rig) inject(fault Fault, length time.Duration) {
	if endEarlier := r.lasting[fault.Target]; endEarlier != nil {
		endEarlier()
	}
	r.report.count(fault.Name, time.Since(time.Unix(0, r.lastWrite.Load())) < time.Second)
	if end := fault.Inject(); end != nil {
		r.lasting[fault.Target] = sync.OnceFunc(end)
		time.AfterFunc(length, r.lasting[fault.Target])
	}
}

func (r *Rig) endFaults() {
	for _, end := range r.lasting {
		end()
	}
}
