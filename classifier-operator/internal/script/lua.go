package script

import (
	"errors"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// The names that a script finds. All others are removed, so that a new
// function in a later gopher-lua stays out of reach until it is listed here.
var (
	allowedGlobals = []string{
		"_G", "_VERSION", "assert", "error", "getmetatable", "ipairs", "next", "pairs", "pcall", "rawequal", "rawget", "rawset",
		"select", "setmetatable", "tonumber", "tostring", "type", "unpack", "xpcall", "math", "os", "string", "table",
	}
	allowedInOS = []string{"date", "difftime", "time"}
)

func compileLua(source string) (*lua.FunctionProto, error) {
	const name = "Lua"
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return lua.Compile(chunk, name)
}

// runLua calls the script's evaluate in a state of its own.
func runLua(script *lua.FunctionProto, global string, input any) Answer {
	state := newSandbox()
	defer state.Close()
	argument := toLua(state, input)
	state.SetGlobal(global, argument)
	if err := call(state, state.NewFunctionFromProto(script)); err != nil {
		return failure(err)
	}
	evaluate, ok := state.GetGlobal("evaluate").(*lua.LFunction)
	if !ok {
		return failure(errors.New("the Lua must define a global function evaluate"))
	}
	if err := call(state, evaluate, argument); err != nil {
		return failure(err)
	}
	if result, ok := state.Get(-1).(*lua.LTable); ok {
		if matching, ok := result.RawGetString("matching").(lua.LBool); ok {
			return Answer{Matching: bool(matching), Message: lua.LVAsString(result.RawGetString("message"))}
		}
	}
	return failure(errors.New("evaluate must return a table whose field matching is true or false"))
}

// call leaves one result on the stack. Its errors hold no stack trace or
// address, which would differ from run to run and so rewrite reports.
func call(state *lua.LState, function *lua.LFunction, arguments ...lua.LValue) error {
	err := state.CallByParam(lua.P{Fn: function, NRet: 1, Protect: true}, arguments...)
	raised, ok := errors.AsType[*lua.ApiError](err)
	switch {
	case !ok:
		return err
	case lua.LVCanConvToString(raised.Object):
		return errors.New(lua.LVAsString(raised.Object))
	default:
		return errors.New("the Lua raised an error of type " + raised.Object.Type().String())
	}
}

func newSandbox() *lua.LState {
	state := lua.NewState(lua.Options{SkipOpenLibs: true, MinimizeStackMemory: true, RegistrySize: 256, RegistryGrowStep: 1024, RegistryMaxSize: 1 << 20})
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable, lua.OpenMath, lua.OpenOs} {
		open(state)
	}
	state.SetTop(0)
	keepOnly(state.G.Global, allowedGlobals)
	keepOnly(state.GetGlobal("os").(*lua.LTable), allowedInOS)
	return state
}

func keepOnly(table *lua.LTable, names []string) {
	table.ForEach(func(key, _ lua.LValue) {
		if !slices.Contains(names, key.String()) {
			table.RawSet(key, lua.LNil)
		}
	})
}

// toLua converts decoded JSON.
func toLua(state *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		table := state.CreateTable(len(value), 0)
		for i, item := range value {
			table.RawSetInt(i+1, toLua(state, item))
		}
		return table
	case map[string]any:
		table := state.CreateTable(0, len(value))
		// pairs follows the order of insertion, and an answer must not depend on chance.
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table.RawSetString(key, toLua(state, value[key]))
		}
		return table
	}
	return lua.LNil
}
