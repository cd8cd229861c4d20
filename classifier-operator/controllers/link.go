package controllers

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/classifier-operator/internal/agent"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/session"
	"flotilla.dev/pkg/remote"
)

// link is what the operator remembers of one cluster. Only that cluster's
// reconcile uses it, except where a field says otherwise.
type link struct {
	ref fleet.Ref
	// patchedVersion is the resource version on which labels were last patched.
	patchedVersion string

	// kubeconfig or problem is what was found at origin.
	origin     origin
	kubeconfig remote.Kubeconfig
	problem    *observe.Problem

	// At most one of these runs, according to the mode.
	session   *session.Session
	installer *agent.Installer
	// revoked and uninstall are the progress of taking an agent away.
	revoked   bool
	uninstall chan error

	// The lock of links guards these two.
	secret   types.NamespacedName
	released sets.Set[types.UID]
}

// origin is one version of one key of a Secret.
type origin struct {
	uid                  types.UID
	resourceVersion, key string
}

func (l *link) disconnect() {
	if l.session != nil {
		l.session.Close()
	}
	if l.installer != nil {
		l.installer.Close()
	}
	l.session, l.installer = nil, nil
}

// links holds the links of one kind of cluster. The zero value is ready to use.
type links struct {
	mu        sync.Mutex
	byCluster map[types.NamespacedName]*link
	bySecret  map[types.NamespacedName]sets.Set[types.NamespacedName]
}

// get returns a cluster's link, which it creates if need be.
func (l *links) get(ref fleet.Ref) *link {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byCluster == nil {
		l.byCluster, l.bySecret = map[types.NamespacedName]*link{}, map[types.NamespacedName]sets.Set[types.NamespacedName]{}
	}
	if l.byCluster[ref.NamespacedName] == nil {
		l.byCluster[ref.NamespacedName] = &link{ref: ref}
	}
	return l.byCluster[ref.NamespacedName]
}

func (l *links) remove(link *link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unfollow(link)
	delete(l.byCluster, link.ref.NamespacedName)
}

func (l *links) keys() []types.NamespacedName {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.byCluster))
}

// follow makes changes to a Secret wake the link's cluster.
func (l *links) follow(link *link, secret types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unfollow(link)
	if link.secret = secret; l.bySecret[secret] == nil {
		l.bySecret[secret] = sets.New[types.NamespacedName]()
	}
	l.bySecret[secret].Insert(link.ref.NamespacedName)
}

func (l *links) unfollow(link *link) {
	if l.bySecret[link.secret].Delete(link.ref.NamespacedName).Len() == 0 {
		delete(l.bySecret, link.secret)
	}
}

func (l *links) usersOf(secret types.NamespacedName) []types.NamespacedName {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.bySecret[secret].UnsortedList()
}

func (l *links) swapReleased(link *link, released sets.Set[types.UID]) (before sets.Set[types.UID]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, link.released = link.released, released
	return before
}

// hasReleased reports whether a cluster is known to be done with a deleted Classifier.
func (l *links) hasReleased(cluster types.NamespacedName, classifier types.UID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	link := l.byCluster[cluster]
	return link != nil && link.released.Has(classifier)
}
