// Package script runs users' Lua and CEL in child processes, where running out
// of time or memory harms nobody else.
package script

import (
	"time"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

const (
	// WorkerCommand is the hidden subcommand that calls Serve.
	WorkerCommand = "script-worker"

	timeLimit   = time.Second
	memoryLimit = 256 << 20
)

// CompileOnly is the input that fails if a Program does not compile, and runs none of it.
var CompileOnly []byte

// Program is true of an input if any of its CEL rules, or its Lua, is.
type Program struct {
	CEL []v1alpha1.CELRule
	Lua string
	// Global is the name under which the Lua finds its input.
	Global string
}

// Answer is what a Program made of one input.
type Answer struct {
	Matching bool
	// Message is the Lua's own, or the cause if Failed.
	Message string
	Failed  bool
	// OverLimit marks a failure that cost too much to be tried on more inputs.
	OverLimit bool
}

func failure(err error) Answer {
	return Answer{Failed: true, Message: err.Error()}
}

// request is one call to a worker.
type request struct {
	// Program is nil if it is that of the previous request.
	Program *Program
	// Input is JSON.
	Input []byte
}
