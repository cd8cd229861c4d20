package credentials

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEndpointFindsItsKeyHoweverEitherIsSpelt(t *testing.T) {
	for endpoint, key := range map[string]string{
		"192.0.2.1:9090":           "192.0.2.1",
		"Host-1.Example.com.:9090": "host-1.example.com",
		"[2001:DB8:0::1]:9090":     "2001-db8--1",
	} {
		set := Set{tokens: map[string]string{tokenKey(key): "token"}}
		require.Equal(t, "token", set.For(endpoint).Token, endpoint)
		require.Empty(t, set.For("other:9090").Token)
	}
}
