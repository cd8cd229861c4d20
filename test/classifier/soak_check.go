package classifier

import (
	"cmp"
	"context"
	"fmt"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// soakCluster is a cluster's Secret, as far as its history has been checked.
type soakCluster struct {
	secret  *corev1.Secret
	labels  map[string]string
	version string
	// usersWrites holds the value that the user gave both of their labels, by resource version.
	usersWrites map[string]string
}

// Check replays every version of the clusters' Secrets since the last check, so
// that it also sees a label that was wrong for a moment.
func (s *soakSubject) Check() error {
	ctx, cancel := context.WithTimeout(s.Context(), harness.Timeout)
	defer cancel()
	var latest corev1.SecretList
	require.NoError(s, s.management.Client.List(ctx, &latest, client.InNamespace(soakNamespace)))
	require.Len(s, latest.Items, len(s.clusters))
	history, err := s.management.Client.Watch(ctx, &corev1.SecretList{}, &client.ListOptions{Namespace: soakNamespace, Raw: &metav1.ListOptions{ResourceVersion: s.version}})
	require.NoError(s, err)
	defer history.Stop()

	// Versions come in order, so none is passed before each Secret has reached its listed one.
	byName := map[string]*soakCluster{}
	for _, cluster := range s.clusters {
		byName[cluster.secret.Name] = cluster
	}
	for _, listed := range latest.Items {
		for byName[listed.Name].version != listed.ResourceVersion {
			event := <-history.ResultChan()
			secret, ok := event.Object.(*corev1.Secret)
			require.True(s, ok, "the history broke off: %+v", event)
			if err := s.replay(byName[secret.Name], secret); err != nil {
				return err
			}
		}
	}
	s.version = latest.ResourceVersion
	return nil
}

func (s *soakSubject) replay(cluster *soakCluster, next *corev1.Secret) error {
	for _, key := range []string{usersKey, contestedKey, v1alpha1.ClusterLabel} {
		want := cluster.labels[key]
		if key != v1alpha1.ClusterLabel {
			want = cmp.Or(cluster.usersWrites[next.ResourceVersion], want)
		}
		if next.Labels[key] != want {
			return fmt.Errorf("the user's label %s=%s on %s became %q", key, want, next.Name, next.Labels[key])
		}
	}
	for _, rule := range s.rules {
		if from, to := cluster.labels[rule.name], next.Labels[rule.name]; to != from && to != rule.want {
			return fmt.Errorf("the label %s on %s went from %q to %q, although %q is right", rule.name, next.Name, from, to, rule.want)
		}
	}
	cluster.labels, cluster.version = next.Labels, next.ResourceVersion
	return nil
}

// behind names a cluster whose label has yet to follow a rule.
func (s *soakSubject) behind(rule *soakRule) error {
	for _, cluster := range s.clusters {
		if value := cluster.labels[rule.name]; value != rule.want {
			return fmt.Errorf("the label %s on %s is %q, not %q", rule.name, cluster.secret.Name, value, rule.want)
		}
	}
	return nil
}

func (s *soakSubject) classifiers() (names []string) {
	var list v1alpha1.ClassifierList
	require.NoError(s, s.management.Client.List(s.Context(), &list))
	for _, classifier := range list.Items {
		names = append(names, classifier.Name)
	}
	return names
}

func (s *soakSubject) Settled() error {
	for _, rule := range s.rules {
		if err := s.behind(rule); err != nil {
			return err
		}
	}
	if left := s.classifiers(); s.cleared && left != nil {
		return fmt.Errorf("the deleted Classifiers %v are still there", left)
	}
	return nil
}
