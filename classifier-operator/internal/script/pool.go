package script

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"time"
)

const (
	workers = 2
	// turnLength is how long a caller keeps a worker while it has more inputs.
	turnLength   = 100 * time.Millisecond
	startTimeout = 30 * time.Second
)

// Lane lets its users occupy one worker between them. Each Classifier has one,
// so that no single one can take the whole Pool.
type Lane chan struct{}

// NewLane returns a free Lane.
func NewLane() Lane { return make(Lane, 1) }

// Pool runs programs in copies of this executable, started when first needed.
// They end when this process does.
type Pool struct {
	// free holds a worker, running or not, for each that may exist.
	free chan *worker
}

// NewPool returns a Pool without starting anything.
func NewPool() *Pool {
	pool := &Pool{free: make(chan *worker, workers)}
	for range workers {
		pool.free <- &worker{}
	}
	return pool
}

// Run answers the inputs, which are JSON, in order. It stops after an answer
// that is OverLimit, so the last inputs may have none. Only ctx causes an error.
func (p *Pool) Run(ctx context.Context, lane Lane, program Program, inputs [][]byte) ([]Answer, error) {
	var answers []Answer
	for len(answers) < len(inputs) {
		more, err := p.takeTurn(ctx, lane, program, inputs[len(answers):])
		if err != nil {
			return nil, err
		}
		if answers = append(answers, more...); more[len(more)-1].OverLimit {
			break
		}
	}
	return answers, nil
}

// takeTurn waits for a worker and answers at least one input.
func (p *Pool) takeTurn(ctx context.Context, lane Lane, program Program, inputs [][]byte) ([]Answer, error) {
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var w *worker
	select {
	case w = <-p.free:
		defer func() { p.free <- w }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if w.process == nil {
		if err := w.start(); err != nil {
			return []Answer{overLimit("cannot start a process for scripts: %v", err)}, nil
		}
	}
	var answers []Answer
	end, next := time.Now().Add(turnLength), request{Program: &program}
	for _, next.Input = range inputs {
		answer := w.call(next)
		if answers = append(answers, answer); answer.OverLimit || time.Now().After(end) {
			break
		}
		next.Program = nil
	}
	return answers, nil
}

func overLimit(format string, args ...any) Answer {
	return Answer{Failed: true, OverLimit: true, Message: fmt.Sprintf(format, args...)}
}

type worker struct {
	process  *exec.Cmd
	requests *gob.Encoder
	answers  *gob.Decoder
}

func (w *worker) start() error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(executable, WorkerCommand)
	// Each thread and each arena of the C library would count against the memory limit.
	process.Env = []string{"GOMAXPROCS=1", "MALLOC_ARENA_MAX=1", "GOTRACEBACK=none", "TZ=UTC"}
	in, err := process.StdinPipe()
	if err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	*w = worker{process: process, requests: gob.NewEncoder(in), answers: gob.NewDecoder(out)}
	return w.within(startTimeout, func() error { return w.answers.Decode(new(Answer)) })
}

func (w *worker) call(next request) Answer {
	var answer Answer
	err := w.within(timeLimit, func() error {
		if err := w.requests.Encode(next); err != nil {
			return err
		}
		return w.answers.Decode(&answer)
	})
	if err != nil {
		// One text for both, since a script that exceeds both meets either first.
		return overLimit("the script exceeded its limit of %s or %d MiB", timeLimit, memoryLimit>>20)
	}
	return answer
}

// within ends the process unless exchange succeeds in time.
func (w *worker) within(limit time.Duration, exchange func() error) error {
	process := w.process
	kill := func() { _ = process.Process.Kill() } // It may have ended by itself.
	deadline := time.AfterFunc(limit, kill)
	err := exchange()
	if !deadline.Stop() {
		err = os.ErrDeadlineExceeded
	}
	if err != nil {
		kill()
		_ = process.Wait() // Its status adds nothing to err.
		*w = worker{}
	}
	return err
}
