package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
	"flotilla.dev/test/suites"
)

// simulators is where pods find the node's loopback. It exists only in the node's network namespace.
const simulators = "10.213.0.2"

// site is the node, with Cluster API's core and the release's images.
type site struct {
	*node.Node
	release   Release
	installer installer
	started   time.Time
	// settings holds each operator's latest.
	settings sync.Map
}

func startSite(t harness.T, release Release, installer installer) *site {
	s := &site{release: release, installer: installer, started: time.Now()}
	s.say("Starting a node")
	s.Node = node.Start(t, suites.AddToScheme)
	exposeLoopback(t)
	s.loadImages(t)
	s.InstallKind(t, "monitoring.coreos.com", "v1", "ServiceMonitor") // The Prometheus Operator does not run here.
	clusterapi.Start(t, s.Cluster, clusterapi.Core)
	t.Cleanup(func() { s.describeIfFailed(t) })
	s.say("Installing the operators")
	return s
}

func exposeLoopback(t harness.T) {
	require.NoError(t, os.WriteFile("/proc/sys/net/ipv4/conf/all/route_localnet", []byte("1"), 0o644))
	harness.Command{Path: harness.Program(t, "iptables"), Args: []string{
		"--wait", "--table", "nat", "--insert", "PREROUTING", "--destination", simulators, "--jump", "DNAT", "--to-destination", harness.Loopback,
	}}.Output(t)
}

// fromPods rewrites the loopback addresses in text.
func fromPods(text string) string { return strings.ReplaceAll(text, harness.Loopback, simulators) }

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func (s *site) say(format string, args ...any) {
	fmt.Printf("==> %4.0fs %s\n", time.Since(s.started).Seconds(), fmt.Sprintf(format, args...))
}

// pods returns those of the operators that have the labels.
func (s *site) pods(t harness.T, labels client.MatchingLabels) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, s.Client.List(t.Context(), &pods, labels))
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.Namespace != charts.Namespace(pod.Labels["app.kubernetes.io/name"])
	})
}

func (s *site) waitNoPods(t harness.T) {
	harness.Eventually(t, func(c require.TestingT) { require.Empty(c, s.pods(t, nil)) })
}

// requireHealthySince fails if a role has lacked a permission since a time, or a container has restarted.
func (s *site) requireHealthySince(t harness.T, since time.Time) {
	require.Empty(t, s.Requests(t, since, harness.Request.LackedPermission))
	for _, pod := range s.pods(t, nil) {
		for _, container := range append(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses...) {
			require.Zero(t, container.RestartCount, "%s: %+v", pod.Name, container.LastTerminationState.Terminated)
		}
	}
}

// waitMetrics scrapes an operator's pods as its ServiceMonitor says, until between them they match every pattern.
func (s *site) waitMetrics(t harness.T, operator string, patterns ...string) {
	token := &corev1.Secret{ObjectMeta: named(charts.Namespace(operator), operator+"-metrics")}
	s.WaitFor(t, token, func(c require.TestingT) { require.NotEmpty(c, token.Data["token"]) })
	service := &corev1.Service{ObjectMeta: named(charts.Namespace(operator), operator+"-metrics")}
	s.WaitFor(t, service, func(c require.TestingT) {
		time.Sleep(time.Second) // A scrape is too heavy for the usual pace.
		var all strings.Builder
		for _, pod := range s.pods(t, service.Spec.Selector) {
			require.Nil(c, pod.DeletionTimestamp, "%s is still stopping", pod.Name)
			require.NotEmpty(c, pod.Status.PodIP)
			address := pod.Status.PodIP + ":" + service.Spec.Ports[0].TargetPort.String()
			status, _ := harness.Scrape(c, address, "")
			require.Equal(c, http.StatusUnauthorized, status)
			status, text := harness.Scrape(c, address, string(token.Data["token"]))
			require.Equal(c, http.StatusOK, status, text)
			all.WriteString(text)
		}
		for _, pattern := range patterns {
			require.True(c, regexp.MustCompile("(?m)^"+pattern).MatchString(all.String()), "%s serves no %s", operator, pattern)
		}
	})
}

// waitReconciled waits until only new pods are left, and their manager has gone over the live objects.
func (s *site) waitReconciled(t harness.T, operator string) {
	s.waitMetrics(t, operator, `leader_election_master_status\{.*\} 1`, `controller_runtime_reconcile_total\{.*\} [1-9]`)
}

func (s *site) describeIfFailed(t harness.T) {
	if !t.Failed() {
		return
	}
	const logs = "logs --selector app.kubernetes.io/name --all-containers --prefix --ignore-errors --namespace "
	for _, args := range []string{
		"get pods,flotilla --all-namespaces",
		"get events --all-namespaces --field-selector type=Warning,reason!=MissingClusterDNS",
		logs + harness.SystemNamespace,
		logs + harness.StorageNamespace,
	} {
		t.Logf("--- kubectl %s\n%s", args, s.KubectlCommand(t, strings.Fields(args)...).Run(t).Stdout)
	}
}
