package haproxy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

const (
	configFile   = "haproxy.cfg"
	adminSocket  = "admin.sock"
	masterSocket = "master.sock"
	mapSuffix    = ".map"
	// scratchFile has a fixed name, so that crashes leave at most one behind.
	scratchFile = ".next"
	// header marks the files that the agent may replace and remove. Later
	// releases recognise their maps by it, so it must not change.
	header = "# Written by dns-monitor. Edits are overwritten.\n"
	// maxSocketPath is the longest path of a Unix socket on Linux.
	maxSocketPath = 107
)

func mapFile(listener string) string { return listener + mapSuffix }

// Dir is the directory that HAProxy runs in.
type Dir string

// OpenDir creates the directory if need be, and checks that the agent can work in it.
func OpenDir(path string) (Dir, error) {
	d := Dir(path)
	if len(d.path(masterSocket)) > maxSocketPath {
		return "", fmt.Errorf("the path of %s is longer than the %d bytes that a socket may have", d.path(masterSocket), maxSocketPath)
	}
	if err := os.MkdirAll(path, 0o750); err != nil {
		return "", err
	}
	if config, err := os.ReadFile(d.path(configFile)); err == nil && !bytes.HasPrefix(config, []byte(header)) && len(config) > 0 {
		return "", fmt.Errorf("%s was not written by dns-monitor; move it away, or choose an empty directory", d.path(configFile))
	}
	if err := os.WriteFile(d.path(scratchFile), nil, 0o644); err != nil {
		return "", err
	}
	return d, os.Remove(d.path(scratchFile))
}

func (d Dir) path(file string) string { return filepath.Join(string(d), file) }

// CheckConfig fails until there is a configuration, which is written after its maps.
func (d Dir) CheckConfig() error {
	_, err := os.Stat(d.path(configFile))
	return err
}

// WriteConfig stores a configuration unless it is there already.
func (d Dir) WriteConfig(config Config) error {
	if old, err := os.ReadFile(d.path(configFile)); err == nil && bytes.Equal(old, config.Text) {
		return nil
	}
	return d.replace(configFile, config.Text)
}

// MapFile is a map as it was found on disk.
type MapFile struct {
	Entries Map
	intact  bool
}

// ReadMaps returns the map files that an agent has written, by listener.
func (d Dir) ReadMaps() (map[string]MapFile, error) {
	entries, err := os.ReadDir(string(d))
	if err != nil {
		return nil, err
	}
	files := map[string]MapFile{}
	for _, entry := range entries {
		listener, isMap := strings.CutSuffix(entry.Name(), mapSuffix)
		if !isMap || entry.IsDir() {
			continue
		}
		text, err := os.ReadFile(d.path(entry.Name()))
		if err != nil {
			return nil, err
		}
		if body, ours := strings.CutPrefix(string(text), header); ours {
			var file MapFile
			file.Entries, file.intact = parseMap(body, 0)
			files[listener] = file
		}
	}
	return files, nil
}

// WriteMap stores a listener's map unless old, its present file, is the same.
func (d Dir) WriteMap(listener string, old MapFile, wanted Map) error {
	if old.intact && maps.Equal(old.Entries, wanted) {
		return nil
	}
	if err := wanted.checkAgainst(old.Entries); err != nil {
		return err
	}
	return d.replace(mapFile(listener), []byte(header+strings.Join(wanted.lines(), "")))
}

// RemoveMap removes the file of a listener that no configuration names any more.
func (d Dir) RemoveMap(listener string) error {
	if err := os.Remove(d.path(mapFile(listener))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// replace never lets a starting HAProxy see half a file.
func (d Dir) replace(file string, content []byte) error {
	if err := os.WriteFile(d.path(scratchFile), content, 0o644); err != nil {
		return err
	}
	return os.Rename(d.path(scratchFile), d.path(file))
}
