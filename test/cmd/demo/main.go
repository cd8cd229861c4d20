// Command demo runs all five operators on a local control plane. Run it with 'make demo'.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"flotilla.dev/test/classifier"
	"flotilla.dev/test/dns"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/infra"
	"flotilla.dev/test/microvm"
	"flotilla.dev/test/storage"
)

type part struct {
	title string
	play  func(harness.T, harness.Stage)
}

// Lanes run side by side. The microVM cluster, whose guests never boot, comes
// after the classifier's part, where it would show as not ready.
var lanes = [][]part{
	{{"classifier-operator labels clusters by what runs in them", classifier.Demo}, {"microvm-operator runs Cluster API machines as microVMs", microvm.Demo}},
	{{"dns-monitor routes to clusters through HAProxy", dns.Demo}},
	{{"storage-operator provides node-local volumes and build caches", storage.Demo}},
	{{"infra-operator keeps and meters cloud machines", infra.Demo}},
}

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
	cluster := harness.StartCluster(t, microvm.AddToScheme, classifier.AddToScheme, dns.AddToScheme, storage.AddToScheme, infra.AddToScheme)
	cluster.StartControllerManager(t, "namespace-controller", "garbage-collector-controller", "persistentvolume-binder-controller",
		"persistentvolume-protection-controller", "persistentvolumeclaim-protection-controller")
	cluster.StartScheduler(t)

	fmt.Println("==> Starting the five operators; each one's story appears when it is complete")
	stories := make(chan story)
	total := 0
	for _, lane := range lanes {
		total += len(lane)
		go func() {
			for _, p := range lane {
				stories <- p.tell(t, cluster)
			}
		}()
	}
	complete := true
	for range total {
		s := <-stories
		fmt.Print(s.text)
		complete = complete && s.complete
	}
	if !complete {
		t.FailNow()
	}

	fmt.Println("\n==> All five operators work.")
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

// tell plays a part. What the part started keeps running until t ends.
func (p part) tell(t harness.T, cluster *harness.Cluster) (s story) {
	var text bytes.Buffer
	fmt.Fprintf(&text, "\n======== %s\n", p.title)
	done := make(chan struct{})
	go func() {
		defer close(done) // A failure ends this goroutine.
		p.play(t, harness.Stage{Cluster: cluster, Out: &text})
		s.complete = true
	}()
	<-done
	s.text = text.String()
	return s
}
