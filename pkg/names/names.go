// Package names fits names and text into the limits of Kubernetes and of
// outside systems.
//
// Shortened names are stored in clusters and clouds, so the result for a given
// input must never change.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	// MaxLabel is the longest DNS label or label value.
	MaxLabel = 63
	// MaxObject is the longest name of most objects.
	MaxObject = 253

	hashLength = 10
	ellipsis   = "..."
)

// Shorten returns name if it fits in limit bytes, and otherwise Hashed(name, limit).
func Shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	return Hashed(name, limit)
}

// Hashed returns as much of name as fits in limit bytes beside a dash and a
// hash of all of it. A valid object name or label value stays valid. The limit
// must be at least 12.
func Hashed(name string, limit int) string {
	return strings.TrimRight(prefix(name, limit-hashLength-1), ".-_") + "-" + Hash(name)
}

// Hash returns ten hexadecimal digits that stand for text.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:hashLength]
}

// Clip cuts a message to at most limit bytes of valid UTF-8, and shows that it did.
func Clip(message string, limit int) string {
	message = strings.ToValidUTF8(message, "?")
	if len(message) <= limit {
		return message
	}
	return prefix(message, limit-len(ellipsis)) + ellipsis
}

// prefix returns the whole characters within the first n bytes of s.
func prefix(s string, n int) string {
	return strings.ToValidUTF8(s[:min(n, len(s))], "")
}
