package ownership

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/rule"
)

type labelMap = map[string]string

// The results that a Classifier can have.
var (
	match       = v1alpha1.ClassifierResult{Result: v1alpha1.Match}
	noMatch     = v1alpha1.ClassifierResult{Result: v1alpha1.NoMatch}
	removalDue  = v1alpha1.ClassifierResult{Result: v1alpha1.NoMatch, RemovalDue: true}
	unreachable = v1alpha1.ClassifierResult{Result: v1alpha1.Unknown, Reason: v1alpha1.ReasonUnreachable}
	pending     = v1alpha1.ClassifierResult{Result: v1alpha1.Unknown, Reason: v1alpha1.ReasonPending}
)

// world is one cluster and the Classifiers, oldest first.
type world struct {
	State
	rules   rule.Set
	results map[string]v1alpha1.ClassifierResult
}

func (w *world) decide() Plan {
	return Decide(w.State, w.rules, w.rules.Results(func(r *rule.Rule) v1alpha1.ClassifierResult {
		result := w.results[r.Name]
		result.ClassifierName = r.Name
		return result
	}))
}

func TestWhoGetsAKey(t *testing.T) {
	for name, c := range map[string]struct {
		label, owner         string
		old, young           v1alpha1.ClassifierResult
		youngAdopts          bool
		wantLabel, wantOwner string
	}{
		"the oldest match takes a free key":     {old: match, young: match, wantLabel: "old", wantOwner: "old"},
		"an older pending claim is waited for":  {old: pending, young: match},
		"an older unknown claim is not":         {old: unreachable, young: match, wantLabel: "young", wantOwner: "young"},
		"an owner is not displaced by age":      {label: "young", owner: "young", old: match, young: match, wantLabel: "young", wantOwner: "young"},
		"an owner repairs an edit":              {label: "edited", owner: "old", old: match, young: noMatch, wantLabel: "old", wantOwner: "old"},
		"an unknown owner does not":             {label: "edited", owner: "old", old: unreachable, young: match, wantLabel: "edited", wantOwner: "old"},
		"a key is held during the delay":        {label: "old", owner: "old", old: noMatch, young: match, wantLabel: "old", wantOwner: "old"},
		"then it passes to a match":             {label: "old", owner: "old", old: removalDue, young: match, wantLabel: "young", wantOwner: "young"},
		"or unchanged to an unknown claim":      {label: "old", owner: "old", old: removalDue, young: unreachable, wantLabel: "old", wantOwner: "young"},
		"or it is removed":                      {label: "old", owner: "old", old: removalDue, young: noMatch},
		"a user's label is not taken if equal":  {label: "old", old: match, young: match, wantLabel: "old"},
		"but it can be adopted":                 {label: "mine", old: match, young: match, youngAdopts: true, wantLabel: "young", wantOwner: "young"},
		"though only by a match":                {label: "mine", old: match, young: removalDue, youngAdopts: true, wantLabel: "mine"},
		"an absent owner's label stays":         {label: "kept", owner: "gone", old: removalDue, young: unreachable, wantLabel: "kept", wantOwner: "gone"},
		"until a matching Classifier claims it": {label: "kept", owner: "gone", old: noMatch, young: match, wantLabel: "young", wantOwner: "young"},
	} {
		w := world{
			State:   State{Labels: labelMap{"k": c.label}, Owners: labelMap{"k": c.owner}},
			rules:   rule.Set{{Name: "old", Labels: labelMap{"k": "old"}}, {Name: "young", Labels: labelMap{"k": "young"}, Adopt: c.youngAdopts}},
			results: map[string]v1alpha1.ClassifierResult{"old": c.old, "young": c.young},
		}
		for _, m := range []labelMap{w.Labels, w.Owners} {
			maps.DeleteFunc(m, func(_, value string) bool { return value == "" })
		}
		plan := w.decide()
		require.Equal(t, []string{c.wantLabel, c.wantOwner}, []string{plan.Labels["k"], plan.Owners["k"]}, name)
	}
}

func TestRandomHistories(t *testing.T) {
	keys := []string{"a", "b", "c"}
	key, value := rapid.SampledFrom(keys), rapid.SampledFrom([]string{"", "x", "y"})
	name := rapid.SampledFrom([]string{"one", "two", "three", "four"})
	result := rapid.SampledFrom([]v1alpha1.ClassifierResult{match, match, noMatch, removalDue, unreachable, pending})

	rapid.Check(t, func(t *rapid.T) {
		w := world{State: State{Labels: labelMap{}, Owners: labelMap{}}, results: map[string]v1alpha1.ClassifierResult{}}
		// users is kept apart from the planner's own record: the labels that a user set on a free key.
		users := labelMap{}
		find := func(name string) int {
			return slices.IndexFunc(w.rules, func(r *rule.Rule) bool { return r.Name == name })
		}
		wants := func(name, key string) bool {
			if i := find(name); i >= 0 {
				_, wanted := w.rules[i].Labels[key]
				return wanted
			}
			return false
		}
		anyClaim := func(key string, accept func(*rule.Rule) bool) bool {
			return slices.ContainsFunc(w.rules, func(r *rule.Rule) bool { return wants(r.Name, key) && accept(r) })
		}

		t.Repeat(map[string]func(*rapid.T){
			"apply": func(t *rapid.T) {
				r := &rule.Rule{Name: name.Draw(t, "name"), Labels: rapid.MapOfN(key, value, 1, 3).Draw(t, "labels"), Adopt: rapid.IntRange(0, 4).Draw(t, "adopt") == 4}
				if i := find(r.Name); i >= 0 {
					w.rules[i] = r
				} else {
					w.rules = append(w.rules, r)
				}
				w.results[r.Name] = result.Draw(t, "result")
			},
			"delete": func(t *rapid.T) {
				if i := find(name.Draw(t, "name")); i >= 0 && rapid.Bool().Draw(t, "finalizer") {
					w.rules[i] = &rule.Rule{Name: w.rules[i].Name, Deleting: true}
				} else if i >= 0 {
					w.rules = slices.Delete(w.rules, i, i+1)
				}
			},
			"evaluate": func(t *rapid.T) { w.results[name.Draw(t, "name")] = result.Draw(t, "result") },
			"label": func(t *rapid.T) {
				k := key.Draw(t, "key")
				if w.Labels[k] = value.Draw(t, "value"); w.Owners[k] == "" {
					users[k] = w.Labels[k]
				}
			},
			"unlabel": func(t *rapid.T) {
				k := key.Draw(t, "key")
				delete(w.Labels, k)
				delete(users, k)
			},
			"reconcile": func(t *rapid.T) {
				before, plan := w.State, w.decide()
				w.State = plan.State
				require.Equal(t, !maps.Equal(before.Labels, w.Labels) || !maps.Equal(before.Owners, w.Owners), plan.Writes())
				require.False(t, w.decide().Writes(), "a second reconcile writes")

				for _, k := range keys {
					_, had := before.Labels[k]
					_, has := w.Labels[k]
					untouched := had == has && before.Labels[k] == w.Labels[k]
					was, owner := before.Owners[k], w.Owners[k]
					if anyClaim(k, func(r *rule.Rule) bool { return r.Adopt && r.Name == owner && w.results[owner] == match }) {
						delete(users, k)
					}
					if _, isUsers := users[k]; isUsers {
						require.True(t, untouched && owner == "", "the user's label %s changed", k)
					}
					if wants(was, k) && w.results[was] != match && w.results[was] != removalDue {
						require.True(t, untouched && owner == was, "%s changed while its owner was unknown or within its delay", k)
					}
					if has && !untouched {
						require.Equal(t, match, w.results[owner], "%s was set without a match", k)
					}
					if had && !has {
						require.False(t, anyClaim(k, func(r *rule.Rule) bool { return w.results[r.Name].Result != v1alpha1.NoMatch }), "%s had a gap", k)
					}
					if i := find(owner); i >= 0 {
						require.True(t, wants(owner, k), "%s is stranded", k)
						require.True(t, w.results[owner] != match || has && w.Labels[k] == w.rules[i].Labels[k], "%s was not repaired", k)
					}
				}
			},
			"outage": func(t *rapid.T) {
				w.State = w.decide().State
				maps.DeleteFunc(users, func(k, _ string) bool { return w.Owners[k] != "" }) // Adoption is checked above.
				for _, r := range w.rules {
					if rapid.Bool().Draw(t, "affected") {
						w.results[r.Name] = unreachable
					}
				}
				for _, step := range w.decide().Steps {
					require.True(t, !step.Writes() || w.results[step.Classifier] == match, "Unknown caused %+v", step)
				}
			},
		})
	})
}

func TestDamagedOwnersFreezeEverything(t *testing.T) {
	for _, text := range []string{"", "{", `["a"]`, `{"k": 1}`, `{"k": ""}`, `{"not a key": "one"}`} {
		w := world{
			State:   StateOf(&metav1.ObjectMeta{Annotations: labelMap{v1alpha1.OwnersAnnotation: text}}),
			rules:   rule.Set{{Name: "one", Labels: labelMap{"k": "v"}}},
			results: map[string]v1alpha1.ClassifierResult{"one": match},
		}
		require.Equal(t, []Step{{Action: Refuse, Key: "k", Value: "v", Classifier: "one", Why: errDamaged.Error()}}, w.decide().Steps, text)
	}
}

func TestPatchNamesOnlyWhatChanges(t *testing.T) {
	object := &metav1.ObjectMeta{ResourceVersion: "7", Labels: labelMap{"same": "1", "old": "1"}}
	require.JSONEq(t,
		`{"metadata": {"resourceVersion": "7", "labels": {"old": null, "new": ""}, "annotations": {"classifier.flotilla.dev/owners": "{\"new\":\"one\"}"}}}`,
		string(State{Labels: labelMap{"same": "1", "new": ""}, Owners: labelMap{"new": "one"}}.PatchFrom(object)))
	require.JSONEq(t,
		`{"metadata": {"resourceVersion": "7", "labels": {"same": null, "old": null}, "annotations": {"classifier.flotilla.dev/owners": null}}}`,
		string(State{}.PatchFrom(object)))
}
