package session

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// loader owns the state of the navigations of a tab's top frame. The session's lock guards it.
type loader struct {
	tab *Tab
	// navigating lasts from a navigation's start to its commit; calls to the page wait all that time.
	navigating bool
	// parsing lasts from the commit to DOMContentLoaded.
	parsing bool
	// ended is set once any load has stopped, and count is how many have committed.
	ended bool
	count int
	// url is where the navigation in progress leads, and began when it did.
	url   string
	began time.Time
	// status is the document's HTTP status, and nextStatus that of the one on its way.
	status, nextStatus int
	failure            error
}

func (l *loader) busy() bool { return l.navigating || l.parsing }

// start needs the lock.
func (l *loader) start(address string) {
	if !l.navigating {
		l.began = time.Now()
	}
	l.navigating, l.url, l.nextStatus, l.failure = true, address, 0, nil
	if act := l.tab.s.action; act != nil {
		delete(act.expected, navigationStart)
	}
	l.tab.s.changes.signal()
}

func (rd *renderer) isTop(frame proto.PageFrameID) bool { return frame == rd.tab.renderer.frame }

func (l *loader) onRequested(rd *renderer, e *proto.PageFrameRequestedNavigation) {
	act := rd.tab.s.action
	scheme, _, _ := strings.Cut(e.URL, ":")
	if act == nil || act.tab != rd.tab || (scheme != "http" && scheme != "https" && scheme != "file") {
		return
	}
	switch e.Disposition {
	case proto.PageClientNavigationDispositionCurrentTab:
		// The event of its start can come before that of the page's request.
		if !l.navigating && (rd.isTop(e.FrameID) || e.Reason != "initialFrameNavigation") {
			act.expect(navigationStart)
		}
	case proto.PageClientNavigationDispositionDownload:
		rd.tab.s.downloads.expect()
	default:
		l.onWindowOpen(rd, &proto.PageWindowOpen{URL: e.URL})
	}
}

func (l *loader) onWindowOpen(rd *renderer, e *proto.PageWindowOpen) {
	if opensApplication(e.URL) && !rd.tab.s.attached() {
		rd.tab.recordApplicationLink(e.URL)
	}
	if act := rd.tab.s.action; act != nil && act.tab == rd.tab {
		act.windowURL = e.URL
		act.expect(newTabStart)
	}
}

// startedNavigating is newer than rod's tables.
type startedNavigating struct {
	FrameID             proto.PageFrameID
	URL, NavigationType string
}

func (l *loader) onStarted(rd *renderer, e *startedNavigating) {
	// No script in the page could stop this one. A new window's has been logged by its opener.
	if opensApplication(e.URL) && l.count > 0 && !rd.tab.s.attached() {
		rd.tab.recordApplicationLink(e.URL)
	}
	if rd.isTop(e.FrameID) && !strings.Contains(strings.ToLower(e.NavigationType), "samedocument") {
		l.start(e.URL)
	}
}

func (l *loader) onNavigated(rd *renderer, e *proto.PageFrameNavigated) {
	t, s, frame := rd.tab, rd.tab.s, e.Frame
	rd.console.onNavigated(frame.ID)
	if origin := webOrigin(frame.URL); origin != "" && t.number > 0 {
		s.storage.origins[origin] = true
	}
	if frame.ID == rd.frame {
		rd.crashed, rd.stuck = false, false
	}
	if s.action != nil {
		delete(s.action.expected, navigationStart)
	}
	if !rd.isTop(frame.ID) {
		return
	}
	t.url = cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment)
	l.navigating, l.status = false, l.nextStatus
	l.parsing = e.Type != proto.PageNavigationTypeBackForwardCacheRestore
	l.count++
	t.chooser, t.dialogs.open = nil, nil
	t.Mouse.forgetHovers()
	s.network.drop(func(r *request) bool { return r.renderer.tab == t && r.renderer.worker == nil && !r.isNavigation() })
	if t.number > 0 {
		t.record(page.Event{Kind: page.EventNavigation, URL: t.url, Status: l.status})
	}
}

func (l *loader) onNavigatedWithin(rd *renderer, e *proto.PageNavigatedWithinDocument) {
	t := rd.tab
	if act := t.s.action; act != nil {
		delete(act.expected, navigationStart)
		act.loads++
	}
	if rd.isTop(e.FrameID) && e.URL != t.url {
		t.url = e.URL
		t.record(page.Event{Kind: page.EventNavigation, URL: t.url})
	}
}

func (l *loader) onParsed(rd *renderer, _ *struct{}) {
	if rd == rd.tab.renderer {
		l.parsing = false
		rd.tab.s.changes.signal()
	}
}

func (l *loader) onStopped(rd *renderer, e *proto.PageFrameStoppedLoading) {
	t := rd.tab
	// A frame that moves to another process, or is removed, does not always end its request.
	t.s.network.drop(func(r *request) bool {
		return r.frame == e.FrameID && r.kind == proto.NetworkResourceTypeDocument && r.status != 0
	})
	if rd.isTop(e.FrameID) {
		if l.navigating && l.nextStatus != 0 && l.nextStatus != http.StatusNoContent && l.failure == nil {
			t.s.downloads.expect() // it was answered, and has ended without a new page
		}
		l.navigating, l.parsing, l.ended = false, false, true
		t.s.changes.signal()
	}
}

// pendingError says that a navigation keeps the page from being read. It needs the lock.
func (l *loader) pendingError() *page.Error {
	return page.Errorf(page.NavigationTimeout, "the page is still waiting for %s", shortURL(l.url)).
		Advise("%s gives up on it", page.Step("stop"))
}

// await waits until the tab's document has been parsed, and reports whether
// it had to. Images and the like only get the settle limit, so one that never
// arrives does not fail the load.
func (l *loader) await(ctx context.Context, deadline time.Time) (waited bool, err error) {
	t, s := l.tab, l.tab.s
	if waited = s.locked(l.busy); waited {
		t.report(ctx, page.PhaseLoad, s.locked(func() string { return shortURL(l.url) }))
	}
	var obstacle error
	done, err := s.waitFor(ctx, "the page to load", time.Until(deadline), func() bool {
		obstacle = t.renderer.obstacle()
		replacing := l.navigating && (t.renderer.crashed || t.renderer.stuck) && !t.renderer.conn.IsLost() && !t.closed
		return !replacing && (obstacle != nil || !l.busy())
	})
	if err == nil && !done {
		return waited, l.timeOut(ctx)
	}
	return waited, cmp.Or(err, obstacle, s.locked(func() error { return l.failure }))
}

// timeOut stops a load that has run past its limit, so that the page can be read again.
func (l *loader) timeOut(ctx context.Context) error {
	t := l.tab
	load := t.s.locked(func() loader { return *l })
	rd := t.top()
	rd.post(proto.PageStopLoading{})
	t.s.update(func() { l.navigating, l.parsing = false, false })
	if load.navigating {
		return page.Errorf(page.NavigationTimeout, "%s did not answer within %s, so the load was stopped",
			shortURL(load.url), t.s.opts.LoadTimeout).
			Advise("check the server, or raise --load-timeout")
	}
	if err := rd.callWithin(ctx, time.Second, ping(), nil); page.IsKind(err, page.Unresponsive) {
		return err
	}
	return page.Errorf(page.NavigationTimeout, "%s did not finish loading within %s, so the load was stopped and the list shows what arrived",
		shortURL(load.url), t.s.opts.LoadTimeout).
		Advise("raise --load-timeout to wait longer")
}

// abandon gives up a navigation that has not committed, which would keep the page from being read.
func (l *loader) abandon() {
	l.tab.s.update(func() {
		if l.navigating && len(l.tab.dialogs.open) == 0 {
			l.navigating = false
			l.tab.renderer.post(proto.PageStopLoading{})
		}
	})
}
