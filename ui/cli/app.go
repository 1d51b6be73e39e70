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
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/chrome"
	"dowser/session/playground"
)

// agentDownloads is where downloads go, inside the working folder, when an agent
// can start them. In the folder itself a page could plant a file that other tools read.
const agentDownloads = "dowser-downloads"

// app holds what the flags said, and what has been started and must be closed.
type app struct {
	options   session.Options
	config    actions.Config
	tracePath string

	// mu guards the rest. It is held through a start, so that close waits for the browser that it must end.
	mu         sync.Mutex
	closed     bool
	sessions   []*session.Session
	playground *playground.Server
}

// start launches the browser, or attaches to one. It is safe to call from any goroutine.
func (a *app) start(ctx context.Context) (x *actions.Executor, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil, context.Canceled
	}
	if a.tracePath != "" && a.options.Trace == nil {
		if a.options.Trace, err = chrome.CreateTrace(a.tracePath); err != nil {
			return nil, err
		}
	}
	options, config := a.options, a.config
	options.Browser = cmp.Or(options.Browser, os.Getenv("DOWSER_BROWSER"))
	s, err := session.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	a.sessions = append(a.sessions, s)
	config.Playground = a.servePlayground
	if x = actions.NewExecutor(s, config); options.Trace != nil {
		traceSteps(x, options.Trace)
	}
	return x, nil
}

// traceSteps has a trace mask an executor's secrets and mark its steps, of which it gets only the verb.
func traceSteps(x *actions.Executor, trace *chrome.Trace) {
	trace.MaskWith(func(text string) string { return secret.Redact(x.Secrets().Text(text)) })
	x.OnStart(func(_ context.Context, r actions.Request) { trace.Step(r.Source.Verb().Name, 0, "") })
	x.OnResult(func(_ context.Context, r *actions.Result) {
		outcome := "done"
		if r.Error != nil {
			outcome = string(r.Error.Kind)
		}
		trace.Step(r.Source.Verb().Name, r.Duration, outcome)
	})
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
	if a.options.Trace != nil {
		err = errors.Join(err, a.options.Trace.Close())
	}
	if a.playground != nil {
		a.playground.Close()
	}
	return err
}
