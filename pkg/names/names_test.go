package names_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"flotilla.dev/pkg/names"
)

func TestStoredNamesNeverChange(t *testing.T) {
	require.Equal(t, "abc", names.Shorten("abc", 12))
	require.Equal(t, "abc-ba7816bf8f", names.Hashed("abc", 63)) // SHA-256 of "abc" begins so.
}

func TestShortenedNamesAreValidAndDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z0-9]([.-][a-z0-9]){0,120}`).Draw(t, "name")
		short := names.Shorten(name, rapid.IntRange(12, names.MaxLabel).Draw(t, "limit"))
		require.Empty(t, validation.IsDNS1123Subdomain(short))
		require.Empty(t, validation.IsValidLabelValue(short))
		require.NotEqual(t, names.Shorten(name+"a", 20), names.Shorten(name+"b", 20))
	})
}

func TestClipKeepsWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		message, limit := rapid.String().Draw(t, "message"), rapid.IntRange(3, 40).Draw(t, "limit")
		clipped := names.Clip(message, limit)
		require.True(t, utf8.ValidString(clipped))
		require.LessOrEqual(t, len(clipped), limit)
		require.True(t, strings.HasPrefix(message, strings.TrimSuffix(clipped, "...")))
		require.True(t, len(message) > limit || clipped == message)
	})
}
