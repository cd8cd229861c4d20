package convert

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/pkg/manifest"
)

func convertText(t *testing.T, text string) (baseDomain string, warnings []string, err error) {
	documents, err := manifest.Read("config.yaml", strings.NewReader(text))
	require.NoError(t, err)
	proxy, warnings, err := Proxy(documents[0], "default", DefaultNamespace)
	if err != nil {
		return "", nil, err
	}
	return proxy.Spec.Discovery.BaseDomain, warnings, nil
}

func TestBaseDomain(t *testing.T) {
	for text, want := range map[string]string{
		"base-domain: ci.test":                                          "ci.test",
		"monitor-config:\n  base-domain: ci.test":                       "ci.test",
		"\ufeff---\r\nbase-domain: ' CI.Test. '\r\n":                    "ci.test",
		"base-domain: ci.test\nmonitor-config: {check-timeout: 1}":      "ci.test",
		"base-domain: ci.test.\nmonitor-config: {base-domain: ci.test}": "ci.test",
		"monitor-config:": defaultBaseDomain,
		"base-domain:":    defaultBaseDomain,
	} {
		got, _, err := convertText(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestRefusals(t *testing.T) {
	for text, cause := range map[string]string{
		"base_domain: ci.test":                                       `unknown field "base_domain"`,
		"monitor-config: {basedomain: ci.test}":                      `unknown field "monitor-config.basedomain"`,
		"base-domain: a.test\nmonitor-config: {base-domain: b.test}": "keep one",
		"base-domain: [ci.test]":                                     "base-domain",
		"base-domain: https://ci.test":                               "is not a DNS name",
		"base-domain: .":                                             "is not a DNS name",
		"base-domain: " + strings.Repeat("a.", 90) + "test":          "longer than 180",
	} {
		_, _, err := convertText(t, text)
		require.ErrorContains(t, err, cause, text)
		assert.ErrorContains(t, err, "config.yaml")
	}
}

func TestEachDroppedKeyIsNamedOnce(t *testing.T) {
	_, warnings, err := convertText(t, "check-timeout: 1\nhaproxy-header: x\nmonitor-config: {check-timeout: 1, monitor-ranges: [], subnets-json-path: x}")
	require.NoError(t, err)
	var keys []string
	for _, warning := range warnings {
		keys = append(keys, strings.Fields(warning)[0])
	}
	assert.Equal(t, []string{"haproxy-header", "monitor-ranges", "check-timeout", "subnets-json-path"}, keys)
}
