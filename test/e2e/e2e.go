// Package e2e installs a release as users would, and runs each operator's main
// path in pods on a real node. flintlock hosts, EC2 and DNS are simulated.
package e2e

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

// Release names the images that 'make e2e' has built.
type Release struct{ Repository, Version string }

func (r Release) image(operator string) string { return r.Repository + "/" + operator }

// Suites holds one run for each way to install. Each needs a node of its own.
var Suites = map[string]func(harness.T, Release){"helm": withHelm, "kustomize": withKustomize}

// part installs an operator, and walks its main path until its objects are live.
type part func(harness.T, *site) live

// live is what a part leaves running.
type live struct {
	// intact fails unless the things outside Kubernetes are still the same ones, and work.
	intact func()
	// remove walks the rest of the main path.
	remove func()
}

var parts = map[string]part{
	"microvm-operator":    provisionMicroVMs,
	"classifier-operator": classifyCluster,
	"dns-monitor":         routeThroughProxy,
	"storage-operator":    buildWithCache,
	"infra-operator":      launchInstances,
}

func withKustomize(t harness.T, release Release) {
	s := startSite(t, release, installKustomization)
	s.finish(t, s.walkMainPaths(t), s.started)
	s.say("Removing the operators by their label, which must keep the CRDs and the objects")
	before := s.identities(t)
	each(t, func(operator string) {
		for _, overlay := range charts.Variants(operator) {
			s.Kubectl(t, "delete", "--kustomize", harness.Path(operator, "config", "overlays", overlay.Name),
				"--selector", "app.kubernetes.io/name="+operator, "--ignore-not-found")
		}
	})
	s.waitNoPods(t)
	s.requireSameObjects(t, before)
	s.say("Passed")
}

func withHelm(t harness.T, release Release) {
	s := startSite(t, release, installChart)
	running := s.walkMainPaths(t)

	s.say("Switching classifier-operator to agents")
	stopAgents := s.switchToAgents(t)

	before := s.identities(t)
	unchanged := func() {
		each(t, func(operator string) { running[operator].intact() })
		s.requireSameObjects(t, before)
	}
	s.say("Upgrading to other images and CRDs, with objects live")
	each(t, func(operator string) {
		s.upgradeChart(t, operator)
		s.waitReconciled(t, operator)
	})
	unchanged()
	s.requireHealthySince(t, s.started)

	s.say("Uninstalling, which must keep every object, volume and machine")
	each(t, func(operator string) { s.helm(t, "uninstall", operator, "--wait") })
	s.waitNoPods(t)
	s.requireSameObjects(t, before)

	s.say("Installing again")
	reinstalled := time.Now() // Uninstalling takes the roles from pods that are still stopping.
	each(t, func(operator string) {
		s.install(t, operator, s.settingsOf(operator))
		s.waitReconciled(t, operator)
	})
	unchanged()

	s.say("Switching classifier-operator back")
	stopAgents()
	s.finish(t, running, reinstalled)
	s.requireVerbsUsed(t)
	s.say("Passed")
}

func (s *site) walkMainPaths(t harness.T) map[string]live {
	var mu sync.Mutex
	running := map[string]live{}
	each(t, func(operator string) {
		left := parts[operator](t, s)
		left.intact()
		s.say("%s runs its main path, and serves metrics to its scraper alone", operator)
		mu.Lock()
		defer mu.Unlock()
		running[operator] = left
	})
	s.labelProvisionedCluster(t)
	s.say("classifier-operator has labelled the Cluster that microvm-operator provisioned")
	return running
}

func (s *site) finish(t harness.T, running map[string]live, installed time.Time) {
	s.say("Deleting the objects")
	each(t, func(operator string) { running[operator].remove() })
	s.requireHealthySince(t, installed)
}

// identities lists the UIDs of all that users would miss if it were made again.
func (s *site) identities(t harness.T) []string {
	return strings.Fields(s.Kubectl(t, "get", "flotilla,machines,persistentvolumes,customresourcedefinitions", "--all-namespaces",
		"--output", `jsonpath={range .items[*]}{.kind}/{.metadata.name}/{.metadata.uid} {end}`))
}

// requireSameObjects lets usage records be added, because a metering window may end at any moment.
func (s *site) requireSameObjects(t harness.T, before []string) {
	require.Equal(t, before, slices.DeleteFunc(s.identities(t), func(identity string) bool {
		return strings.HasPrefix(identity, "InfraUsage/") && !slices.Contains(before, identity)
	}))
}

// each runs a step for all operators at once, and stops t if any of them failed.
func each(t harness.T, step func(operator string)) {
	var group sync.WaitGroup
	for _, operator := range charts.Operators {
		group.Go(func() { step(operator) })
	}
	group.Wait()
	if t.Failed() {
		t.FailNow()
	}
}
