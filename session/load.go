package session

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// loadState follows the navigations of a tab's top frame.
type loadState struct {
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
	failure            *page.Error
}

func (l *loadState) busy() bool { return l.navigating || l.parsing }

// startNavigation needs the lock.
func (t *Tab) startNavigation(address string) {
	if !t.load.navigating {
		t.load.began = time.Now()
	}
	t.load.navigating, t.load.url, t.load.nextStatus, t.load.failure = true, address, 0, nil
	if act := t.s.action; act != nil {
		act.navigationDue = time.Time{}
	}
	t.s.signalChange()
}

func (rd *renderer) isTop(frame proto.PageFrameID) bool { return frame == rd.tab.renderer.frame }

func (rd *renderer) onNavigationRequested(e *proto.PageFrameRequestedNavigation) {
	act := rd.tab.s.action
	scheme, _, _ := strings.Cut(e.URL, ":")
	if act == nil || act.tab != rd.tab || (scheme != "http" && scheme != "https" && scheme != "file") {
		return
	}
	switch e.Disposition {
	case proto.PageClientNavigationDispositionCurrentTab:
		// The browser's word that it has started can overtake the page's that it has asked.
		if !rd.tab.load.navigating && (rd.isTop(e.FrameID) || e.Reason != "initialFrameNavigation") {
			act.expect(&act.navigationDue)
		}
	case proto.PageClientNavigationDispositionDownload:
		rd.tab.s.expectDownload()
	default:
		rd.onWindowOpen(&proto.PageWindowOpen{URL: e.URL})
	}
}

func (rd *renderer) onWindowOpen(e *proto.PageWindowOpen) {
	if opensApplication(e.URL) && !rd.tab.s.attached() {
		rd.tab.recordApplicationLink(e.URL)
	}
	if act := rd.tab.s.action; act != nil && act.tab == rd.tab {
		act.windowURL = e.URL
		act.expect(&act.windowDue)
	}
}

func (rd *renderer) onNavigationStarted(e *struct {
	FrameID             proto.PageFrameID
	URL, NavigationType string
},
) {
	// No script in the page could stop this one. A new window's has been logged by its opener.
	if opensApplication(e.URL) && rd.tab.load.count > 0 && !rd.tab.s.attached() {
		rd.tab.recordApplicationLink(e.URL)
	}
	if rd.isTop(e.FrameID) && !strings.Contains(strings.ToLower(e.NavigationType), "samedocument") {
		rd.tab.startNavigation(e.URL)
	}
}

func (rd *renderer) onNavigated(e *proto.PageFrameNavigated) {
	t, s, frame := rd.tab, rd.tab.s, e.Frame
	if origin, err := url.Parse(frame.URL); err == nil && strings.HasPrefix(origin.Scheme, "http") && t.number > 0 {
		s.origins[origin.Scheme+"://"+origin.Host] = true
	}
	if frame.ID == rd.frame {
		rd.crashed, rd.stuck = false, false
	}
	if s.action != nil {
		s.action.navigationDue = time.Time{}
	}
	if !rd.isTop(frame.ID) {
		return
	}
	t.url = frame.URL + frame.URLFragment
	if frame.UnreachableURL != "" {
		t.url = frame.UnreachableURL
	}
	t.load.navigating, t.load.status = false, t.load.nextStatus
	t.load.parsing = e.Type != proto.PageNavigationTypeBackForwardCacheRestore
	t.load.count++
	t.chooser, t.trail, t.dialogs = nil, nil, nil
	s.dropRequests(func(r *request) bool { return r.renderer.tab == t && r.renderer.worker == nil && !r.isNavigation() })
	if t.number > 0 {
		s.record(t, page.Event{Kind: page.EventNavigation, URL: t.url, Status: t.load.status})
	}
}

func (rd *renderer) onNavigatedWithin(e *proto.PageNavigatedWithinDocument) {
	t := rd.tab
	if act := t.s.action; act != nil {
		act.navigationDue = time.Time{}
		act.loads++
	}
	if rd.isTop(e.FrameID) && e.URL != t.url {
		t.url = e.URL
		t.s.record(t, page.Event{Kind: page.EventNavigation, URL: t.url})
	}
}

func (rd *renderer) onParsed(*struct{}) {
	if rd == rd.tab.renderer {
		rd.tab.load.parsing = false
		rd.tab.s.signalChange()
	}
}

func (rd *renderer) onStoppedLoading(e *proto.PageFrameStoppedLoading) {
	t := rd.tab
	// A frame that moves to another process, or is removed, does not always end its request.
	t.s.dropRequests(func(r *request) bool {
		return r.frame == e.FrameID && r.kind == proto.NetworkResourceTypeDocument && r.status != 0
	})
	if rd.isTop(e.FrameID) {
		if t.load.navigating {
			t.noteUnshownResponse()
		}
		t.load.navigating, t.load.parsing, t.load.ended = false, false, true
		t.s.signalChange()
	}
}

// loadingError says that a navigation keeps the page from being read. It needs the lock.
func (t *Tab) loadingError() *page.Error {
	return page.Errorf(page.NavigationTimeout, "the page is still waiting for %s", shortURL(t.load.url)).
		Advise("%s gives up on it", page.Step("stop"))
}

// awaitLoad waits until the tab's document has been parsed, and reports whether
// it had to. Images and the like only get the settle limit, so one that never
// arrives does not fail the load.
func (t *Tab) awaitLoad(ctx context.Context, deadline time.Time) (waited bool, err error) {
	s := t.s
	if waited = s.locked(t.load.busy); waited {
		t.report(ctx, page.PhaseLoad, s.locked(func() string { return shortURL(t.load.url) }))
	}
	var obstacle error
	done, err := s.await(ctx, deadline, func() bool {
		obstacle = t.renderer.obstacle()
		replacing := t.load.navigating && (t.renderer.crashed || t.renderer.stuck) && !t.renderer.conn.isLost() && !t.closed
		return !replacing && (obstacle != nil || !t.load.busy())
	})
	switch {
	case err != nil:
		return waited, err
	case !done:
		return waited, t.timeOutLoad(ctx)
	case obstacle != nil:
		return waited, obstacle
	}
	if failure := s.locked(func() *page.Error { return t.load.failure }); failure != nil {
		return waited, failure
	}
	return waited, nil
}

// timeOutLoad stops a load that has run past its limit, so that the page can be read again.
func (t *Tab) timeOutLoad(ctx context.Context) error {
	load := t.s.locked(func() loadState { return t.load })
	rd := t.top()
	rd.post(proto.PageStopLoading{})
	t.s.update(func() { t.load.navigating, t.load.parsing = false, false })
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

// abandonNavigation gives up a navigation that has not committed, which would keep the page from being read.
func (t *Tab) abandonNavigation() {
	t.s.update(func() {
		if t.load.navigating && len(t.dialogs) == 0 {
			t.load.navigating = false
			t.renderer.post(proto.PageStopLoading{})
		}
	})
}
