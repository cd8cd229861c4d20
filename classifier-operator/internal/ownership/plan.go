// Package ownership decides which labels a cluster's object gets and loses.
package ownership

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/rule"
)

// Action is what happens to one key.
type Action string

// The actions, of which the first three alter the label.
const (
	Add    Action = "Add"
	Change Action = "Change"
	Remove Action = "Remove"
	// Transfer alters only its owner.
	Transfer Action = "Transfer"
	// Hold leaves an owned label as it is, although its owner does not match.
	Hold Action = "Hold"
	// Refuse denies a key to a Classifier that matches.
	Refuse Action = "Refuse"
)

// Step is one decision about one key.
type Step struct {
	Action Action `json:"action"`
	Key    string `json:"key"`
	// Value is the new, the wanted or the last one.
	Value      string `json:"value"`
	Classifier string `json:"classifier"`
	Why        string `json:"why"`
}

// Writes reports whether the step alters the cluster's object.
func (s Step) Writes() bool { return s.Action != Hold && s.Action != Refuse }

// Plan is the next state and the steps to it, sorted by key.
type Plan struct {
	State
	Steps []Step
}

// Writes reports whether the plan alters the cluster's object.
func (p Plan) Writes() bool { return slices.ContainsFunc(p.Steps, Step.Writes) }

// Failed returns the plan as it stands when its write was denied.
func (p Plan) Failed(current State, why string) Plan {
	failed := Plan{State: current, Steps: slices.Clone(p.Steps)}
	for i, step := range failed.Steps {
		if step.Writes() {
			failed.Steps[i].Action, failed.Steps[i].Why = Refuse, why
		}
	}
	return failed
}

// claim is a Classifier and its result for the cluster.
type claim struct {
	*rule.Rule
	result v1alpha1.ClassifierResult
}

func (c *claim) matches() bool { return c.result.Result == v1alpha1.Match }
func (c *claim) unknown() bool { return c.result.Result == v1alpha1.Unknown }
func (c *claim) pending() bool { return c.unknown() && c.result.Reason == v1alpha1.ReasonPending }

// Decide plans one write. Deciding again on its outcome plans none.
func Decide(current State, rules rule.Set, results []v1alpha1.ClassifierResult) Plan {
	plan := Plan{State: State{Labels: map[string]string{}, Owners: map[string]string{}, Damaged: current.Damaged}}
	maps.Copy(plan.Labels, current.Labels)
	maps.Copy(plan.Owners, current.Owners)

	byName, byKey := map[string]*claim{}, map[string][]*claim{}
	for _, r := range rules {
		byName[r.Name] = &claim{Rule: r, result: r.Find(results)}
		for key := range r.Labels {
			byKey[key] = append(byKey[key], byName[r.Name])
		}
	}
	for _, key := range sets.List(sets.KeySet(byKey).Union(sets.KeySet(current.Owners))) {
		contest{plan: &plan, key: key, claims: byKey[key]}.decide(byName[current.Owners[key]])
	}
	return plan
}

// Freeze is the plan for a cluster whose object must not be touched.
func Freeze(current State, why string) Plan {
	plan := Plan{State: current}
	for _, key := range slices.Sorted(maps.Keys(current.Owners)) {
		contest{plan: &plan, key: key}.note(Hold, current.Owners[key], why)
	}
	return plan
}

// contest is the decision about one key.
type contest struct {
	plan *Plan
	key  string
	// claims are those that want the key, oldest first.
	claims []*claim
}

// decide takes the key's owner, which is nil if none is recorded or it does not exist.
func (c contest) decide(owner *claim) {
	obstacle := ""
	switch {
	case c.plan.Damaged:
		obstacle = errDamaged.Error()
	case owner == nil:
		obstacle = c.award()
	case owner.Deleting:
		c.release(owner, "is being deleted")
	case !slices.Contains(c.claims, owner):
		c.release(owner, "no longer sets it")
	case owner.matches():
		c.set(owner, "matches")
	case owner.unknown():
		c.note(Hold, owner.Name, fmt.Sprintf("the result of Classifier %s is Unknown (%s)", owner.Name, owner.result.Reason))
	case owner.result.RemovalDue:
		c.release(owner, fmt.Sprintf("has not matched for %s (%s)", owner.RemovalDelay, owner.result.Message))
	default:
		c.note(Hold, owner.Name, fmt.Sprintf("Classifier %s has not matched for less than %s", owner.Name, owner.RemovalDelay))
	}
	if obstacle == "" {
		obstacle = "the key is owned by Classifier " + c.plan.Owners[c.key]
	}
	for _, loser := range c.claims {
		if loser.matches() && loser.Name != c.plan.Owners[c.key] {
			c.plan.Steps = append(c.plan.Steps, Step{Action: Refuse, Key: c.key, Value: loser.Labels[c.key], Classifier: loser.Name, Why: obstacle})
		}
	}
}

// award gives away a key that has no owner, or else says what is in the way.
func (c contest) award() (obstacle string) {
	_, labelled := c.plan.Labels[c.key]
	absentOwner, recorded := c.plan.Owners[c.key]
	usersOwn := labelled && !recorded
	if usersOwn {
		obstacle = "the label was set by somebody else: remove it, or set adoptExistingLabels"
	}
	for _, candidate := range c.claims {
		if usersOwn && !candidate.Adopt {
			continue
		}
		if candidate.matches() {
			c.set(candidate, "matches")
			return ""
		}
		if candidate.pending() {
			obstacle = "the key waits for the result of the older Classifier " + candidate.Name
			break
		}
	}
	if recorded {
		c.note(Hold, absentOwner, fmt.Sprintf("its owner, Classifier %s, does not exist", absentOwner))
	}
	return obstacle
}

// release hands the key on without a gap, and removes it only if no other
// Classifier matches or might.
func (c contest) release(owner *claim, cause string) {
	cause = fmt.Sprintf("Classifier %s %s", owner.Name, cause)
	_, labelled := c.plan.Labels[c.key]
	if i := slices.IndexFunc(c.claims, (*claim).matches); i >= 0 {
		c.set(c.claims[i], "matches, and "+cause)
	} else if i := slices.IndexFunc(c.claims, (*claim).unknown); i >= 0 && labelled {
		c.plan.Owners[c.key] = c.claims[i].Name
		c.note(Transfer, c.claims[i].Name, fmt.Sprintf("Classifier %s may match, and %s", c.claims[i].Name, cause))
	} else {
		c.note(Remove, owner.Name, cause)
		delete(c.plan.Labels, c.key)
		delete(c.plan.Owners, c.key)
	}
}

func (c contest) set(owner *claim, cause string) {
	action := Transfer
	switch value, labelled := c.plan.Labels[c.key]; {
	case !labelled:
		action = Add
	case value != owner.Labels[c.key]:
		action = Change
	case c.plan.Owners[c.key] == owner.Name:
		return
	}
	c.plan.Labels[c.key], c.plan.Owners[c.key] = owner.Labels[c.key], owner.Name
	c.note(action, owner.Name, fmt.Sprintf("Classifier %s %s", owner.Name, cause))
}

func (c contest) note(action Action, classifier, why string) {
	c.plan.Steps = append(c.plan.Steps, Step{Action: action, Key: c.key, Value: c.plan.Labels[c.key], Classifier: classifier, Why: why})
}
