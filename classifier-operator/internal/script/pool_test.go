package script

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

// TestMain lets a Pool start the test binary as its worker.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{WorkerCommand}) {
		if Serve(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

const object = `{"metadata": {"name": "web", "labels": {"b": "2", "a": "1"}}, "spec": {"replicas": 3, "ports": [80, 443], "nothing": null}}`

func luaProgram(body string) Program {
	return Program{Global: "obj", Lua: "function evaluate(argument)\n" + body + "\nend"}
}

func celProgram(rules ...string) Program {
	var program Program
	for i, rule := range rules {
		program.CEL = append(program.CEL, v1alpha1.CELRule{Name: fmt.Sprint("r", i), Rule: rule})
	}
	return program
}

// inProcess has no time limit, so a busy machine cannot change its answer.
func inProcess(program Program) Answer { return compile(program).run([]byte(object)) }

func TestTrueAnswers(t *testing.T) {
	for _, program := range []Program{
		luaProgram(`return {matching = obj == argument and obj.spec.replicas == 3 and obj.spec.ports[2] == 443 and obj.spec.nothing == nil}`),
		luaProgram(`return {matching = next(obj.metadata.labels) == "a" and obj.metadata.name:upper() == "WEB"}`),
		luaProgram(`return {matching = os.difftime(os.time(), 0) > 0 and #os.date("%Y") == 4 and math.max(1, 2) == 2 and table.concat({1, 2}) == "12"}`),
		luaProgram(`local n = 0; local function f(d) if d > 0 then n = n + 1; f(d - 1) end end; f(100); return {matching = n == 100}`),
		celProgram(`resource.spec.replicas == 3 && resource.spec.replicas + 1 > 3.5`),
		celProgram(`false`, `resource.absent`, `resource.metadata.name.upperAscii() == "WEB"`),
		{CEL: celProgram(`resource.absent`).CEL, Global: "obj", Lua: luaProgram(`return {matching = true}`).Lua},
	} {
		assert.Equal(t, Answer{Matching: true}, inProcess(program), "%+v", program)
	}
}

func TestDoubtIsNeverFalse(t *testing.T) {
	for cause, program := range map[string]Program{
		"no such key":              celProgram(`resource.absent == 1`, `false`),
		"not of type int":          celProgram(`resource.spec.replicas`),
		"define a global function": {Global: "obj", Lua: `x = 1`},
		"must return a table":      luaProgram(`return true`),
		"field matching is true":   luaProgram(`return {matching = "yes"}`),
		"true or false":            luaProgram(`return {}`),
		"Lua:2: boom":              luaProgram(`error("boom")`),
		"error of type table":      luaProgram(`error({})`),
		"stack overflow":           luaProgram(`local function f() return 1 + f() end; f()`),
	} {
		answer := inProcess(program)
		assert.True(t, answer.Failed, cause)
		assert.Contains(t, answer.Message, cause)
	}
}

func TestLuaReachesNothingOutside(t *testing.T) {
	for _, name := range []string{
		"io", "debug", "package", "require", "module", "load", "loadstring", "loadfile", "dofile", "print", "getfenv", "channel", "coroutine",
		"os.execute", "os.exit", "os.getenv", "os.setenv", "os.remove", "os.rename", "os.tmpname",
	} {
		assert.Equal(t, Answer{Matching: true}, inProcess(luaProgram("return {matching = "+name+" == nil}")), name)
	}
}

func TestEachCallHasFreshGlobals(t *testing.T) {
	program := compile(luaProgram(`local clean = seen == nil and string.seen == nil and getmetatable("").seen == nil
		seen, string.seen, getmetatable("").seen = 1, 1, 1
		return {matching = clean}`))
	for range 2 {
		require.Equal(t, Answer{Matching: true}, program.run([]byte(object)))
	}
}

func TestCELHasACostLimit(t *testing.T) {
	const ten = "[0,1,2,3,4,5,6,7,8,9]"
	rule := "true"
	for range 8 {
		rule = ten + ".all(i, " + rule + ")"
	}
	answer := inProcess(celProgram(rule))
	require.True(t, answer.OverLimit)
	require.Contains(t, answer.Message, "cost limit")
}

func TestLimitsEndTheEvaluationButNotThePool(t *testing.T) {
	pool, inputs := NewPool(), [][]byte{[]byte(object), []byte(object)}
	for name, program := range map[string]Program{
		"endless":          luaProgram(`while true do pcall(function() while true do end end) end`),
		"one library call": luaProgram(`string.find(string.rep("a", 5000), ".-.-.-.-.-b"); return {matching = true}`),
		"compiling":        celProgram("[1]" + strings.Repeat(".map(a, {a: a})", 40) + ".size() > 0"),
		"doubling":         luaProgram(`local s = "x"; while true do s = s .. s end`),
	} {
		answers, err := pool.Run(t.Context(), NewLane(), program, inputs)
		require.NoError(t, err)
		require.Len(t, answers, 1, name)
		require.True(t, answers[0].OverLimit, name)
	}
	answers, err := pool.Run(t.Context(), NewLane(), luaProgram(`return {matching = false, message = obj.metadata.name}`), inputs)
	require.NoError(t, err)
	require.Equal(t, []Answer{{Message: "web"}, {Message: "web"}}, answers)
}

func TestALaneTakesOneWorker(t *testing.T) {
	pool, lane := NewPool(), NewLane()
	done := make(chan struct{})
	for range workers {
		go func() {
			_, err := pool.Run(t.Context(), lane, luaProgram(`while true do end`), [][]byte{[]byte(object)})
			assert.NoError(t, err)
			done <- struct{}{}
		}()
	}
	for finished := 0; finished < workers; {
		select {
		case <-done:
			finished++
		case <-time.After(10 * time.Millisecond):
			require.GreaterOrEqual(t, len(pool.free), workers-1)
		}
	}
}
