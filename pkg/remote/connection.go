package remote

import (
	"net"
	"net/http"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
)

const (
	dialTimeout = 10 * time.Second
	keepAlive   = 30 * time.Second
)

// Connection is a transport to one cluster that is shared with no other, so
// that its sockets can be closed when the cluster or its credential goes.
type Connection struct {
	// Config and HTTP are the arguments of client-go's NewForConfigAndClient functions.
	Config *rest.Config
	HTTP   *http.Client

	dialer *connrotation.Dialer
}

// Connect prepares a Connection. It dials only when first used.
func Connect(config *rest.Config) (*Connection, error) {
	dialer := connrotation.NewDialer((&net.Dialer{Timeout: dialTimeout, KeepAlive: keepAlive}).DialContext)
	config = rest.CopyConfig(config)
	config.Dial = dialer.DialContext
	config.WarningHandlerWithContext = rest.NoWarnings{}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Connection{Config: config, HTTP: httpClient, dialer: dialer}, nil
}

// CloseSockets ends all calls and watches under way. A later call dials again.
func (c *Connection) CloseSockets() {
	c.dialer.CloseAll()
}
