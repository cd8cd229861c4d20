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
		parts  []part
		answer Answer // The first one only says that the worker has started.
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
			parts = compile(*next.Program)
		}
		answer = run(parts, next.Input)
		answer.Message = names.Clip(answer.Message, v1alpha1.MaxMessageBytes)
		orphaned.Stop()
	}
}

// part is one CEL rule or Lua script, which takes decoded JSON.
type part func(input any) Answer

func compile(program Program) []part {
	var parts []part
	add := func(compiled part, err error) {
		if err != nil {
			compiled = func(any) Answer { return failure(err) }
		}
		parts = append(parts, compiled)
	}
	for _, rule := range program.CEL {
		compiled, err := compileCEL(rule.Rule)
		add(func(input any) Answer { return runCEL(rule.Name, compiled, input) }, err)
	}
	if program.Lua != "" {
		compiled, err := compileLua(program.Lua)
		add(func(input any) Answer { return runLua(compiled, program.Global, input) }, err)
	}
	return parts
}

// run is a three-valued "or": a true part outweighs a failed one, and a failed
// one outweighs a false one.
func run(parts []part, inputJSON []byte) Answer {
	var input any
	if err := utiljson.Unmarshal(inputJSON, &input); err != nil {
		return failure(err)
	}
	var combined Answer
	for _, part := range parts {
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
