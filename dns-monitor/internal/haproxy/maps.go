package haproxy

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

const (
	// maxEdits is the most entries that are changed one by one. HAProxy searches
	// the whole map for each, so beyond that a replacement is cheaper.
	maxEdits = 32
	// maxBatchBytes stays well below HAProxy's buffer; it silently drops a larger command.
	maxBatchBytes = 8000
)

// Map takes server names, such as *.apps.lab.example.com, to targets.
type Map map[string]netip.Addr

// lines returns the entries in order, each with its newline.
func (m Map) lines() []string {
	lines := make([]string, 0, len(m))
	for _, name := range slices.Sorted(maps.Keys(m)) {
		lines = append(lines, name+" "+m[name].String()+"\n")
	}
	return lines
}

// checkAgainst fails if an entry that held lacks could be read as more than an entry.
func (m Map) checkAgainst(held Map) error {
	for name, target := range m {
		if held[name] != target && (!word.MatchString(name) || target.Zone() != "") || !target.IsValid() {
			return fmt.Errorf("%q to %q cannot be a map entry", name, target)
		}
	}
	return nil
}

// parseMap reads the lines of a map that have skip fields before the name and
// the target. clean is false if any is malformed or repeats a name.
func parseMap(text string, skip int) (entries Map, clean bool) {
	entries, clean = make(Map, strings.Count(text, "\n")), true
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if len(fields) != skip+2 {
			clean = false
			continue
		}
		name := fields[skip]
		target, err := netip.ParseAddr(fields[skip+1])
		if _, repeated := entries[name]; repeated || err != nil {
			clean = false
			continue
		}
		entries[name] = target
	}
	return entries, clean
}

// edits returns the commands that turn held into wanted. ok is false if the map
// should be replaced instead.
func edits(file string, held, wanted Map) (commands []string, ok bool) {
	for name, target := range wanted {
		if old, present := held[name]; !present {
			commands = append(commands, fmt.Sprintf("add map %s %s %s", file, name, target))
		} else if old != target {
			commands = append(commands, fmt.Sprintf("set map %s %s %s", file, name, target))
		}
	}
	for name := range held {
		if _, stays := wanted[name]; stays {
			continue
		}
		if !word.MatchString(name) {
			return nil, false // Somebody else added it, and it is not safe to repeat.
		}
		commands = append(commands, fmt.Sprintf("del map %s %s", file, name))
	}
	return commands, len(commands) <= maxEdits
}

// batches joins lines into payloads that fit one command each.
func batches(lines []string) []string {
	var (
		payloads []string
		payload  strings.Builder
	)
	for i, line := range lines {
		payload.WriteString(line)
		if i == len(lines)-1 || payload.Len()+len(lines[i+1]) > maxBatchBytes {
			payloads = append(payloads, payload.String())
			payload.Reset()
		}
	}
	return payloads
}
