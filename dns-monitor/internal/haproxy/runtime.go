package haproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const commandTimeout = 10 * time.Second

// Worker is the HAProxy process that takes new connections.
type Worker struct {
	PID string
	// Fingerprint is that of the Config that it has loaded.
	Fingerprint string
}

// Worker asks HAProxy which worker is current.
func (d Dir) Worker(ctx context.Context) (Worker, error) {
	reply, err := d.send(ctx, adminSocket, "show info")
	if err != nil {
		return Worker{}, err
	}
	var worker Worker
	for line := range strings.Lines(reply) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "Pid":
			worker.PID = value
		case "description":
			worker.Fingerprint = value
		}
	}
	if worker.PID == "" {
		return Worker{}, fmt.Errorf("HAProxy answered 'show info' with %q", reply)
	}
	return worker, nil
}

// ListenerOn returns the name that the worker has for a port, or "" if it does not listen there.
func (w Worker) ListenerOn(port int32) string {
	_, rest, _ := strings.Cut(w.Fingerprint, portMark(port))
	name, _, _ := strings.Cut(rest, "]")
	return name
}

// CheckPorts fails if another program holds a port that config adds to the
// worker's. Trying such a reload, HAProxy would refuse connections on all of its
// ports for two seconds. Other errors may be the agent's alone, and do not count.
func (w Worker) CheckPorts(config Config) error {
	for _, bind := range config.Binds {
		if w.ListenerOn(int32(bind.Port())) != "" {
			continue
		}
		network := "tcp"
		if bind.Addr().Is4() {
			network = "tcp4" // For 0.0.0.0, Go would otherwise take IPv6 too.
		}
		if trial, err := net.Listen(network, bind.String()); err == nil {
			trial.Close()
		} else if errors.Is(err, syscall.EADDRINUSE) {
			return err
		}
	}
	return nil
}

// Reload asks for a new worker. The old one keeps its connections, and stays in
// charge if the new one cannot start. HAProxy 2.6 does not say which happened.
func (d Dir) Reload(ctx context.Context) error {
	if _, err := d.send(ctx, masterSocket, "reload"); !errors.Is(err, syscall.ECONNRESET) {
		return err
	}
	return nil
}

// Listeners returns the listeners whose maps the worker holds.
func (d Dir) Listeners(ctx context.Context) ([]string, error) {
	reply, err := d.send(ctx, adminSocket, "show map")
	var listeners []string
	for line := range strings.Lines(reply) {
		// A line is like "3 (api.map) pattern loaded from file ...".
		_, rest, _ := strings.Cut(line, " (")
		if listener, _, isMap := strings.Cut(rest, mapSuffix+") "); isMap && word.MatchString(listener) {
			listeners = append(listeners, listener)
		}
	}
	return listeners, err
}

// UpdateMap makes the worker's map of a listener equal to wanted. It reads the
// map first, so it repairs whatever was done to it or left undone.
func (d Dir) UpdateMap(ctx context.Context, listener string, wanted Map) (changed bool, err error) {
	file := mapFile(listener)
	reply, err := d.send(ctx, adminSocket, "show map "+file)
	if err != nil {
		return false, err
	}
	held, clean := parseMap(reply, 1)
	if err := wanted.checkAgainst(held); err != nil {
		return false, err
	}
	if commands, ok := edits(file, held, wanted); ok && clean {
		return len(commands) > 0, d.run(ctx, commands)
	}
	return true, d.replaceMap(ctx, file, wanted)
}

// replaceMap fills a new version of a map and switches to it at once.
func (d Dir) replaceMap(ctx context.Context, file string, wanted Map) error {
	reply, err := d.send(ctx, adminSocket, "prepare map "+file)
	if err != nil {
		return err
	}
	version, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(reply, "New version created:")))
	if err != nil {
		return fmt.Errorf("HAProxy answered 'prepare map %s' with %q", file, reply)
	}
	var commands []string
	for _, payload := range batches(wanted.lines()) {
		commands = append(commands, fmt.Sprintf("add map @%d %s <<\n%s", version, file, payload))
	}
	return d.run(ctx, append(commands, fmt.Sprintf("commit map @%d %s", version, file)))
}

// run sends commands whose success is a blank line.
func (d Dir) run(ctx context.Context, commands []string) error {
	for _, command := range commands {
		reply, err := d.send(ctx, adminSocket, command)
		if err != nil {
			return err
		}
		if strings.TrimSpace(reply) != "" {
			firstLine, _, _ := strings.Cut(command, "\n")
			return fmt.Errorf("HAProxy answered '%s' with %q", firstLine, reply)
		}
	}
	return nil
}

func (d Dir) send(ctx context.Context, socket, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", d.path(socket))
	if err != nil {
		return "", fmt.Errorf("cannot reach HAProxy: %w", err)
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	var reply []byte
	if _, err = io.WriteString(conn, command+"\n"); err == nil {
		reply, err = io.ReadAll(conn)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("no answer from HAProxy: %w", errors.Join(ctx.Err(), err))
	case socket == adminSocket && len(reply) == 0:
		// Every answer ends in a newline, even an empty one.
		return "", errors.New("HAProxy hung up without an answer")
	}
	return string(reply), nil
}
