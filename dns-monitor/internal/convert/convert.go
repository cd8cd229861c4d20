// Package convert turns the configuration of haproxy-dyna-configure into an SNIProxy.
package convert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/manifest"
	"flotilla.dev/pkg/names"
)

// The values that were built into haproxy-dyna-configure.
const (
	// DefaultNamespace is where it ran.
	DefaultNamespace  = "vsphere-infra-helpers"
	defaultBaseDomain = "vmc-ci.devcluster.openshift.com"
	allowedNetwork    = "10.0.0.0/8"
)

type settings struct {
	BaseDomain      string          `json:"base-domain"`
	HAProxyHeader   json.RawMessage `json:"haproxy-header"`
	MonitorRanges   json.RawMessage `json:"monitor-ranges"`
	CheckTimeout    json.RawMessage `json:"check-timeout"`
	SubnetsJSONPath json.RawMessage `json:"subnets-json-path"`
}

type file struct {
	settings
	Nested settings `json:"monitor-config"`
}

// Proxy returns the SNIProxy for a configuration, and a warning for each key that it drops.
func Proxy(document manifest.Document, name, namespace string) (*v1alpha1.SNIProxy, []string, error) {
	var f file
	if err := document.Decode(&f); err != nil {
		return nil, nil, err
	}
	baseDomain, err := f.baseDomain()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", document.Source, err)
	}
	return &v1alpha1.SNIProxy{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "SNIProxy"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1alpha1.SNIProxySpec{
			AdminNamespace:  namespace,
			AllowedNetworks: []string{allowedNetwork},
			Discovery:       &v1alpha1.Discovery{BaseDomain: baseDomain},
		},
	}, f.warnings(), nil
}

func (f file) baseDomain() (string, error) {
	top, nested := normalize(f.BaseDomain), normalize(f.Nested.BaseDomain)
	if top != "" && nested != "" && top != nested {
		return "", fmt.Errorf("base-domain is %q at the top level and %q under monitor-config; keep one", f.BaseDomain, f.Nested.BaseDomain)
	}
	domain := cmp.Or(top, nested, defaultBaseDomain)
	if len(domain) > v1alpha1.MaxBaseDomain {
		return "", fmt.Errorf("base-domain is longer than %d characters", v1alpha1.MaxBaseDomain)
	}
	if slices.ContainsFunc(strings.Split(domain, "."), func(label string) bool { return len(validation.IsDNS1123Label(label)) > 0 }) {
		return "", fmt.Errorf("base-domain %q is not a DNS name: each label has 1 to %d letters, digits and inner hyphens", domain, names.MaxLabel)
	}
	return domain, nil
}

func normalize(domain string) string {
	domain = strings.ToLower(strings.TrimSpace(domain))
	if domain == "." {
		return domain // An error, and not the empty name that stands for the default.
	}
	return strings.TrimSuffix(domain, ".")
}

func (f file) warnings() []string {
	const scanner = "it belonged to the address scanner, which was disabled"
	var warnings []string
	for _, dropped := range []struct {
		key         string
		top, nested json.RawMessage
		why         string
	}{
		{"haproxy-header", f.HAProxyHeader, f.Nested.HAProxyHeader, "the agent generates the whole configuration"},
		{"monitor-ranges", f.MonitorRanges, f.Nested.MonitorRanges, scanner},
		{"check-timeout", f.CheckTimeout, f.Nested.CheckTimeout, scanner},
		{"subnets-json-path", f.SubnetsJSONPath, f.Nested.SubnetsJSONPath, scanner},
	} {
		if dropped.top != nil || dropped.nested != nil {
			warnings = append(warnings, dropped.key+" is dropped: "+dropped.why)
		}
	}
	return warnings
}
