package chrome

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
)

const (
	attachTimeout = 10 * time.Second
	// largestVersion bounds what is read from an address that may be no browser's.
	largestVersion = 1 << 20
)

// dial connects to a running browser, given its http or ws address.
func dial(ctx context.Context, address string) (*cdp.WebSocket, error) {
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	at, err := url.Parse(address)
	if err != nil || at.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, at.Scheme) {
		return nil, errors.New("--attach takes an http or ws address, such as http://localhost:9222")
	}
	// A hosted browser's address often holds a token, so messages name the host only.
	failed := func(err error) error {
		if wrapped, ok := err.(*url.Error); ok { //nolint:errorlint // only the outermost error quotes the address
			err = wrapped.Err
		}
		return fmt.Errorf("cannot attach to %s: %w\nStart the browser with --remote-debugging-port=9222", at.Host, err)
	}
	socket := at
	if strings.HasPrefix(at.Scheme, "http") {
		if socket, err = socketAddress(ctx, at); err != nil {
			return nil, failed(err)
		}
	}
	if socket.Scheme == "ws" && socket.Port() == "" {
		socket.Host = net.JoinHostPort(socket.Hostname(), "80")
	}
	// rod's default key is not valid base64, which proxies in front of remote browsers refuse.
	key := base64.StdEncoding.EncodeToString([]byte(rand.Text()[:16]))
	header := http.Header{"Sec-WebSocket-Key": {key}, "Host": {hostHeader(socket)}}
	ws, connected := &cdp.WebSocket{}, make(chan error, 1)
	go func() { connected <- ws.Connect(ctx, socket.String(), header) }()
	select {
	case err = <-connected:
	case <-ctx.Done(): // rod's handshake does not heed its context
		err = ctx.Err()
	}
	if err != nil {
		return nil, failed(err)
	}
	return ws, nil
}

// hostHeader is what to call a browser: Chromium refuses any name but localhost.
// An encrypted address is a proxy's, which needs its own name.
func hostHeader(at *url.URL) string {
	if at.Scheme == "https" || at.Scheme == "wss" || net.ParseIP(at.Hostname()) != nil {
		return at.Host
	}
	return "localhost"
}

// socketAddress asks a browser's http endpoint for its WebSocket's address.
func socketAddress(ctx context.Context, at *url.URL) (*url.URL, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.JoinPath("json/version").String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	request.Host = hostHeader(at)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, largestVersion)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return nil, fmt.Errorf("it answers (%s), but not as a browser's debugging port does", response.Status)
	}
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return nil, err
	}
	// The browser names itself as it sees itself, which is wrong behind a tunnel.
	socket.Scheme, socket.Host = strings.Replace(at.Scheme, "http", "ws", 1), at.Host
	return socket, nil
}
