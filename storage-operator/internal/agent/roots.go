package agent

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"flotilla.dev/storage-operator/internal/store"
)

var errOutsideRoots = errors.New("outside the agent's roots")

// roots holds the stores in and below the --root directories.
type roots struct {
	paths []string

	mu     sync.Mutex
	stores map[string]*store.Store
}

func openRoots(paths []string) (*roots, error) {
	r := &roots{paths: paths, stores: map[string]*store.Store{}}
	for _, path := range paths {
		opened, err := store.Open(path)
		if err != nil {
			return nil, err
		}
		r.stores[path] = opened
	}
	for _, path := range paths {
		nested, err := r.stores[path].Nested()
		if err != nil {
			return nil, err
		}
		for _, dir := range nested {
			// A store that cannot be opened fails its own volumes, and no others.
			_, _ = r.storeAt(filepath.Join(path, dir))
		}
	}
	return r, nil
}

// storeAt returns the store for a provisioner's path.
func (r *roots) storeAt(path string) (*store.Store, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if opened := r.stores[path]; opened != nil {
		return opened, nil
	}
	for _, root := range r.paths {
		if dir, below := strings.CutPrefix(path, root+"/"); below && filepath.Clean(path) == path {
			opened, err := r.stores[root].OpenNested(dir)
			if err == nil {
				r.stores[path] = opened
			}
			return opened, err
		}
	}
	return nil, fmt.Errorf("%s is %w (%s): add it with --root, or change the StorageProvisioner's nodes", path, errOutsideRoots, strings.Join(r.paths, ", "))
}

func (r *roots) all() []*store.Store {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.stores))
}
