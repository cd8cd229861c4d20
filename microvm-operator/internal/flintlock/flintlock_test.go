package flintlock

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit/userdata"
	"go.yaml.in/yaml/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"pgregory.net/rapid"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
)

// Making a client touches no network, so these addresses are never called.
func TestPlaintextStaysOnLoopback(t *testing.T) {
	for access, refused := range map[Access]bool{
		{Endpoint: "127.0.0.2:9090"}:                                       false,
		{Endpoint: "[::1]:9090"}:                                           false,
		{Endpoint: "LocalHost.:9090", Proxy: "http://127.0.0.1"}:           false,
		{Endpoint: "192.0.2.1:9090"}:                                       true,
		{Endpoint: "localhost.invalid:9090"}:                               true,
		{Endpoint: "127.0.0.1.invalid:9090"}:                               true,
		{Endpoint: "127.0.0.1:9090", Proxy: "http://proxy.invalid:3128"}:   true,
		{Endpoint: "flintlock.invalid:9090", Proxy: "http://127.0.0.1:80"}: true,
	} {
		client, err := NewFactory(false)(access)
		if refused {
			require.ErrorIs(t, err, ErrPlaintextRefused, access)
		} else {
			require.NoError(t, err, access)
			require.NoError(t, client.Close())
		}
	}
}

func TestAccessPrintsNoCredentials(t *testing.T) {
	require.Equal(t, "host:1", fmt.Sprintf("%+v", Access{Endpoint: "host:1", Token: "token", TLS: TLS{Key: "key"}}))
}

func TestOnlyTheHostsOwnSentenceMeansAbsent(t *testing.T) {
	require.True(t, saysAbsent(status.Error(codes.Unknown, "getting microvm: microvm spec //A not found"), "A"))
	require.True(t, saysAbsent(status.Error(codes.NotFound, ""), "A"))
	require.False(t, saysAbsent(status.Error(codes.Unknown, "microvm spec //AB not found"), "A"))
	require.False(t, saysAbsent(status.Error(codes.Unknown, "content digest not found"), "A"))
	require.False(t, saysAbsent(status.Error(codes.Unavailable, "microvm spec //A not found"), "A"))
	require.False(t, saysAbsent(nil, "A"))
}

func TestSilentProxyEndsWithTheDeadline(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = throughProxy(silent.Addr().String())(ctx, "flintlock.invalid:9090")
	require.Error(t, err)
}

func TestUsersTextStaysTextInCloudInit(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-z]{0,3}(\n|: |#|- |'|"|null|\{|\t| ){1,5}runcmd: \[x\]`))
	rapid.Check(t, func(t *rapid.T) {
		user, key := text.Draw(t, "user"), text.Draw(t, "key")
		machine := &infrav1.MicrovmMachine{}
		machine.Spec.SSHPublicKeys = infrav1.SSHPublicKeys{{User: user, AuthorizedKeys: []string{key}}}
		request, err := NewRequest(machine, Guest{ClusterKeys: infrav1.SSHPublicKeys{{User: "replaced"}}})
		require.NoError(t, err)
		document, err := base64.StdEncoding.DecodeString(request.Metadata["vendor-data"])
		require.NoError(t, err)
		var parsed userdata.UserData
		require.NoError(t, yaml.Unmarshal(document, &parsed))
		require.Equal(t, []userdata.User{{Name: user, SSHAuthorizedKeys: []string{key}}}, parsed.Users)
		require.Empty(t, parsed.RunCommands)
	})
}

func TestDerivedMACsAreLocalUnicastAndDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		claim := rapid.String().Draw(t, "claim")
		address, err := net.ParseMAC(derivedMAC(claim, "eth1"))
		require.NoError(t, err)
		require.EqualValues(t, 0b10, address[0]&0b11)
		require.NotEqual(t, address.String(), derivedMAC(claim, "eth2"))
	})
}
