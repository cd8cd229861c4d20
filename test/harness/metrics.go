package harness

import (
	"crypto/tls"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
)

const metricsFlag = "--metrics-bind-address"

// WithMetrics returns the flags that make an operator serve its metrics.
func WithMetrics(t T) []string { return []string{metricsFlag, Address(t)} }

// Scraper returns a function that reads the metrics of an operator that was started WithMetrics.
func (c *Cluster) Scraper(t T, operator *Operator) func(require.TestingT) string {
	t.Helper()
	const account = "scraper"
	c.Bind(t, "system:monitoring", account)
	token, address := c.AccountToken(t, account), ""
	for i, arg := range operator.Command.Args {
		if arg == metricsFlag {
			address = operator.Command.Args[i+1]
		}
	}
	scrape := func(t require.TestingT) string {
		status, text := Scrape(t, address, token)
		require.Equal(t, http.StatusOK, status, text)
		return text
	}
	Eventually(t, func(c require.TestingT) { scrape(c) })
	return scrape
}

// Sockets counts the operator's sockets.
func (o *Operator) Sockets(t require.TestingT) int {
	process, err := procfs.NewProc(o.PID())
	require.NoError(t, err)
	targets, err := process.FileDescriptorTargets()
	require.NoError(t, err)
	return len(slices.DeleteFunc(targets, func(target string) bool { return !strings.HasPrefix(target, "socket:") }))
}

// Scrape asks an operator at host:port for its metrics, with a token unless that is empty.
func Scrape(t require.TestingT, address, token string) (status int, text string) {
	request, err := http.NewRequest(http.MethodGet, "https://"+address+"/metrics", nil)
	require.NoError(t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	selfSigned := &tls.Config{InsecureSkipVerify: true}
	client := http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{TLSClientConfig: selfSigned, DisableKeepAlives: true}}
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}
