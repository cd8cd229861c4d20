package script

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/names"
)

// Serve is the child process's side of a Pool. It answers until in ends.
func Serve(in io.Reader, out io.Writer) error {
	if err := limitMemory(); err != nil {
		return fmt.Errorf("limiting memory: %w", err)
	}
	debug.SetMemoryLimit(memoryLimit / 2) // Garbage must not count against a script.

	requests, answers := gob.NewDecoder(in), gob.NewEncoder(out)
	var (
		program compiled
		answer  Answer // The first one only says that the worker has started.
	)
	for {
		if err := answers.Encode(answer); err != nil {
			return err
		}
		var next request
		if err := requests.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// The parent enforces the time limit, unless it has died.
		orphaned := time.AfterFunc(5*timeLimit, func() { os.Exit(1) })
		if next.Program != nil {
			program = compile(*next.Program)
		}
		answer = program.run(next.Input)
		answer.Message = names.Clip(answer.Message, v1alpha1.MaxMessageBytes)
		orphaned.Stop()
	}
}

// part is one CEL rule or Lua script, which takes decoded JSON.
type part func(input any) Answer

// compiled is a Program that is ready to run, or the first mistake in it.
type compiled struct {
	parts []part
	err   error
}

func compile(program Program) compiled {
	var parts []part
	for _, rule := range program.CEL {
		expression, err := compileCEL(rule.Rule)
		if err != nil {
			return compiled{err: err}
		}
		parts = append(parts, func(input any) Answer { return runCEL(rule.Name, expression, input) })
	}
	if program.Lua != "" {
		function, err := compileLua(program.Lua)
		if err != nil {
			return compiled{err: err}
		}
		parts = append(parts, func(input any) Answer { return runLua(function, program.Global, input) })
	}
	return compiled{parts: parts}
}

// run is a three-valued "or": a true part outweighs a failed one, and a failed
// one outweighs a false one.
func (c compiled) run(inputJSON []byte) Answer {
	if c.err != nil {
		return failure(c.err)
	}
	if len(inputJSON) == 0 {
		return Answer{}
	}
	var input any
	if err := utiljson.Unmarshal(inputJSON, &input); err != nil {
		return failure(err)
	}
	var combined Answer
	for _, part := range c.parts {
		answer := part(input)
		if answer.Matching || answer.OverLimit {
			return answer
		}
		if !combined.Failed {
			combined = answer
		}
	}
	return combined
}
