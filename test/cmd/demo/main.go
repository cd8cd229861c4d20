// Command demo runs all operators on a local control plane. Run it with 'make demo'.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"flotilla.dev/test/harness"
	"flotilla.dev/test/suites"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	passed := harness.Run(ctx, run)
	stop()
	if !passed {
		os.Exit(1)
	}
}

func run(t harness.T) {
	fmt.Println("==> Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback")
	cluster := harness.StartCluster(t, suites.AddToScheme)
	cluster.StartControllerManager(t, "namespace-controller", "garbage-collector-controller", "persistentvolume-binder-controller",
		"persistentvolume-protection-controller", "persistentvolumeclaim-protection-controller")
	cluster.StartScheduler(t)

	fmt.Println("==> Starting the operators; each one's story appears when it is complete")
	stories := make(chan story)
	told := map[string]chan struct{}{}
	for _, suite := range suites.All {
		told[suite.Operator] = make(chan struct{})
	}
	for _, suite := range suites.All {
		go func() {
			defer close(told[suite.Operator])
			if suite.DemoAfter != "" {
				<-told[suite.DemoAfter]
			}
			stories <- tell(t, cluster, suite)
		}()
	}
	complete := true
	for range suites.All {
		s := <-stories
		fmt.Print(s.text)
		complete = complete && s.complete
	}
	if !complete {
		t.FailNow()
	}

	fmt.Println("\n==> All operators work.")
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Printf("Everything stays up until you press Ctrl-C. In another terminal, try:\n\n  export KUBECONFIG=%s\n  %s get flotilla --all-namespaces\n\n",
			cluster.Kubeconfig, harness.Program(t, "kubectl"))
		<-t.Context().Done()
	}
	fmt.Println("==> Stopping")
}

type story struct {
	text     string
	complete bool
}

// tell plays a suite's part. What the part started keeps running until t ends.
func tell(t harness.T, cluster *harness.Cluster, suite suites.Suite) (s story) {
	var text bytes.Buffer
	fmt.Fprintf(&text, "\n======== %s %s\n", suite.Operator, suite.Purpose)
	done := make(chan struct{})
	go func() {
		defer close(done) // A failure ends this goroutine.
		suite.Demo(t, harness.Stage{Cluster: cluster, Out: &text})
		s.complete = true
	}()
	<-done
	s.text = text.String()
	return s
}
