// Package haproxy runs the real HAProxy in an agent's directory, and looks into
// it without any of the agent's code.
package haproxy

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// HAProxy is a master process and its workers.
type HAProxy struct {
	*harness.Process
	dir string
}

// Command returns the command line that the guide gives to users.
func Command(t harness.T, dir string) harness.Command {
	t.Helper()
	return harness.Command{Path: harness.Program(t, "haproxy"), Args: strings.Fields("-W -db -S unix@master.sock,mode,600 -f haproxy.cfg"), Dir: dir}
}

// Start runs a Command until t ends, and waits for its worker.
func Start(t harness.T, command harness.Command) *HAProxy {
	t.Helper()
	h := &HAProxy{Process: command.Start(t), dir: command.Dir}
	h.WaitWorker(t)
	return h
}

// Restart kills master and workers, and starts HAProxy again from its files.
func (h *HAProxy) Restart(t harness.T) {
	t.Helper()
	h.Kill()
	h.Start(t)
	h.WaitWorker(t)
}

// WaitWorker is WorkerPID for times when HAProxy may be starting or reloading.
func (h *HAProxy) WaitWorker(t harness.T) (pid int) {
	t.Helper()
	harness.Eventually(t, func(c require.TestingT) {
		if !h.Exited() {
			pid = h.WorkerPID(c)
		}
	})
	require.False(t, h.Exited(), "HAProxy is not running")
	return pid
}

// Check has HAProxy check the configuration in a directory, with warnings as errors.
func Check(t harness.T, dir string) harness.Result {
	t.Helper()
	return harness.Command{Path: harness.Program(t, "haproxy"), Args: strings.Fields("-c -dW -f haproxy.cfg"), Dir: dir}.Run(t)
}

// Admin sends a command to the current worker and returns the answer.
func (h *HAProxy) Admin(t require.TestingT, command string) string {
	return h.send(t, "admin.sock", command)
}

func (h *HAProxy) send(t require.TestingT, socket, command string) string {
	conn, err := net.Dial("unix", filepath.Join(h.dir, socket))
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(harness.Timeout)))
	_, err = io.WriteString(conn, command+"\n")
	require.NoError(t, err)
	require.NoError(t, conn.(*net.UnixConn).CloseWrite())
	reply, err := io.ReadAll(conn)
	require.NoError(t, err)
	return string(reply)
}

// Info returns a number from the current worker's 'show info'.
func (h *HAProxy) Info(t require.TestingT, key string) int {
	return number(t, h.Admin(t, "show info"), `(?m)^`+key+`: (\d+)$`)
}

// WorkerPID returns the ID of the process that takes new connections.
func (h *HAProxy) WorkerPID(t require.TestingT) int { return h.Info(t, "Pid") }

// TotalResidentMiB returns the resident memory of master and worker together.
// The two map the same program and libraries, which count once.
func (h *HAProxy) TotalResidentMiB(t require.TestingT) float64 {
	var own, shared uint64
	for _, pid := range []int{h.PID(), h.WorkerPID(t)} {
		process, err := procfs.NewProc(pid)
		require.NoError(t, err)
		status, err := process.NewStatus()
		require.NoError(t, err)
		own, shared = own+status.VmRSS-status.RssFile, max(shared, status.RssFile)
	}
	return float64(own+shared) / (1 << 20)
}

// Reloads returns how many reloads the master has tried.
func (h *HAProxy) Reloads(t harness.T) (reloads int) {
	t.Helper()
	// The master does not answer while it executes itself again.
	harness.Eventually(t, func(c require.TestingT) { reloads = number(c, h.send(c, "master.sock", "show proc"), `master\s+(\d+)`) })
	return reloads
}

func number(t require.TestingT, text, pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(t, match, "no %s in %q", pattern, text)
	n, err := strconv.Atoi(match[1])
	require.NoError(t, err)
	return n
}

// Map returns the entries that the worker holds for a listener, each as "name target".
func (h *HAProxy) Map(t require.TestingT, listener string) []string {
	var entries []string
	for line := range strings.Lines(h.Admin(t, "show map "+listener+".map")) {
		if pointer, entry, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			require.True(t, strings.HasPrefix(pointer, "0x"), "HAProxy says: %s", line)
			entries = append(entries, entry)
		}
	}
	return entries
}

// MapFile returns the entries that a worker started in dir would load, in the form of Map.
func MapFile(t require.TestingT, dir, listener string) []string {
	text, err := os.ReadFile(filepath.Join(dir, listener+".map"))
	require.NoError(t, err)
	var entries []string
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			entries = append(entries, strings.TrimSpace(line))
		}
	}
	return entries
}
