package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

const (
	stopTimeout  = 15 * time.Second
	logTailLines = 40
)

// Command describes a program to run. It inherits only PATH from the caller's
// environment, so the user's kube context and cloud account are out of its reach.
type Command struct {
	Path  string
	Args  []string
	Env   []string
	Dir   string
	Stdin string
}

func (c Command) build(home string) *exec.Cmd {
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "AWS_EC2_METADATA_DISABLED=true"}, c.Env...)
	cmd.Stdin = strings.NewReader(c.Stdin)
	// The kernel ends the child even if this process is killed.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run waits for the command, whatever its exit status.
func (c Command) Run(t T) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := c.build(TempDir(t))
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

// Output runs a command that must succeed and returns its standard output.
func (c Command) Output(t T) string {
	t.Helper()
	result := c.Run(t)
	require.Zero(t, result.ExitCode, "%s %s: %s", filepath.Base(c.Path), strings.Join(c.Args, " "), result.Stderr)
	return result.Stdout
}

// Process is a command running in the background.
type Process struct {
	// Command may be changed between a stop and the next Start.
	Command Command

	home   string
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs the command until t ends, and shows the end of its log if t failed.
func (c Command) Start(t T) *Process {
	t.Helper()
	p := &Process{Command: c, home: TempDir(t)}
	p.Start(t)
	t.Cleanup(func() {
		p.Stop()
		// A program that was built with the race detector only prints what it finds.
		if _, report, found := strings.Cut(p.Log(t), "WARNING: DATA RACE"); found {
			t.Errorf("%s has a data race:%.5000s", p, report)
		}
		p.ShowLogIfFailed(t)
	})
	return p
}

// Start runs a stopped process again. It still ends with the T that first started it.
func (p *Process) Start(t T) {
	t.Helper()
	log, err := os.OpenFile(p.logPath(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(t, err)
	defer log.Close()
	cmd, exited := p.Command.build(p.home), make(chan struct{})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = nil, log, log
	require.NoError(t, cmd.Start())
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // ExitCode reports the result.
		close(exited)
	}()
}

// Stop ends the process with SIGTERM, or failing that with Kill.
func (p *Process) Stop() {
	p.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		p.Kill()
	}
}

// Kill ends the process and its children at once, as a crash would.
func (p *Process) Kill() {
	if !p.Exited() {
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // It may just have ended.
	}
	<-p.exited
}

// Signal sends a signal to the process, if it is running.
func (p *Process) Signal(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal)
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// ExitCode waits for the process to end and returns its status.
func (p *Process) ExitCode() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// PID returns the process ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// ResidentMiB returns the process's resident memory.
func (p *Process) ResidentMiB(t T) float64 {
	t.Helper()
	return ResidentMiB(t, p.PID())
}

// ResidentMiB returns the resident memory of a process.
func ResidentMiB(t T, pid int) float64 {
	t.Helper()
	process, err := procfs.NewProc(pid)
	require.NoError(t, err)
	status, err := process.NewStatus()
	require.NoError(t, err)
	return float64(status.VmRSS) / (1 << 20)
}

func (p *Process) logPath() string { return filepath.Join(p.home, "log") }

// Log returns all that the process has printed.
func (p *Process) Log(t T) string {
	t.Helper()
	log, err := os.ReadFile(p.logPath())
	require.NoError(t, err)
	return string(log)
}

// ShowLogIfFailed prints the end of the log if t has failed.
func (p *Process) ShowLogIfFailed(t T) {
	if t.Failed() {
		lines := strings.Split(p.Log(t), "\n")
		t.Logf("--- end of the log of %s\n%s", p, strings.Join(lines[max(0, len(lines)-logTailLines):], "\n"))
	}
}

func (p *Process) String() string {
	return fmt.Sprintf("%s (%d)", filepath.Base(p.Command.Path), p.PID())
}
