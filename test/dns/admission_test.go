package dns

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// tryCreate returns what the API server would store. It stores nothing, so no
// manager ever sees these objects' networks and servers.
func tryCreate(t *testing.T, text string, into client.Object) error {
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &object.Object))
	if err := shared.Client.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
		return err
	}
	require.NoError(t, shared.Client.Scheme().Convert(object, into, nil))
	return nil
}

func TestScenario14_ConvertedFilesAreAdmitted(t *testing.T) {
	t.Parallel()
	for file, baseDomain := range map[string]string{
		harness.Example(t, operator, "monitor-config.yaml"):       "ci.example.com",
		"base-domain: Flat.Example.com.\r\nhaproxy-header: x\r\n": "flat.example.com",
		"monitor-config:\n  haproxy-header: |\n    global\n---\n": "vmc-ci.devcluster.openshift.com",
	} {
		result := harness.Command{Path: harness.Binary(t, operator), Args: []string{"convert", "-"}, Stdin: file}.Run(t)
		require.Zero(t, result.ExitCode, result.Stderr)
		require.Contains(t, result.Stderr, "Warning: haproxy-header is dropped")
		var proxy v1alpha1.SNIProxy
		require.NoError(t, tryCreate(t, result.Stdout, &proxy))

		require.Equal(t, "default", proxy.Name)
		want := v1alpha1.SNIProxySpec{
			AdminNamespace:  "vsphere-infra-helpers",
			AllowedNetworks: []string{"10.0.0.0/8"},
			Discovery:       &v1alpha1.Discovery{BaseDomain: baseDomain, NamespacePrefix: new("ci-ln-"), EnvVar: "JOB_NAME_HASH"},
			DNS:             v1alpha1.DNS{Record: "api-int"},
			Listeners: []v1alpha1.Listener{
				{Name: api, Port: 16443, TargetPort: 6443, Hosts: []string{"*"}, AddressOffsets: []int32{0}},
				{Name: ingress, Port: 10443, TargetPort: 443, Hosts: []string{"*"}, AddressOffsets: []int32{0, 1}},
			},
		}
		want.IdleTimeout.Duration, want.DNS.RetryInterval.Duration, want.DNS.MaxInterval.Duration = time.Hour, 2*time.Second, time.Minute
		require.Equal(t, want, proxy.Spec)
	}
}

func TestScenario14_InvalidProxiesAreRefused(t *testing.T) {
	t.Parallel()
	const prefix, servers, listener = "namespacePrefix: ci-ln-", `servers: ["10.0.0.2:53"]`, "targetPort: 6443"
	for _, c := range []struct{ old, new, refusal string }{
		{"10.0.0.0/8", `"fd00::/8", 0.0.0.0/0`, ""},
		{"10.0.0.0/8", "10.0.0.0/33", "must be a CIDR"},
		{"10.0.0.0/8", "10.0.0.0", "must be a CIDR"},
		{"10.0.0.0/8", "10.1.2.3/8", "without host bits"},
		{"10.0.0.0/8", `"::ffff:10.0.0.0/104"`, "must be a CIDR"},
		{"10.0.0.0/8", "", "at least 1 items"},
		{"port: 10443", "port: 16443", "a port of its own"},
		{"port: 10443", "port: 65536", "less than or equal to 65535"},
		{"name: ingress", "name: api", "Duplicate value"},
		{"name: ingress", `name: "a\n  bind :80"`, "one DNS label"},
		{"name: ci", "name: " + strings.Repeat("n", 63), ""},
		{"name: ci", "name: " + strings.Repeat("n", 64), "at most 63 characters"},
		{"proxy-system", "Proxy-System", "name of a namespace"},
		{"ci.example.com", "CI.example.com", "lower case"},
		{"ci.example.com", "ci.example.com.", "trailing dot"},
		{prefix, `namespacePrefix: ""`, ""},
		{prefix, "namespacePrefix: ci-*", "without wildcards"},
		{prefix, `envVar: "A B"`, "environment variable"},
		{prefix, "namespaceSelector: {matchLabels: {example.com/team: a}}", ""},
		{prefix, `namespaceSelector: {matchLabels: {"a b": c}}`, "label key"},
		{prefix, "namespaceSelector: {matchExpressions: [{key: a, operator: In}]}", "need values"},
		{listener, listener + `, hosts: [api, "*.apps"]`, ""},
		{listener, listener + `, hosts: ["api.*"]`, "only the first may be *"},
		{listener, listener + `, hosts: ["api\n"]`, "only the first may be *"},
		{listener, listener + ", addressOffsets: [256]", "less than or equal to 255"},
		{servers, `servers: ["[fd00::2]:53"]`, ""},
		{servers, "servers: [10.0.0.2]", "must be IP:port"},
		{servers, `servers: ["dns.example.com:53"]`, "must be IP:port"},
		{servers, `servers: ["10.0.0.256:53"]`, "must be IP:port"},
		{servers, `servers: ["10.0.0.2:65536"]`, "must be IP:port"},
		{servers, "retryInterval: 500ms", "at least 1s"},
		{servers, "retryInterval: 2m", "cannot exceed maxInterval"},
		{servers, "maxInterval: 1d", "at least 1s"},
		{servers, "record: a.b", "one DNS label"},
		{"  dns:", "  idleTimeout: 577h\n  dns:", "from 1s to 576h"},
	} {
		text := harness.Example(t, operator, "sniproxy.yaml", c.old, c.new, "name: ci", "name: admission")
		if err := tryCreate(t, text, &v1alpha1.SNIProxy{}); c.refusal == "" {
			assert.NoError(t, err, c.new)
		} else {
			assert.ErrorContains(t, err, c.refusal, c.new)
		}
	}
}

func TestScenario14_InvalidRoutesAndEditsAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ old, new, refusal string }{
		{"lab.example.com", "Lab.example.com", "lower case"},
		{"lab.example.com", "lab.example.com.", "trailing dot"},
		{"lab.example.com", `"*.example.com"`, "must be a DNS name"},
		{"lab.example.com", `"lab.example.com 10.0.0.9\nx"`, "must be a DNS name"},
		{"lab.example.com", strings.Repeat("a", 64) + ".com", "must be a DNS name"},
		{"10.0.0.5", "10.0.0.5/32", "must be an IP address"},
		{"10.0.0.5", "010.0.0.5", "must be an IP address"},
		{"10.0.0.5", `"fe80::1%eth0"`, "must be an IP address"},
		{"10.0.0.5", `"::ffff:10.0.0.5"`, "must be an IP address"},
	} {
		text := harness.Example(t, operator, "sniroute.yaml", c.old, c.new, "proxy-system", "default")
		require.ErrorContains(t, tryCreate(t, text, &v1alpha1.SNIRoute{}), c.refusal, c.new)
	}

	s := newSite(t, shared, "s14")
	route := s.adminRoute("lab", "127.0.0.10")
	route.Name = strings.Repeat("r", 253)
	s.Create(t, route)
	s.WaitReady(t, route)
	s.WaitEvent(t, route, v1alpha1.ReasonRouted)
	require.ErrorContains(t, s.TryEdit(t, route, func() { route.Spec.Domain = "new.example.com" }), "domain cannot be changed")
	require.ErrorContains(t, s.TryEdit(t, route, func() { route.Spec.ProxyName = "other" }), "proxyName cannot be changed")
}

func TestCommandsNameTheCauseInOneLine(t *testing.T) {
	t.Parallel()
	foreign := harness.WriteFile(t, "haproxy.cfg", []byte("global\n"))
	dir := strings.TrimSuffix(foreign, "haproxy.cfg")
	for _, c := range []struct{ args, stdin, env, cause string }{
		{args: "convert", cause: "open monitor-config.yaml: no such file"},
		{args: "convert", env: "MONITOR_CONFIG=other.yaml", cause: "open other.yaml: no such file"},
		{args: "convert -", stdin: "base-domian: a.example", cause: `unknown field "base-domian"`},
		{args: "convert -", stdin: "# nothing", cause: "found 0"},
		{args: "convert - --name Upper", cause: `--name "Upper"`},
		{args: "convert - --namespace a.b", cause: `--namespace "a.b"`},
		{args: "agent", cause: `"dir", "proxy" not set`},
		{args: "agent --proxy ci --dir . --bind-address localhost", cause: "--bind-address"},
		{args: "agent --proxy ci --dir " + strings.Repeat("d", 100), cause: "that a socket may have"},
		{args: "agent --proxy ci --dir " + dir, cause: "was not written by dns-monitor"},
	} {
		result := harness.Command{
			Path: harness.Binary(t, operator), Args: strings.Fields(c.args), Stdin: c.stdin,
			Env: []string{cmp.Or(c.env, "MONITOR_CONFIG=")}, Dir: harness.TempDir(t),
		}.Run(t)
		assert.Equal(t, 1, result.ExitCode, c.args)
		assert.Empty(t, result.Stdout, c.args)
		assert.Contains(t, result.Stderr, c.cause, c.args)
		assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), c.args)
	}
}
