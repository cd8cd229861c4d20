// Package roottest helps the tests that need root, in this module and in the integration tests.
package roottest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

const (
	// leftOutVariable names a file that collects the tests that were left out.
	// 'make test' prints it, because 'go test' hides skips.
	leftOutVariable  = "FLOTILLA_LEFT_OUT"
	isolatedVariable = "FLOTILLA_OWN_MOUNTS"
)

// Require leaves a test out for a user without root. In CI, that is a failure.
func Require(t testing.TB) {
	t.Helper()
	if os.Geteuid() == 0 {
		return
	}
	if ci, _ := strconv.ParseBool(os.Getenv("CI")); ci {
		t.Fatal("this test needs root, and CI may leave out none")
	}
	if path := os.Getenv(leftOutVariable); path != "" {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		fmt.Fprintln(file, t.Name())
	}
	t.Skip(`needs root: sudo env "PATH=$PATH" make test`)
}

// Main runs a package's tests, as root in a mount namespace that takes their mounts with it.
func Main(m *testing.M) {
	if os.Geteuid() != 0 || os.Getenv(isolatedVariable) != "" {
		os.Exit(m.Run())
	}
	runtime.LockOSThread() // The child ends with the thread that started it.
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), isolatedVariable+"=true")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "running the tests in their own mount namespace:", err)
		os.Exit(1)
	}
}
