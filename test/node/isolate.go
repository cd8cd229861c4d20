// Package node runs a throw-away Kubernetes cluster with one real node: a
// kubelet, containerd and kube-proxy. It needs root, and pulls no image.
//
// A program calls Isolate first and Start later. All that it then does happens
// in namespaces of its own, which no packet can leave and which end with it.
package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// stateVariable names the directory behind the isolated program's /var/lib.
const stateVariable = "FLOTILLA_NODE_STATE"

// Isolate runs this program again in new network, mount, UTS and PID namespaces,
// where the call returns. Outside, it cleans up and exits with the program's status.
func Isolate() {
	if os.Getenv(stateVariable) != "" {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP)
	err := runIsolated(ctx)
	stop()
	if err == nil {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, "on the throw-away node:", err)
	os.Exit(1)
}

func runIsolated(ctx context.Context) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	removeCgroups, err := claimCgroups()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, removeCgroups()) }()
	state, err := os.MkdirTemp("", "flotilla-node-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(state)) }()

	// The shell is the first process, and reaps the orphans that containerd makes.
	// When it ends, the kernel ends every other.
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", `"$@"; exit $?`, "sh", self}, os.Args[1:]...)...)
	cmd.Env = append(os.Environ(), stateVariable+"="+state)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWNET | syscall.CLONE_NEWUTS | syscall.CLONE_NEWPID,
		Unshareflags: syscall.CLONE_NEWNS, // This also makes every mount private.
		Pdeathsig:    syscall.SIGKILL,
	}
	runtime.LockOSThread() // The child ends with the thread that started it.
	return cmd.Run()
}

// kubeletSysctls are host-wide. The kubelet writes each unless it reads this value.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory": "1", "vm/panic_on_oom": "0", "kernel/panic": "10", "kernel/panic_on_oops": "1",
	"kernel/keys/root_maxkeys": "1000000", "kernel/keys/root_maxbytes": "25000000",
}

// prepareMachine makes the namespaces look like a fresh machine. The host's
// /run, /var/lib and /var/log are hidden from then on.
func prepareMachine(t harness.T) {
	t.Helper()
	state := os.Getenv(stateVariable)
	require.NotEmpty(t, state, "call node.Isolate first")
	mount := func(source, target, kind string, flags uintptr) {
		require.NoError(t, syscall.Mount(source, target, kind, flags, ""), "mounting %s", target)
	}
	mount("proc", "/proc", "proc", 0)
	mount("tmpfs", "/run", "tmpfs", 0)
	for _, target := range []string{"/var/log", "/var/lib"} {
		dir := filepath.Join(state, filepath.Base(target))
		require.NoError(t, os.Mkdir(dir, 0o755))
		mount(dir, target, "", syscall.MS_BIND)
	}
	require.NoError(t, os.Mkdir(stateDir, 0o700))
	for name, value := range kubeletSysctls {
		mount(writeState(t, "sysctl-"+filepath.Base(name), value+"\n"), "/proc/sys/"+name, "", syscall.MS_BIND)
	}
	mount("", "/", "", syscall.MS_SHARED|syscall.MS_REC) // For pods with Bidirectional mounts.
	require.NoError(t, syscall.Sethostname([]byte(Name)))

	// Both ends of the cable are in here, so the default route leads nowhere.
	harness.Command{Path: harness.Program(t, "ip"), Args: []string{"-batch", "-"}, Stdin: `
		link set lo up
		link add eth0 type veth peer name eth1
		address add ` + IP + `/24 dev eth0
		link set eth0 up
		link set eth1 up
		route add default dev eth0
	`}.Output(t)
}
