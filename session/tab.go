package session

import (
	"cmp"
	"context"
	"strconv"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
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
	Finder   *Finder
}

func newTab(s *Session, number int, top *renderer) *Tab {
	t := &Tab{s: s, number: number}
	t.reset(top)
	t.Mouse, t.Keyboard, t.Reader, t.Finder = newMouse(t), newKeyboard(t), newReader(t), newFinder(t)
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
	// trail is what has been hovered since the last press, oldest first.
	trail []page.Element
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
