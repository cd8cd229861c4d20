package cloud_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/infra-operator/internal/cloud"
)

func parse(tags map[string]string) cloud.Tags {
	return cloud.ParseTags(slices.Collect(maps.Keys(tags)), func(key string) (string, string) { return key, tags[key] })
}

func TestStoredTagsNeverChange(t *testing.T) {
	tags := cloud.Tags{Cluster: "c", Owner: "u", Slot: cloud.Slot{Group: 2, Ordinal: 10}, Roles: "a+b", Device: "/dev/sdf", Token: "t", Name: "n"}
	stored := map[string]string{
		"flotilla:cluster": "c", "flotilla:uid": "u", "flotilla:slot": "2-10", "flotilla:roles": "a+b",
		"flotilla:device": "/dev/sdf", "flotilla:token": "t", "Name": "n",
	}
	require.Equal(t, stored, maps.Collect(tags.All()))
	require.Equal(t, tags, parse(stored))

	slot, device := cloud.ParsePlace(tags.Place())
	require.Equal(t, tags.Slot, slot)
	require.Equal(t, tags.Device, device)
}

func TestDamagedSlotIsNoSlot(t *testing.T) {
	for _, value := range []string{"", "0", "0-", "0-1x", "0--1", "-1-0", "00-1", "0-99999999999"} {
		require.Equal(t, cloud.NoSlot, parse(map[string]string{"flotilla:slot": value}).Slot, value)
	}
}
