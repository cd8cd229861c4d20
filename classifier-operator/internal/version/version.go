// Package version compares Kubernetes versions. Vendors' suffixes would sort as
// pre-releases under semantic versioning, below the release that they are, so
// suffixes are ignored.
package version

import (
	"errors"
	"regexp"
	"slices"
	"strconv"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

// Version is major and minor, and the patch if one was given.
type Version []int

var syntax = regexp.MustCompile(`^[vV]?([0-9]{1,9})\.([0-9]{1,9})(?:\.(?:([0-9]{1,9})|[xX]))?(?:[-+].*)?$`)

// Parse reads [v]MAJOR.MINOR[.PATCH][suffix], where PATCH may be x.
func Parse(text string) (Version, error) {
	groups := syntax.FindStringSubmatch(text)
	if groups == nil {
		return nil, errors.New("must be a version like 1.30, 1.30.x or v1.30.4")
	}
	var version Version
	for _, group := range groups[1:] {
		if number, err := strconv.Atoi(group); err == nil {
			version = append(version, number)
		}
	}
	return version, nil
}

// Satisfies compares v with as many parts as bound has.
func (v Version) Satisfies(comparison v1alpha1.Comparison, bound Version) bool {
	parts := make([]int, len(bound))
	copy(parts, v)
	order := slices.Compare(parts, bound)
	switch comparison {
	case v1alpha1.Equal:
		return order == 0
	case v1alpha1.NotEqual:
		return order != 0
	case v1alpha1.GreaterThan:
		return order > 0
	case v1alpha1.GreaterThanOrEqualTo:
		return order >= 0
	case v1alpha1.LessThan:
		return order < 0
	case v1alpha1.LessThanOrEqualTo:
		return order <= 0
	}
	return false
}
