package classifier

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/harness"
	"flotilla.dev/test/soak"
)

const (
	soakPromise   = "no label changed by an outage, and no user's label touched"
	soakNamespace = "soak"
	soakGroup     = "soak.example.com"
	soakClusters  = 2
	// The user sets both of these labels, and a Classifier wants the second.
	usersKey, contestedKey = "team", "contested"
)

// Soak changes a managed cluster, Classifiers and the user's labels. SoakWithAgents
// does so in agent mode, where one API server is both clusters.
var (
	Soak           = soak.Scenario{Operator: operatorName, Promise: soakPromise, Start: func(r *soak.Rig) soak.Subject { return startSoak(r, false) }}
	SoakWithAgents = soak.Scenario{Operator: operatorName, Variant: "with agents", Promise: soakPromise, Start: func(r *soak.Rig) soak.Subject { return startSoak(r, true) }}
)

// soakRule is a Classifier that sets the label of its own name.
type soakRule struct {
	name string
	// want is the label's right value, or empty for none.
	want string
	// flip makes another value the right one, and returns it. Steady rules have none.
	flip func(*soakRule) string
}

type soakSubject struct {
	*soak.Rig
	management, managed *harness.Cluster
	rules               []*soakRule
	clusters            []*soakCluster
	// version is the resource version up to which the clusters' labels have been checked.
	version string
	serial  int
	cleared bool
}

func startSoak(r *soak.Rig, agents bool) soak.Subject {
	management := harness.StartClusterWithHistory(r, "secrets", AddToScheme)
	management.Install(r, operatorName)
	managed := management
	if !agents {
		managed = harness.StartCluster(r)
	}
	s := &soakSubject{Rig: r, management: r.Attach(management), managed: r.AttachRemote("managed cluster", managed)}
	for _, cluster := range []*harness.Cluster{management, managed} {
		cluster.Ensure(r, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: soakNamespace}})
	}
	managed.InstallKind(r, soakGroup, "v1", "Widget")
	managed.Bind(r, "cluster-admin", "soak")
	kubeconfig := s.managed.AccountKubeconfig(r, "soak")
	s.managed.Kubeconfig = harness.WriteFile(r, "kubeconfig", kubeconfig)

	for i := range soakClusters {
		secret := clusterSecret(soakNamespace, fmt.Sprint("cluster-", i), kubeconfig)
		secret.Labels[usersKey], secret.Labels[contestedKey] = "0", "0"
		management.Create(r, secret)
		s.version = secret.ResourceVersion
		s.clusters = append(s.clusters, &soakCluster{secret: secret, labels: labels.Merge(nil, secret.Labels), version: s.version, usersWrites: map[string]string{}})
	}
	s.addRules()
	if agents {
		s.startAgents()
	} else {
		r.StartManagers(s.management, operatorName, nil)
	}
	return s
}

func (s *soakSubject) startAgents() {
	s.StartManagers(s.management, operatorName, nil, enableAgents(s, s.management)...)
	var agents []*harness.Operator
	for _, cluster := range s.clusters {
		pod := awaitAgent(s, s.managed, waitReport(s, s.management, cluster.secret, exists))
		pod.start(s)
		agents = append(agents, &harness.Operator{Process: pod.Process, ProbeURL: pod.probeURL})
	}
	s.AddAgents(agents...)
}

// addRules makes rules of every sort, for a built-in kind and for a custom one,
// which a starting API server may deny. Each rule changes in one way only, so
// that no late news can make a wrong value look right.
func (s *soakSubject) addRules() {
	s.classify(contestedKey, "classifier", "")
	for _, kind := range []struct{ prefix, group, name string }{{"map-", "", "ConfigMap"}, {"widget-", soakGroup, "Widget"}} {
		object := func(name string) client.Object {
			u := &unstructured.Unstructured{}
			u.SetAPIVersion(metav1.GroupVersion{Group: kind.group, Version: "v1"}.String())
			u.SetKind(kind.name)
			u.SetNamespace(soakNamespace)
			u.SetName(name)
			return u
		}
		selector := func(filters string) string {
			return fmt.Sprintf("{group: %q, version: v1, kind: %s, namespace: %s, %s}", kind.group, kind.name, soakNamespace, filters)
		}
		add := func(name, want, filters string, flip func(*soakRule) string) {
			rule := &soakRule{name: kind.prefix + name, want: want, flip: flip}
			s.classify(rule.name, "yes", selector(filters))
			s.rules = append(s.rules, rule)
		}
		const steady = `evaluateCEL: [{name: steady, rule: "resource.metadata.name == 'steady'"}]`
		s.managed.Create(s, object("steady"))

		add("present", "yes", steady, nil)
		add("absent", "", "name: steady, maxCount: 0", nil)
		for i := range 3 {
			name := fmt.Sprint("object-", i)
			add(name, "", "name: "+name, func(rule *soakRule) string {
				if rule.want != "" {
					s.managed.Delete(s, object(name))
					return ""
				}
				s.managed.Create(s, object(name))
				return "yes"
			})
		}
		add("edited", "yes", steady, func(rule *soakRule) string {
			value := s.nextValue()
			s.classify(rule.name, value, selector(steady))
			return value
		})
		add("deleted", "yes", steady, func(rule *soakRule) string {
			if rule.want != "" {
				s.management.Delete(s, classifierNamed(rule.name))
				return ""
			}
			if slices.Contains(s.classifiers(), rule.name) {
				return "" // Its finalizer has yet to go.
			}
			s.classify(rule.name, "yes", selector(steady))
			return "yes"
		})
	}
}

// classify has no removal delay, which would hide a wrong result that is brief.
func (s *soakSubject) classify(name, value, selector string) {
	spec := fmt.Sprintf("classifierLabels: [{key: %s, value: %q}], removalDelay: 0s", name, value)
	if selector != "" {
		spec += ", deployedResourceConstraint: {resourceSelectors: [" + selector + "]}"
	}
	applyClassifier(s, s.management, name, spec)
}

func (s *soakSubject) nextValue() string {
	s.serial++
	return fmt.Sprint(s.serial)
}

// Change flips a rule only once all labels have followed its last flip, so that
// each label has one way to go. The user's writes race with the operator's.
func (s *soakSubject) Change() {
	if rule := soak.Pick(s.Rig, s.rules); rule.flip != nil && s.behind(rule) == nil {
		rule.want = rule.flip(rule)
		return
	}
	cluster, value := soak.Pick(s.Rig, s.clusters), s.nextValue()
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {%q: %q, %q: %[2]q}}}`, usersKey, value, contestedKey)
	require.NoError(s, s.management.Client.Patch(s.Context(), cluster.secret, client.RawPatch(types.MergePatchType, patch)))
	cluster.usersWrites[cluster.secret.ResourceVersion] = value
}

func (s *soakSubject) Clear() {
	for _, name := range s.classifiers() {
		s.management.Delete(s, classifierNamed(name))
	}
	for _, rule := range s.rules {
		rule.want = ""
	}
	s.cleared = true
}
