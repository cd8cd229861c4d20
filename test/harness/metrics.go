package harness

import (
	"crypto/tls"
	"io"
	"net/http"
	"time"

	"github.com/stretchr/testify/require"
)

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
