// Package session drives a live browser: it launches or attaches, follows tabs
// and frames, lists pages, aims and sends input, and waits for what an action
// caused. It is the only package that imports rod, and of rod it uses the
// connection and the typed protocol only: the element helpers wait for ever on
// a covered element and cannot enter a cross-site frame.
//
// One goroutine applies the browser's events to the session's state, under one
// mutex, and never waits for the browser. Everything else makes calls, which
// end as soon as that state says that no answer can come (see call.go).
package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// Session is one browser. Its methods, and those of its tabs, are safe for
// concurrent use, but only one action may run at a time.
type Session struct {
	opts           Options
	isolatedScript string
	mainScript     string
	scratch        *scratch
	changed        chan struct{}
	// listings counts those that have begun, and outdated those that had when a change was last signalled.
	listings, outdated atomic.Uint64
	// watched is set once someone follows the page's own changes.
	watched   atomic.Bool
	closeOnce sync.Once
	// chores are the goroutines that Close waits for.
	chores sync.WaitGroup

	mu        sync.Mutex
	pulse     chan struct{} // closed and replaced whenever the state below changes
	conn      *connection
	closed    bool
	renderers map[proto.TargetSessionID]*renderer
	frames    map[proto.PageFrameID]*world
	tabs      []*Tab
	current   *Tab
	lastTab   int
	lastDoc   int32
	calls     map[*pendingCall]struct{}
	action    *action
	log       eventLog
	consoles  map[*renderer]*console
	viewport  viewport
	// notLoaded is what the browser did not take of the options' State, and SaveState writes back.
	notLoaded *storageState
	// origins are those that SaveState reads the storage of.
	origins   map[string]bool
	requests  map[proto.NetworkRequestID]*request
	downloads map[string]*download
	follow    following
	rankings  rankings
}

// Start launches a browser with one blank tab, or attaches to a running one.
func Start(ctx context.Context, opts Options) (*Session, error) {
	state, err := readState(opts.State)
	if err != nil {
		return nil, err
	}
	s := &Session{
		opts:      opts.withDefaults(),
		changed:   make(chan struct{}, 1),
		pulse:     make(chan struct{}),
		renderers: map[proto.TargetSessionID]*renderer{},
		frames:    map[proto.PageFrameID]*world{},
		calls:     map[*pendingCall]struct{}{},
		consoles:  map[*renderer]*console{},
		origins:   map[string]bool{},
		requests:  map[proto.NetworkRequestID]*request{},
		downloads: map[string]*download{},
	}
	s.viewport = viewport{width: s.opts.Width, height: s.opts.Height, given: opts.Width != 0}
	if s.scratch, err = newScratch(); err != nil {
		return nil, err
	}
	err = s.connect(ctx)
	if err == nil {
		s.chores.Go(sweepScratch)
		channel := rand.Text()
		s.isolatedScript, s.mainScript = inpage.Isolated(channel), inpage.Main(channel)
		err = s.takeOver(ctx)
	}
	if err == nil {
		err = s.loadState(ctx, state)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// takeOver sets a newly connected browser up, and makes one of its tabs the current one.
func (s *Session) takeOver(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, max(s.opts.LoadTimeout, time.Minute))
	defer cancel()
	c := s.connection()
	c.post("", proto.TargetSetDiscoverTargets{Discover: true})
	if s.opts.Insecure {
		c.post("", proto.SecuritySetIgnoreCertificateErrors{Ignore: true})
	}
	if !s.attached() {
		c.post("", proto.BrowserSetDownloadBehavior{
			Behavior:      proto.BrowserSetDownloadBehaviorBehaviorAllowAndName,
			DownloadPath:  s.scratch.downloads(),
			EventsEnabled: true,
		})
	}
	err := c.call(ctx, "", autoAttach(), nil)
	if err == nil {
		c.spawn(func() { s.watchSilence(c) })
		c.catchUp()
		err = s.chooseFirstTab(ctx)
	}
	switch {
	case err == nil || errors.Is(ctx.Err(), context.Canceled):
		return err
	case ctx.Err() != nil:
		return errors.New("the browser did not answer as it started")
	case c.process != nil && c.isLost():
		return c.process.failure()
	}
	return fmt.Errorf("cannot set up the browser: %w", err)
}

// chooseFirstTab prefers a tab that shows something: that is where an attached browser's owner is.
func (s *Session) chooseFirstTab(ctx context.Context) error {
	s.mu.Lock()
	var first *Tab
	for _, t := range s.tabs {
		if !t.closed && t.renderer.conn == s.conn && (first == nil || t.url != blankURL) {
			first = t
		}
	}
	if first != nil {
		s.current = first
	}
	s.mu.Unlock()
	if first == nil {
		_, err := s.NewTab(ctx)
		return err
	}
	return first.awaitSetUp(ctx)
}

// Close ends a launched browser and removes its temporary profile. An attached browser is left running.
func (s *Session) Close() error {
	var err error
	s.closeOnce.Do(func() {
		s.update(func() { s.closed = true })
		if c := s.connection(); c != nil {
			err = c.close(s.opts.Profile != "")
		}
		s.chores.Wait()
		err = errors.Join(err, s.scratch.remove())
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

func (s *Session) connection() *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn
}

// update changes the session's state, then ends the calls that the change
// leaves without hope, and wakes whoever awaits a condition.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	for call := range s.calls {
		if err := call.obstacle(); err != nil {
			call.cancel(err)
		}
	}
	close(s.pulse)
	s.pulse = make(chan struct{})
}

// await waits until done, which runs under the lock, or until the deadline. It reports which.
func (s *Session) await(ctx context.Context, deadline time.Time, done func() bool) (bool, error) {
	var timeout <-chan time.Time
	for {
		s.mu.Lock()
		ok, pulse := done(), s.pulse
		s.mu.Unlock()
		if ok {
			return true, nil
		}
		if timeout == nil {
			timeout = time.After(time.Until(deadline))
		}
		select {
		case <-pulse:
		case <-timeout:
			return false, nil
		case <-ctx.Done():
			return false, cancelled(ctx)
		}
	}
}

// locked reads the session's state.
func (s *Session) locked[T any](read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read()
}

// cancelled is the error of a context that has ended.
func cancelled(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return page.Errorf(page.Cancelled, "cancelled: it ran out of time")
	}
	return page.AsError(context.Canceled)
}

// pause sleeps, unless the context ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return cancelled(ctx)
	}
}
