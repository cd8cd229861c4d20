package observe

import (
	"cmp"
	"slices"
	"unique"
)

// LabelSet is an object's labels, sorted by key, for label selectors to match.
// Maps would be most of what a watch holds in memory.
type LabelSet []label

type label struct {
	key   unique.Handle[string]
	value string
}

// NewLabelSet copies labels.
func NewLabelSet(labels map[string]string) LabelSet {
	set := make(LabelSet, 0, len(labels))
	for key, value := range labels {
		set = append(set, label{key: unique.Make(key), value: value})
	}
	slices.SortFunc(set, func(a, b label) int { return cmp.Compare(a.key.Value(), b.key.Value()) })
	return set
}

// Lookup implements labels.Labels.
func (s LabelSet) Lookup(key string) (value string, found bool) {
	i, found := slices.BinarySearchFunc(s, key, func(l label, key string) int { return cmp.Compare(l.key.Value(), key) })
	if !found {
		return "", false
	}
	return s[i].value, true
}

// Has implements labels.Labels.
func (s LabelSet) Has(key string) bool {
	_, found := s.Lookup(key)
	return found
}

// Get implements labels.Labels.
func (s LabelSet) Get(key string) string {
	value, _ := s.Lookup(key)
	return value
}
