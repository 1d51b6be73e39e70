package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"dowser/actions"
	"dowser/session"
	"dowser/session/playground"
)

// agentDownloads is where downloads go, inside the working folder, when an agent
// can start them. In the folder itself a page could plant a file that other tools read.
const agentDownloads = "dowser-downloads"

// app holds what the flags said, and what has been started and must be closed.
type app struct {
	options session.Options
	config  actions.Config
	trace   traceFile

	// mu guards the rest. It is held through a start, so that close waits for the browser that it must end.
	mu         sync.Mutex
	closed     bool
	sessions   []*session.Session
	playground *playground.Server
}

// start launches the browser, or attaches to one. It is safe to call from any goroutine.
func (a *app) start(ctx context.Context) (*actions.Executor, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil, context.Canceled
	}
	options, config := a.options, a.config
	options.Browser = cmp.Or(options.Browser, os.Getenv("DOWSER_BROWSER"))
	if err := a.trace.open(); err != nil {
		return nil, err
	}
	options.Trace = a.trace.Trace
	s, err := session.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	a.sessions = append(a.sessions, s)
	config.Playground = a.servePlayground
	return a.trace.follow(actions.NewExecutor(s, config)), nil
}

// hostAgent prepares for a browser that an agent will use. It comes before start.
func (a *app) hostAgent() error {
	if a.options.Downloads != "" {
		return nil
	}
	if info, err := os.Lstat(agentDownloads); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return fmt.Errorf("%s is a link, and an agent may write only inside the working folder; remove it or give --downloads", agentDownloads)
	}
	var err error
	a.options.Downloads, err = filepath.Abs(agentDownloads)
	return err
}

func (a *app) servePlayground() (origin string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return "", context.Canceled
	}
	if a.playground == nil {
		if a.playground, err = playground.Serve(); err != nil {
			return "", err
		}
	}
	return a.playground.Origin, nil
}

func (a *app) close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closed = true
	var err error
	for _, s := range a.sessions {
		err = errors.Join(err, s.Close())
	}
	if a.trace.file != nil {
		err = errors.Join(err, a.trace.file.Close())
	}
	if a.playground != nil {
		a.playground.Close()
	}
	return err
}
