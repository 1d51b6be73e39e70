package session

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// Tab is one of a session's tabs.
type Tab struct {
	s *Session
	// number is 0 for a tab that dowser uses by itself and never shows.
	number int
	tabState

	Mouse    *Mouse
	Keyboard *Keyboard
	Reader   *Reader
	Finder   *Finder
}

func newTab(s *Session, number int, top *renderer) *Tab {
	t := &Tab{s: s, number: number, renderer: top}
	t.Mouse, t.Keyboard, t.Reader, t.Finder = newMouse(t), newKeyboard(t), newReader(t), newFinder(t)
	return t
}

// tabState is guarded by the session's lock.
type tabState struct {
	renderer *renderer
	opener   *Tab
	// sharesProcess is set when a dialog in either this tab or its opener can block the other.
	sharesProcess bool
	closed        bool
	url, title    string
	load          loadState
	dialogs       []dialog
	chooser       *chooser
	pointer       page.Point
	// trail is what has been hovered since the last press, oldest first.
	trail []page.Element
}

// Number returns the tab's number. Numbers start at 1 and are never reused.
func (t *Tab) Number() int { return t.number }

func (t *Tab) name() string { return "tab " + strconv.Itoa(t.number) }

// top returns the target of the tab's top frame.
func (t *Tab) top() *renderer { return t.s.locked(func() *renderer { return t.renderer }) }

// Pointer returns where the pointer is in the tab's viewport.
func (t *Tab) Pointer() page.Point { return t.s.locked(func() page.Point { return t.pointer }) }

// Tabs describes the open tabs.
func (s *Session) Tabs() []page.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	tabs := make([]page.Tab, len(s.tabs))
	for i, t := range s.tabs {
		tabs[i] = page.Tab{
			Number:  t.number,
			URL:     page.Clean(t.url),
			Title:   t.title,
			Current: t == s.current,
			Loading: t.load.navigating || t.load.parsing,
		}
	}
	return tabs
}

// Current returns the tab that steps act on.
func (s *Session) Current() *Tab { return s.locked(func() *Tab { return s.current }) }

// Tab returns the open tab with a number.
func (s *Session) Tab(number int) (*Tab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := make([]string, len(s.tabs))
	for i, t := range s.tabs {
		if t.number == number {
			return t, nil
		}
		open[i] = strconv.Itoa(t.number)
	}
	return nil, page.Errorf(page.InvalidArgument, "there is no tab %d; the open tabs are %s", number, strings.Join(open, ", "))
}

// Switch makes a tab the current one.
func (s *Session) Switch(ctx context.Context, number int) error {
	t, err := s.Tab(number)
	if err != nil {
		return err
	}
	if c := s.connection(); c.silent.Load() {
		return c.silentError()
	}
	s.update(func() { s.show(t) })
	return t.awaitSetUp(ctx)
}

// show makes a tab the current one. It needs the lock.
func (s *Session) show(t *Tab) {
	s.current = t
	s.conn.post("", proto.TargetActivateTarget{TargetID: proto.TargetTargetID(t.renderer.frame)})
	s.signalChange()
}

// NewTab opens a blank tab and makes it the current one.
func (s *Session) NewTab(ctx context.Context) (*Tab, error) {
	rd, err := s.createTarget(ctx, map[string]any{"url": blankURL})
	if err != nil {
		return nil, err
	}
	s.update(func() { rd.tab.opener, s.current = s.current, rd.tab })
	s.signalChange()
	return rd.tab, rd.tab.awaitSetUp(ctx)
}

// createTarget opens a tab that shares the current one's cookies and storage.
func (s *Session) createTarget(ctx context.Context, params map[string]any) (*renderer, error) {
	var created proto.TargetCreateTargetResult
	if err := s.callInContext(ctx, command{"Target.createTarget", params}, &created); err != nil {
		return nil, err
	}
	var found *renderer
	_, err := s.await(ctx, time.Now().Add(s.opts.LoadTimeout), func() bool {
		found = s.rendererOfFrame(proto.PageFrameID(created.TargetID))
		return found != nil || s.conn.obstacle() != nil
	})
	if err == nil && found == nil {
		err = page.Errorf(page.BrowserError, "the browser did not open a tab")
	}
	return found, err
}

// awaitSetUp waits until the tab may be navigated. One that is blocked is left for the next call to report.
func (t *Tab) awaitSetUp(ctx context.Context) error {
	limit := t.s.opts.LoadTimeout
	if t.s.attached() {
		limit = t.s.opts.answerTimeout()
	}
	_, err := t.s.await(ctx, time.Now().Add(limit), func() bool { return t.renderer.setUp || t.renderer.obstacle() != nil })
	return err
}

// Close closes the tab without asking the page. Closing the last one leaves a blank tab.
func (t *Tab) Close(ctx context.Context) error {
	s := t.s
	if len(s.Tabs()) == 1 {
		if _, err := s.NewTab(ctx); err != nil {
			return err
		}
	}
	// Page.close would wait for a beforeunload dialog.
	if err := s.callBrowser(ctx, proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.top().frame)}, nil); err != nil {
		return err
	}
	_, err := s.await(ctx, time.Now().Add(s.opts.LoadTimeout), func() bool { return t.closed || s.conn.obstacle() != nil })
	if c := s.connection(); err == nil && c.silent.Load() {
		return c.silentError()
	}
	return err
}
