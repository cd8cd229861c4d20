package dns

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"pgregory.net/rapid"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/haproxy"
	"flotilla.dev/test/harness"
)

// mostly draws from usual, and now and then from odd.
func mostly[V any](usual, odd *rapid.Generator[V]) *rapid.Generator[V] {
	return rapid.Custom(func(t *rapid.T) V {
		if rapid.IntRange(0, 99).Draw(t, "odds")%25 == 13 {
			return odd.Draw(t, "odd")
		}
		return usual.Draw(t, "usual")
	})
}

func anyListener() *rapid.Generator[v1alpha1.Listener] {
	label := rapid.StringMatching(`[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`)
	keyword := rapid.SampledFrom([]string{"global", "defaults", "frontend", "if", "unless", "no", "from", "0", "target", "pass-through"})
	hostile := rapid.StringMatching(`[a-z]{0,3}[\n\r #;,()'"$\\/.*_A-Z][a-z]{0,3}`)
	port := mostly(rapid.Int32Range(1, 65535), rapid.Int32())
	return rapid.Custom(func(t *rapid.T) v1alpha1.Listener {
		return v1alpha1.Listener{
			Name:       mostly(rapid.OneOf(label, keyword), hostile).Draw(t, "name"),
			Port:       port.Draw(t, "port"),
			TargetPort: port.Draw(t, "targetPort"),
			Hosts:      rapid.SliceOfNDistinct(mostly(rapid.StringMatching(`(\*|[a-z0-9]{1,9})(\.[a-z]{1,9}){0,3}`), hostile), 0, 3, rapid.ID).Draw(t, "hosts"),
			// With a single candidate, the agent probes none of these random ports.
			AddressOffsets: []int32{rapid.Int32Range(0, 255).Draw(t, "offset")},
		}
	})
}

// The API server decides what is admitted, the real agent renders it, and the
// real HAProxy checks it without binding a port.
func TestEveryAdmittedProxyRendersAValidConfiguration(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "property")
	s.Create(t, s.adminRoute("lab", "127.0.0.10"))
	proxy := s.startAgent(harness.Loopback)
	admitted, refused := 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		listeners := rapid.SliceOfNDistinct(anyListener(), 1, 16, func(l v1alpha1.Listener) string { return l.Name }).Draw(rt, "listeners")
		timeout := mostly(rapid.Int64Range(int64(time.Second), int64(576*time.Hour)), rapid.Int64()).Draw(rt, "idleTimeout")
		err := s.TryEdit(t, s.proxy, func() {
			s.proxy.Spec.Listeners, s.proxy.Spec.IdleTimeout.Duration = listeners, time.Duration(timeout)
		})
		if apierrors.IsInvalid(err) {
			refused++
			return
		}
		require.NoError(rt, err)
		admitted++
		var config string
		harness.Eventually(t, func(c require.TestingT) {
			text, err := os.ReadFile(filepath.Join(proxy.dir, "haproxy.cfg"))
			require.NoError(c, err)
			config = string(text)
			require.Contains(c, config, fmt.Sprintf(`generation %d"`, s.proxy.Generation))
		})
		result := haproxy.Check(t, proxy.dir)
		require.Zero(rt, result.ExitCode, result.Stderr)
		require.LessOrEqual(rt, strings.Count(config, "\n  bind "), len(listeners))
	})
	t.Logf("%d admitted, %d refused", admitted, refused)
	require.Positive(t, admitted)
	require.Positive(t, refused)
}
