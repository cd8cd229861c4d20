package haproxy

import (
	"maps"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"flotilla.dev/dns-monitor/api/v1alpha1"
)

var (
	target = netip.MustParseAddr("10.0.0.1")
	anyMap = rapid.MapOfN(rapid.StringMatching(`(\*|api)\.[a-d]\.test`), rapid.SampledFrom([]netip.Addr{target, netip.MustParseAddr("fd00::1")}), 0, 8)
)

func TestEditsTurnOneMapIntoAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		held, wanted := anyMap.Draw(t, "held"), anyMap.Draw(t, "wanted")
		commands, ok := edits("api.map", held, wanted)
		require.True(t, ok)
		for _, command := range commands {
			words := strings.Fields(command)
			old, present := held[words[3]]
			// HAProxy would add a duplicate, and refuses to set or delete what is missing.
			require.Equal(t, words[0] != "add", present, command)
			if delete(held, words[3]); words[0] != "del" {
				held[words[3]] = netip.MustParseAddr(words[4])
				require.NotEqual(t, old, held[words[3]], command)
			}
		}
		require.True(t, maps.Equal(wanted, held))
	})
}

func TestBatchesFitAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for _, length := range rapid.SliceOfN(rapid.IntRange(200, 420), 0, 200).Draw(t, "lengths") {
			lines = append(lines, strings.Repeat("x", length)+"\n")
		}
		payloads := batches(lines)
		require.Equal(t, strings.Join(lines, ""), strings.Join(payloads, ""))
		for _, payload := range payloads {
			require.LessOrEqual(t, len(payload), maxBatchBytes)
			require.True(t, strings.HasSuffix(payload, "\n"))
		}
	})
}

func TestMapFilesReadBack(t *testing.T) {
	dir := Dir(t.TempDir())
	var old MapFile
	rapid.Check(t, func(t *rapid.T) {
		wanted := Map(anyMap.Draw(t, "map"))
		require.NoError(t, dir.WriteMap("api", old, wanted))
		files, err := dir.ReadMaps()
		require.NoError(t, err)
		old = files["api"]
		require.Equal(t, MapFile{Entries: wanted, intact: true}, old)
	})
}

func TestTextStaysText(t *testing.T) {
	dir := Dir(t.TempDir())
	for _, text := range []string{"", "a b", "a\n", "a\nb", "a;clear map api.map", "#a", "../a", "a)", "@1", "<<"} {
		require.Error(t, dir.WriteMap("api", MapFile{}, Map{text: target}), text)
		_, err := Render(Settings{Listeners: []v1alpha1.Listener{{Name: text}}}, "")
		require.Error(t, err, text)
		_, ok := edits("api.map", Map{text: target}, nil)
		assert.False(t, ok, text)
	}
	require.Error(t, dir.WriteMap("api", MapFile{}, Map{"a": netip.MustParseAddr("fe80::1%x\nb 10.0.0.2")}))
}

func TestOnlySettingsChangeTheFingerprint(t *testing.T) {
	render := func(bind, origin string) Config {
		config, err := Render(Settings{netip.MustParseAddr(bind), time.Hour, []v1alpha1.Listener{{Name: "api", Port: 16443}}}, origin)
		require.NoError(t, err)
		return config
	}
	assert.Equal(t, render("0.0.0.0", "one").Fingerprint, render("0.0.0.0", "two").Fingerprint)
	assert.NotEqual(t, render("0.0.0.0", "one").Fingerprint, render("::", "one").Fingerprint)
	assert.Contains(t, string(render("0.0.0.0", "").Text), "  bind 0.0.0.0:16443\n")
	assert.Contains(t, string(render("::", "").Text), "  bind [::]:16443 v4v6\n")
}
