package remote

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

// private stands wherever a kubeconfig could hold something confidential.
const private = "hunter2"

func kubeconfig(cluster, user string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: main
contexts: [{name: main, context: {cluster: main, user: main}}]
clusters: [{name: main, cluster: {%s}}]
users:
- {name: main, user: {%s}}
- {name: unused, user: {exec: {command: /bin/false}}}
`, cluster, user)
}

const server = "server: 'https://127.0.0.1:6443'"

func TestParseKubeconfigUsesOnlyTheCurrentContext(t *testing.T) {
	text := kubeconfig(server, "token: "+private)
	for _, variant := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + text} {
		config, err := ParseKubeconfig([]byte(variant))
		require.NoError(t, err)
		require.Equal(t, "https://127.0.0.1:6443", config.Host)
		require.Equal(t, private, config.BearerToken)
		require.Nil(t, config.ExecProvider)
	}
}

func TestParseKubeconfigRefusesWithoutQuoting(t *testing.T) {
	for _, c := range []struct {
		text  string
		kind  error
		cause string
	}{
		{kubeconfig(server, "exec: {command: "+private+"}"), ErrUnsafeKubeconfig, "exec"},
		{kubeconfig(server, "auth-provider: {name: "+private+"}"), ErrUnsafeKubeconfig, "auth-provider"},
		{kubeconfig(server, "tokenFile: "+private), ErrUnsafeKubeconfig, "tokenFile"},
		{kubeconfig(server, "client-certificate: "+private), ErrUnsafeKubeconfig, "client-certificate"},
		{kubeconfig(server, "client-key: "+private), ErrUnsafeKubeconfig, "client-key"},
		{kubeconfig(server+", certificate-authority: "+private, ""), ErrUnsafeKubeconfig, "certificate-authority"},
		{kubeconfig("server: 'https://admin:"+private+"@127.0.0.1'", ""), ErrInvalidKubeconfig, "server"},
		{kubeconfig(server+", proxy-url: "+private, ""), ErrInvalidKubeconfig, "settings"},
		{kubeconfig(server, "client-certificate-data: AAAA, client-key-data: AAAA"), ErrInvalidKubeconfig, "certificate data"},
		{strings.Replace(kubeconfig(server, ""), "user: main", "user: "+private, 1), ErrInvalidKubeconfig, "users"},
		{"kind: " + private, ErrInvalidKubeconfig, "not a kubeconfig"},
		{"current-context: " + private, ErrInvalidKubeconfig, "current-context"},
		{"", ErrInvalidKubeconfig, "current-context"},
	} {
		_, err := ParseKubeconfig([]byte(c.text))
		require.ErrorIs(t, err, c.kind, c.text)
		require.ErrorContains(t, err, c.cause)
		require.NotContains(t, err.Error(), private)
	}
}

func TestSecretKeyIsNeverGuessed(t *testing.T) {
	good := []byte(kubeconfig(server, ""))
	for _, c := range []struct {
		key    string
		data   map[string][]byte
		usable bool
	}{
		{"", map[string][]byte{"only": good}, true},
		{"", map[string][]byte{DefaultKey: good, "other": nil}, true},
		{"b", map[string][]byte{"a": nil, "b": good}, true},
		{"", map[string][]byte{"a": good, "b": good}, false},
		{"b", map[string][]byte{"a": good}, false},
		{"", nil, false},
	} {
		_, err := parseSecret(&corev1.Secret{Data: c.data}, c.key)
		require.Equal(t, c.usable, err == nil, "key %q: %v", c.key, err)
	}
}
