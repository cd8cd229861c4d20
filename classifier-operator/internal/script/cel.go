package script

import (
	"errors"
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
)

const (
	celVariable  = "resource"
	celCostLimit = 1_000_000
)

var celEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable(celVariable, cel.DynType), cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(), ext.Strings())
})

func compileCEL(rule string) (cel.Program, error) {
	environment, err := celEnvironment()
	if err != nil {
		return nil, err
	}
	tree, issues := environment.Compile(rule)
	if mistakes := issues.Errors(); len(mistakes) > 0 {
		first := mistakes[0]
		return nil, fmt.Errorf("line %d, column %d: %s", first.Location.Line(), first.Location.Column()+1, first.Message)
	}
	if output := tree.OutputType(); !output.IsAssignableType(cel.BoolType) {
		return nil, notBoolean(output.String())
	}
	return environment.Program(tree, cel.CostLimit(celCostLimit))
}

func runCEL(name string, program cel.Program, input any) Answer {
	value, _, err := program.Eval(map[string]any{celVariable: input})
	if err == nil {
		if matching, ok := value.Value().(bool); ok {
			return Answer{Matching: matching}
		}
		err = notBoolean(value.Type().TypeName())
	}
	answer := failure(fmt.Errorf("CEL rule %s: %w", name, err))
	_, answer.OverLimit = errors.AsType[interpreter.EvalCancelledError](err)
	return answer
}

func notBoolean(typeName string) error {
	return fmt.Errorf("the answer must be true or false, not of type %s", typeName)
}
