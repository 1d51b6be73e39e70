// Package playground is the practice site that is embedded in the binary, and
// the lessons that walk through it.
package playground

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Server is a running playground.
type Server struct {
	// Origin is where the site is served: http://127.0.0.1:PORT.
	Origin string

	http *http.Server
}

// Serve starts the site on a free loopback port.
func Serve() (*Server, error) {
	site, err := newSite()
	if err != nil {
		return nil, fmt.Errorf("cannot start the playground: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot start the playground: %w", err)
	}
	server := &Server{
		Origin: "http://" + listener.Addr().String(),
		http:   &http.Server{Handler: site, ReadHeaderTimeout: time.Minute},
	}
	go func() { _ = server.http.Serve(listener) }() // it returns only once Close is called
	return server, nil
}

// Close stops the site and drops its connections.
func (s *Server) Close() {
	_ = s.http.Close() // the only failure is a listener that is closed already
}
