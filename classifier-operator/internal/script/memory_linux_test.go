package script

import (
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// The time limit is lifted, since on a busy machine it would hide a memory limit that does not work.
func TestMemoryLimit(t *testing.T) {
	within := 100
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		within = 20 // The detector's shadow of the heap counts too.
	}
	for mebibytes, allowed := range map[int]bool{within: true, 257: false} {
		var (
			w      worker
			answer Answer
		)
		require.NoError(t, w.start())
		program := luaProgram(fmt.Sprintf(`return {matching = #string.rep("x", %d * 1024 * 1024) > 0}`, mebibytes))
		require.NoError(t, w.requests.Encode(request{Program: &program, Input: []byte(object)}))
		err := w.within(startTimeout, func() error { return w.answers.Decode(&answer) })
		require.Equal(t, allowed, answer.Matching, "%d MiB: %v", mebibytes, err)
	}
}
