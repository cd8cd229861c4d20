// Package haproxy is the adapter for HAProxy: its configuration, its map files
// and its two sockets, which all lie in one directory.
package haproxy

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // For the template.
	"encoding/hex"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"flotilla.dev/dns-monitor/api/v1alpha1"
)

var (
	//go:embed haproxy.cfg.tmpl
	configText     string
	configTemplate = template.Must(template.New(configFile).Funcs(template.FuncMap{"mapFile": mapFile}).Parse(configText))

	// word is all the text that may enter a configuration, a map or a command.
	// The CRDs admit nothing else; this holds even if somebody has edited them.
	word = regexp.MustCompile(`^[a-z0-9*][-a-z0-9.]*$`)
)

// Settings is everything that only a reload can change.
type Settings struct {
	BindAddress netip.Addr
	IdleTimeout time.Duration
	Listeners   []v1alpha1.Listener
}

func (s Settings) addressOf(listener v1alpha1.Listener) netip.AddrPort {
	return netip.AddrPortFrom(s.BindAddress, uint16(listener.Port))
}

// Config is a rendered configuration.
type Config struct {
	Text []byte
	// Fingerprint is what a worker that has loaded Text reports about itself: a hash, and its ports and listeners.
	Fingerprint string
	// Binds are the addresses that it listens on.
	Binds []netip.AddrPort
}

// Render returns the configuration. origin goes into its first comment, and
// does not count towards the fingerprint.
func Render(settings Settings, origin string) (Config, error) {
	settings.Listeners = slices.SortedFunc(slices.Values(settings.Listeners), func(a, b v1alpha1.Listener) int {
		return strings.Compare(a.Name, b.Name)
	})
	var binds []netip.AddrPort
	for _, listener := range settings.Listeners {
		binds = append(binds, settings.addressOf(listener))
		if !word.MatchString(listener.Name) {
			return Config{}, fmt.Errorf("%q cannot be the name of a listener", listener.Name)
		}
	}
	data := templateData{Settings: settings, AdminSocket: adminSocket, WildcardLabels: []int{1, 2, 3, 4}}
	var text bytes.Buffer
	if err := configTemplate.Execute(&text, data); err != nil {
		return Config{}, err
	}
	sum := sha256.Sum256(text.Bytes())
	data.Fingerprint = hex.EncodeToString(sum[:16])
	for _, listener := range settings.Listeners {
		data.Fingerprint += portMark(listener.Port) + listener.Name + "]"
	}
	text.Reset()
	fmt.Fprintf(&text, "%s# Source: %q\n", header, origin)
	err := configTemplate.Execute(&text, data)
	return Config{Text: text.Bytes(), Fingerprint: data.Fingerprint, Binds: binds}, err
}

func portMark(port int32) string { return fmt.Sprintf("[%d:", port) }

type templateData struct {
	Settings
	Fingerprint, AdminSocket string
	WildcardLabels           []int
}

// Bind returns the arguments of a listener's bind line.
func (d templateData) Bind(listener v1alpha1.Listener) string {
	address := d.addressOf(listener).String()
	if d.BindAddress == netip.IPv6Unspecified() {
		return address + " v4v6"
	}
	return address
}
