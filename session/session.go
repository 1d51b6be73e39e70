// Package session drives a live browser: it follows tabs and frames, lists pages,
// aims and sends input, and waits for what an action caused. Only it and its
// sub-packages import rod, and of rod they use the connection and the typed protocol
// only: the element helpers wait for ever on a covered element and cannot enter a cross-site frame.
//
// One goroutine applies the browser's events to the session's state, under one
// mutex, and never waits for the browser. Everything else makes calls, which
// end as soon as that state says that no answer can come (see call.go).
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/adrg/xdg"
	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/page"
)

// The viewport's size, unless the options give one.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

// Options say which browser to drive and how long to wait. A zero value means the default.
type Options struct {
	chrome.Options
	// State is a file of cookies and storage to start with, in Playwright's format.
	State string
	// Insecure accepts bad certificates.
	Insecure bool
	// Downloads is the folder that downloads are saved in.
	Downloads string
	// Timeout is the wait for an element, LoadTimeout that for a page to load,
	// and SettleTimeout that for the work that an action causes.
	Timeout, LoadTimeout, SettleTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.Downloads = cmp.Or(o.Downloads, xdg.UserDirs.Download)
	o.Width = cmp.Or(o.Width, DefaultWidth)
	o.Height = cmp.Or(o.Height, DefaultHeight)
	o.Timeout = cmp.Or(o.Timeout, 5*time.Second)
	o.LoadTimeout = cmp.Or(o.LoadTimeout, 30*time.Second)
	o.SettleTimeout = cmp.Or(o.SettleTimeout, 3*time.Second)
	return o
}

// answerTimeout is how long a page may take to answer before it is called
// unresponsive. It has a floor because a short Timeout is about
// elements, and a healthy page can be busy for a second or two.
func (o Options) answerTimeout() time.Duration { return max(o.Timeout, 3*time.Second) }

// browserTimeout is how long the browser's own work, such as reading storage, may take.
func (o Options) browserTimeout() time.Duration { return max(o.LoadTimeout, o.answerTimeout()) }

// Session is one browser. Its methods, and those of its tabs, are safe for
// concurrent use, but only one action may run at a time.
//
// It owns the connection, the running action and the viewport, and holds the parts that own the rest.
// The monitor's lock, called the session's lock elsewhere, guards all of these.
type Session struct {
	opts      Options
	scratch   *chrome.Scratch
	closeOnce sync.Once
	// background has the goroutines that Close waits for.
	background sync.WaitGroup

	monitor
	conn     *chrome.Conn
	closed   bool
	action   *action
	viewport viewport

	tabs      tabList
	renderers rendererSet
	network   network
	downloads downloads
	storage   storage
	log       eventLog
	changes   changes
}

// Start launches a browser with one blank tab, or attaches to a running one.
func Start(ctx context.Context, opts Options) (*Session, error) {
	state, err := readState(opts.State)
	if err != nil {
		return nil, err
	}
	s := &Session{opts: opts.withDefaults(), trace: opts.Trace, updated: make(chan struct{}), calls: map[*pendingCall]struct{}{}}
	s.viewport = viewport{width: s.opts.Width, height: s.opts.Height, given: opts.Width != 0}
	s.tabs = tabList{s: s}
	s.renderers = newRendererSet(s)
	s.network = network{s: s, requests: map[proto.NetworkRequestID]*request{}}
	s.downloads = downloads{s: s, active: map[string]*download{}}
	s.storage = storage{s: s, origins: map[string]bool{}}
	s.changes = changes{s: s, signals: make(chan struct{}, 1)}
	if s.scratch, err = chrome.NewScratch(); err != nil {
		return nil, err
	}
	if err := s.connect(ctx, state); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// connect launches the browser or attaches to it, sets it up and gives it a saved state.
func (s *Session) connect(ctx context.Context, state *storageState) error {
	c, err := chrome.Connect(ctx, s.Options().Options, s.scratch)
	if err != nil {
		return err
	}
	var closed bool
	s.update(func() {
		if s.conn == nil {
			s.background.Go(chrome.SweepScratch)
		}
		s.conn, closed = c, s.closed
	})
	go func() {
		c.Listen(s.eventApplier())
		s.update(s.changes.signal)
	}()
	if closed {
		return errors.Join(errors.New("the session is closed"), c.Close(false))
	}
	if err := s.setUp(ctx, c); err != nil {
		return err
	}
	return s.storage.load(ctx, state)
}

// setUp has a newly connected browser report its tabs, and makes one of them the current one.
func (s *Session) setUp(ctx context.Context, c *chrome.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, max(s.opts.LoadTimeout, time.Minute))
	defer cancel()
	c.Post("", proto.TargetSetDiscoverTargets{Discover: true})
	if s.opts.Insecure {
		c.Post("", proto.SecuritySetIgnoreCertificateErrors{Ignore: true})
	}
	if !s.attached() {
		c.Post("", proto.BrowserSetDownloadBehavior{
			Behavior:      proto.BrowserSetDownloadBehaviorBehaviorAllowAndName,
			DownloadPath:  s.scratch.Downloads(),
			EventsEnabled: true,
		})
	}
	err := c.Call(ctx, "", autoAttach(), nil)
	if err == nil {
		c.Go(func() { c.WatchSilence(s.opts.answerTimeout(), func() { s.update(s.changes.signal) }) })
		c.CatchUp()
		err = s.tabs.chooseFirst(ctx)
	}
	switch {
	case err == nil || errors.Is(ctx.Err(), context.Canceled):
		return err
	case ctx.Err() != nil:
		return errors.New("the browser did not answer as it started")
	}
	return cmp.Or(c.StartFailure(), fmt.Errorf("cannot set up the browser: %w", err))
}

// relaunch starts the browser again. Only the current tab lives on.
func (s *Session) relaunch(ctx context.Context) error {
	if err := s.connection().Close(false); err != nil {
		return err
	}
	s.update(func() {
		for _, t := range s.tabs.open {
			t.closed = true
		}
		s.tabs.open, s.tabs.current.closed = []*Tab{s.tabs.current}, false
		clear(s.renderers.byID)
		clear(s.renderers.worlds)
		clear(s.network.requests)
		clear(s.downloads.active)
	})
	state, err := readState(s.opts.State)
	if err != nil {
		return err
	}
	return s.connect(ctx, state)
}

// Close ends a launched browser and removes its temporary profile. An attached browser is left running.
func (s *Session) Close() error {
	var err error
	s.closeOnce.Do(func() {
		s.update(func() { s.closed = true })
		if c := s.connection(); c != nil {
			err = c.Close(s.opts.Profile != "")
		}
		s.background.Wait()
		err = errors.Join(err, s.scratch.Remove())
	})
	return err
}

// Options returns the session's options, with the defaults filled in and the viewport's present size.
func (s *Session) Options() Options {
	opts := s.opts
	opts.Width, opts.Height = s.Viewport()
	return opts
}

// Version returns the browser's name and version, or "" if it does not answer.
func (s *Session) Version(ctx context.Context) string {
	var version proto.BrowserGetVersionResult
	_ = s.callBrowser(ctx, proto.BrowserGetVersion{}, &version) // no answer, no version
	return page.Clean(version.Product)
}

func (s *Session) attached() bool { return s.opts.Attach != "" }

func (s *Session) connection() *chrome.Conn { return s.locked(func() *chrome.Conn { return s.conn }) }
