// Package harness runs Flotilla's binaries against a real control plane on
// loopback. Tests, the demo and the benchmarks all use it.
package harness

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/go-logr/logr"

	"flotilla.dev/pkg/logging"
)

// T is the part of testing.T that the harness needs. What is started with a T
// stops when the T ends. Outside tests, Run provides one.
type T interface {
	Cleanup(func())
	Context() context.Context
	Errorf(format string, args ...any)
	FailNow()
	Failed() bool
	Helper()
	Logf(format string, args ...any)
}

func init() {
	logging.SetDefault(logr.Discard())
}

// Run calls body as a test would be called, cleans up, and reports success.
// Failures that follow the end of ctx are an interruption and are not printed.
func Run(ctx context.Context, body func(T)) bool {
	inner, cancel := context.WithCancel(ctx)
	s := &scope{outer: ctx, inner: inner}
	untilExit(func() { body(s) })
	cancel()
	for _, cleanup := range slices.Backward(s.cleanups) {
		untilExit(cleanup)
	}
	return !s.Failed()
}

// Main is the body of a TestMain whose tests share what setup starts.
func Main(m *testing.M, setup func(T)) {
	passed := Run(context.Background(), func(t T) {
		setup(t)
		if m.Run() != 0 {
			t.FailNow()
		}
	})
	if !passed {
		os.Exit(1)
	}
}

// untilExit calls f on a goroutine of its own, which FailNow may end.
func untilExit(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}

type scope struct {
	outer, inner context.Context

	mu       sync.Mutex
	cleanups []func()
	failed   bool
}

func (s *scope) Context() context.Context { return s.inner }
func (s *scope) Helper()                  {}

func (s *scope) Cleanup(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, f)
}

func (s *scope) Logf(format string, args ...any) {
	if s.outer.Err() == nil {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}

func (s *scope) Errorf(format string, args ...any) {
	s.Logf(format, args...)
	s.fail()
}

func (s *scope) FailNow() {
	s.fail()
	runtime.Goexit()
}

func (s *scope) fail() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failed = true
}

func (s *scope) Failed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failed
}
