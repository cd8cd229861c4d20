package harness

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// Timeout bounds every wait. It is far above any speed target, so that a
	// busy machine fails no test; the benchmarks check the targets.
	Timeout = 90 * time.Second

	pollInterval = 50 * time.Millisecond
)

// Eventually repeats check until its assertions hold, and fails t with the last
// ones that did not after Timeout.
func Eventually(t T, check func(c require.TestingT)) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	for {
		var last attempt
		untilExit(func() { check(&last) })
		if last.failure == "" {
			return
		}
		if time.Now().After(deadline) || t.Context().Err() != nil {
			t.Errorf("gave up waiting: %s", last.failure)
			t.FailNow()
		}
		time.Sleep(pollInterval)
	}
}

// Consistently repeats check for a period, or until t fails.
func Consistently(t T, period time.Duration, check func()) {
	t.Helper()
	for deadline := time.Now().Add(period); time.Now().Before(deadline) && !t.Failed(); time.Sleep(pollInterval) {
		check()
	}
}

// WaitHTTP waits until the process answers 200 at url, and fails as soon as it exits.
func (p *Process) WaitHTTP(t T, url string) {
	t.Helper()
	Eventually(t, func(c require.TestingT) {
		if !p.Exited() {
			RequireOK(c, url)
		}
	})
	require.False(t, p.Exited(), "%s ended early", p)
}

// RequireOK fails unless url answers 200.
func RequireOK(t require.TestingT, url string) {
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s: %s", url, body)
}

// attempt collects the failures of one call of a check.
type attempt struct {
	failure string
}

func (a *attempt) Errorf(format string, args ...any) {
	a.failure += fmt.Sprintf(format, args...)
}

func (a *attempt) FailNow() {
	a.failure += "\n"
	runtime.Goexit()
}
