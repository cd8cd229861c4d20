package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"

	"github.com/stretchr/testify/require"
)

// Loopback is the address that servers listen on.
const Loopback = "127.0.0.1"

// Port reserves a free port until t ends, for a server that another process
// will start or restart. The port lies below the kernel's ephemeral range, and
// an abstract socket keeps other harnesses away from it.
func Port(t T) int {
	t.Helper()
	for range 1000 {
		port := 20000 + rand.IntN(10000)
		reservation, err := net.Listen("unix", fmt.Sprintf("@flotilla-port-%d", port))
		if err != nil {
			continue
		}
		t.Cleanup(func() { reservation.Close() })
		if trial, err := net.Listen("tcp", hostPort(port)); err == nil {
			trial.Close()
			return port
		}
	}
	require.FailNow(t, "no free port")
	return 0
}

// Address is Port as host:port on loopback.
func Address(t T) string {
	t.Helper()
	return hostPort(Port(t))
}

func hostPort(port int) string {
	return net.JoinHostPort(Loopback, strconv.Itoa(port))
}
