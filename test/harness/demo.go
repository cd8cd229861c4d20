package harness

import (
	"fmt"
	"io"
	"strings"
)

// Stage is where one operator's part of the demo plays. All parts run at once
// on one cluster, which has a controller manager and a scheduler.
type Stage struct {
	*Cluster
	// Out receives the part's text.
	Out io.Writer
}

// Say explains a step.
func (s Stage) Say(format string, args ...any) {
	fmt.Fprintf(s.Out, "\n# "+format+"\n", args...)
}

// Show prints a kubectl command and its output.
func (s Stage) Show(t T, args ...string) {
	t.Helper()
	fmt.Fprintf(s.Out, "$ kubectl %s\n%s", strings.Join(args, " "), s.Kubectl(t, args...))
}
