package session

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
	"dowser/session/query"
)

// Tab is one of a session's tabs. It owns a tabState, and its four parts own the rest.
type Tab struct {
	s *Session
	// number is 0 for a tab that dowser uses by itself and never shows.
	number int
	tabState

	Mouse    *Mouse
	Keyboard *Keyboard
	Reader   *Reader
	Finder   *query.Finder
}

func newTab(s *Session, number int, top *renderer) *Tab {
	t := &Tab{s: s, number: number}
	t.reset(top)
	t.Mouse, t.Keyboard, t.Reader, t.Finder = newMouse(t), newKeyboard(t), newReader(t), query.NewFinder(searchedTab{t})
	return t
}

// reset gives the tab a top renderer, and no past.
func (t *Tab) reset(top *renderer) {
	t.tabState = tabState{renderer: top, load: loader{tab: t}, dialogs: dialogs{tab: t}}
}

// tabState is guarded by the session's lock.
type tabState struct {
	renderer *renderer
	opener   *Tab
	// sharesProcess is set when a dialog in either this tab or its opener can block the other.
	sharesProcess bool
	closed        bool
	url, title    string
	load          loader
	dialogs       dialogs
	chooser       *chooser
}

// Number returns the tab's number. Numbers start at 1 and are never reused.
func (t *Tab) Number() int { return t.number }

func (t *Tab) name() string { return "tab " + strconv.Itoa(t.number) }

// top returns the renderer of the tab's top frame.
func (t *Tab) top() *renderer { return t.s.locked(func() *renderer { return t.renderer }) }

// awaitSetUp waits until the tab may be navigated. One that is blocked is left for the next call to report.
func (t *Tab) awaitSetUp(ctx context.Context) error {
	timeout := t.s.opts.LoadTimeout
	if t.s.attached() {
		timeout = t.s.opts.answerTimeout()
	}
	_, err := t.s.waitFor(ctx, "the tab to be set up", timeout, func() bool { return t.renderer.setUp || t.renderer.obstacle() != nil })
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
	_, err := s.waitFor(ctx, "the tab to close", s.opts.LoadTimeout, func() bool { return t.closed || s.conn.Obstacle() != nil })
	return cmp.Or(err, s.connection().Silence())
}

// tabList owns the open tabs, and which is the current one. The session's lock guards it.
type tabList struct {
	s          *Session
	open       []*Tab
	current    *Tab
	lastNumber int
}

// Tabs describes the open tabs.
func (s *Session) Tabs() []page.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	tabs := make([]page.Tab, len(s.tabs.open))
	for i, t := range s.tabs.open {
		tabs[i] = page.Tab{
			Number:  t.number,
			URL:     page.Clean(t.url),
			Title:   t.title,
			Current: t == s.tabs.current,
			Loading: t.load.busy(),
		}
	}
	return tabs
}

// Current returns the tab that steps act on.
func (s *Session) Current() *Tab { return s.locked(func() *Tab { return s.tabs.current }) }

// Tab returns the open tab with a number.
func (s *Session) Tab(number int) (*Tab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := make([]string, len(s.tabs.open))
	for i, t := range s.tabs.open {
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
	if err := s.connection().Silence(); err != nil {
		return err
	}
	s.update(func() { s.tabs.show(t) })
	return t.awaitSetUp(ctx)
}

// NewTab opens a blank tab and makes it the current one.
func (s *Session) NewTab(ctx context.Context) (*Tab, error) {
	rd, err := s.openTab(ctx, map[string]any{"url": blankURL})
	if err != nil {
		return nil, err
	}
	s.update(func() { rd.tab.opener, s.tabs.current = s.tabs.current, rd.tab })
	s.changes.signal()
	return rd.tab, rd.tab.awaitSetUp(ctx)
}

// openTab opens a tab that shares the current one's cookies and storage.
func (s *Session) openTab(ctx context.Context, params map[string]any) (*renderer, error) {
	var created proto.TargetCreateTargetResult
	if err := s.callInContext(ctx, command{"Target.createTarget", params}, &created); err != nil {
		return nil, err
	}
	var found *renderer
	_, err := s.waitFor(ctx, "a new tab", s.opts.LoadTimeout, func() bool {
		found = s.renderers.ofFrame(proto.PageFrameID(created.TargetID))
		return found != nil || s.conn.Obstacle() != nil
	})
	if err == nil && found == nil {
		err = page.Errorf(page.BrowserError, "the browser did not open a tab")
	}
	return found, err
}

// chooseFirst prefers a tab that shows something: that is where an attached browser's owner is.
func (l *tabList) chooseFirst(ctx context.Context) error {
	var first *Tab
	l.s.update(func() {
		for _, t := range l.open {
			if !t.closed && t.renderer.conn == l.s.conn && (first == nil || t.url != blankURL) {
				first, l.current = t, t
			}
		}
	})
	if first == nil {
		_, err := l.s.NewTab(ctx)
		return err
	}
	return first.awaitSetUp(ctx)
}

// show makes a tab the current one. It needs the lock, as do the methods below.
func (l *tabList) show(t *Tab) {
	l.current = t
	l.s.conn.Post("", proto.TargetActivateTarget{TargetID: proto.TargetTargetID(t.renderer.frame)})
	l.s.changes.signal()
}

func (l *tabList) add(rd *renderer, info *proto.TargetTargetInfo) {
	t := l.current
	if t != nil && t.renderer.conn != rd.conn {
		t.reset(rd) // the browser was launched again: the current tab keeps its number
	} else {
		l.lastNumber++
		t = newTab(l.s, l.lastNumber, rd)
		l.open = append(l.open, t)
	}
	rd.tab = t
	t.url, t.title = cmp.Or(info.URL, blankURL), page.Clean(info.Title)
	t.opener, t.sharesProcess = l.withID(info.OpenerID), info.CanAccessOpener
	if act := l.s.action; act != nil && (t.opener == act.tab || act.windowURL != "") && act.opened == nil {
		act.opened = t
	}
	if t.opener != nil {
		t.opener.record(page.Event{Kind: page.EventTab, Text: "opened " + t.name()})
	}
	l.s.changes.signal()
}

// remove hands the user on to the tab's opener, or to its neighbour, or to a new tab.
func (l *tabList) remove(t *Tab) {
	t.closed = true
	at := slices.Index(l.open, t)
	l.open = slices.Delete(l.open, at, at+1)
	t.record(page.Event{Kind: page.EventTab, Text: "closed " + t.name()})
	switch s := l.s; {
	case l.current != t || s.closed:
	case t.opener != nil && !t.opener.closed:
		l.show(t.opener)
	case len(l.open) > 0:
		l.show(l.open[max(0, at-1)])
	case !s.attached():
		s.conn.Go(func() { _, _ = s.NewTab(context.Background()) }) // if the browser has gone too, the next step says so
	}
}

func (l *tabList) withID(id proto.TargetTargetID) *Tab {
	for _, t := range l.open {
		if t.renderer.frame == proto.PageFrameID(id) {
			return t
		}
	}
	return nil
}

func (l *tabList) onInfoChanged(_ *renderer, e *proto.TargetTargetInfoChanged) {
	if t := l.withID(e.TargetInfo.TargetID); t != nil {
		t.title = page.Clean(e.TargetInfo.Title)
		l.s.changes.signal()
	}
}
