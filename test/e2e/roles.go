package e2e

import (
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

// offMainPath lists each role's permissions that the main paths do not need, by what does.
var offMainPath = map[string][]string{
	"classifier-operator-manager": {
		"get clusters", // Reading past a cache that is behind.
		"get sveltosclusters", "list sveltosclusters", "watch sveltosclusters", "patch sveltosclusters",
	},
	// The agents' accounts are outside the audited namespace.
	"classifier-operator-agent": {"list classifiers", "watch classifiers"},
	"dns-monitor-manager":       {"get namespaces"}, // Reading past a cache that is behind.
	"infra-operator-manager": {
		"patch secrets",      // A changed SSH user.
		"get infrausages",    // A lost reply.
		"delete infrausages", // Retention.
	},
	"storage-operator-manager": {
		"get nodes", "get caches", // Reading past a cache that is behind.
		"patch caches",                                                               // Finalizers.
		"patch storageprovisioners/status", "create pods", "get pods", "delete pods", // Custom provisioners.
		"get secrets", // Registries.
	},
	"storage-operator-agent": {"get secrets"}, // Registries.
}

// requireVerbsUsed compares the roles with the audit log.
func (s *site) requireVerbsUsed(t harness.T) {
	var unused []string
	requests := s.Requests(t, time.Time{}, func(harness.Request) bool { return true })
	for _, operator := range charts.Operators {
		documents, err := manifest.ReadFile(harness.Path(operator, "config", "rbac", "role.yaml"), nil)
		require.NoError(t, err)
		for _, document := range documents {
			var role rbacv1.Role
			require.NoError(t, document.Decode(&role))
			used := usedBy(strings.Replace(role.Name, "agent-issuer", "manager", 1), requests).Insert(offMainPath[role.Name]...)
			for _, permission := range permissions(role) {
				if !used.Has(permission) {
					unused = append(unused, role.Name+": "+permission)
				}
			}
		}
	}
	require.Empty(t, unused, "permissions that nothing used")
}

func usedBy(account string, requests []harness.Request) sets.Set[string] {
	// Whether a recorder patches depends on whether an Event happens to repeat.
	used := sets.New("patch events")
	for _, r := range requests {
		if r.Account != account {
			continue
		}
		used.Insert(r.Verb + " " + r.Resource)
		switch {
		case r.Verb == "watch": // An informer lists where the server cannot stream.
			used.Insert("list " + r.Resource)
		case r.Verb == "patch" && r.Code == http.StatusCreated:
			used.Insert("create " + r.Resource)
		}
	}
	return used
}

func permissions(role rbacv1.Role) (all []string) {
	for _, rule := range role.Rules {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				all = append(all, verb+" "+resource)
			}
		}
	}
	return all
}
