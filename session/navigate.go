package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// Visit starts to load a URL. [Session.Settle] waits for the load, and reports its failure.
func (t *Tab) Visit(ctx context.Context, url string) error {
	if opensApplication(url) {
		return page.Errorf(page.NavigationFailed, "cannot load %s: that is an address for an application, not for the browser", shortURL(url))
	}
	if err := t.beginNavigation(ctx); err != nil {
		return err
	}
	s, rd := t.s, t.top()
	s.update(func() { t.load.start(url) })
	var answered bool
	var failure error
	// The answer only comes with the response, and the page may ask something first.
	rd.conn.Go(func() {
		var result proto.PageNavigateResult
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.opts.LoadTimeout+time.Minute)
		defer cancel()
		err := rd.conn.Call(ctx, rd.id, proto.PageNavigate{URL: url}, &result)
		s.update(func() {
			answered = true
			if chrome.IsRefusal(err) {
				failure = page.Errorf(page.NavigationFailed, "cannot load %s: the browser does not take it for an address", shortURL(url))
			}
			stayed := err != nil || result.LoaderID == "" || strings.HasSuffix(result.ErrorText, "ERR_ABORTED")
			if stayed && t.load.url == url {
				t.load.navigating = false
			}
		})
	})
	// A bad address is refused at once; anything slower is the load's to report.
	const refusalTimeout = 100 * time.Millisecond
	_, err := s.waitFor(ctx, "the browser to take the address", refusalTimeout, func() bool { return answered || rd.obstacle() != nil })
	if err != nil {
		return err
	}
	return s.locked(func() error { return failure })
}

// beginNavigation opens an action that will replace the page, first reviving a browser that has ended or a page that is stuck.
func (t *Tab) beginNavigation(ctx context.Context) error {
	s := t.s
	if s.connection().IsLost() {
		if err := s.relaunch(ctx); err != nil {
			return page.Errorf(page.Crashed, "%s", err)
		}
	}
	if s.locked(func() bool { return t.renderer.stuck }) {
		if err := t.Stop(ctx); err != nil {
			return err
		}
	}
	if _, err := t.begin(ctx); page.IsKind(err, page.Crashed) {
		t.openAction()
	} else if err != nil {
		return err
	}
	return nil
}

// Reload loads the page again. It also revives a page that has crashed or is
// stuck, and launches a browser that has ended again, at the same address.
func (t *Tab) Reload(ctx context.Context) error {
	url := t.s.locked(func() string { return t.url })
	if t.s.connection().IsLost() {
		if t.s.attached() {
			return t.beginNavigation(ctx)
		}
		return t.Visit(ctx, url)
	}
	return t.navigate(ctx, url, proto.PageReload{})
}

// Back goes to the tab's previous page.
func (t *Tab) Back(ctx context.Context) error { return t.traverse(ctx, -1, "earlier") }

// Forward goes to the page that Back left.
func (t *Tab) Forward(ctx context.Context) error { return t.traverse(ctx, 1, "later") }

func (t *Tab) traverse(ctx context.Context, offset int, which string) error {
	const retries, between = 20, 25 * time.Millisecond
	var history proto.PageGetNavigationHistoryResult
	// Just after a commit, the browser refuses for a moment: "not attached to an active page".
	err := t.top().askBrowser(ctx, proto.PageGetNavigationHistory{}, &history)
	for tries := 0; chrome.IsRefusal(err) && tries < retries && pause(ctx, between) == nil; tries++ {
		err = t.top().askBrowser(ctx, proto.PageGetNavigationHistory{}, &history)
	}
	if err != nil {
		return err
	}
	at := history.CurrentIndex + offset
	if at < 0 || at >= len(history.Entries) || (at == 0 && history.Entries[0].URL == blankURL) {
		return page.Errorf(page.InvalidArgument, "this tab has no %s page", which)
	}
	return t.navigate(ctx, history.Entries[at].URL, proto.PageNavigateToHistoryEntry{EntryID: history.Entries[at].ID})
}

// navigate sends a request whose navigation only shows in events.
func (t *Tab) navigate(ctx context.Context, url string, request proto.Request) error {
	if err := t.beginNavigation(ctx); err != nil {
		return err
	}
	s := t.s
	s.update(func() {
		t.load.url = url
		s.action.expect(navigationStart)
		t.renderer.post(request)
	})
	_, err := s.waitFor(ctx, navigationStart, announcementDelay, func() bool {
		return s.action.expected[navigationStart].IsZero() || t.dialogs.obstacle() != nil
	})
	return err
}

// Stop stops the page's load, and any script that keeps it from answering: one
// in an endless loop, or one that opens dialog after dialog.
func (t *Tab) Stop(ctx context.Context) error {
	s := t.s
	if err := s.connection().Obstacle(); err != nil {
		return err
	}
	err := s.locked(func() error { return t.renderer.obstacle() })
	if err != nil && !page.IsKind(err, page.Unresponsive) && !s.locked(t.dialogs.blockScript) {
		return err
	}
	var renderers []*renderer
	s.update(func() {
		t.renderer.post(proto.PageStopLoading{})
		t.load.navigating, t.load.parsing = false, false
		for _, rd := range s.renderers.byID {
			if rd.tab == t && rd.worker == nil {
				renderers = append(renderers, rd)
			}
		}
	})
	failures := make([]error, len(renderers))
	parallel.Each(renderers, func(i int, rd *renderer) { failures[i] = rd.breakLoop(ctx) })
	return cmp.Or(failures...)
}

// interrupt ends the script that is running, or that waits for a dialog's answer.
func (rd *renderer) interrupt() {
	rd.post(proto.RuntimeTerminateExecution{})
	if rd.tab.s.locked(rd.tab.dialogs.blockScript) {
		rd.tab.top().post(proto.PageHandleJavaScriptDialog{})
	}
}

// breakLoop ends the script that a renderer is stuck in, if it is.
func (rd *renderer) breakLoop(ctx context.Context) error {
	s := rd.tab.s
	defer s.changes.signal()
	const tries, probeTimeout, restartDelay = 3, 400 * time.Millisecond, 100 * time.Millisecond
	if !s.locked(func() bool { return rd.stuck }) && rd.answers(ctx, probeTimeout) {
		return nil
	}
	// A timer may start the loop again. After a few tries, scripts are turned off while all timers are cleared.
	for range tries {
		rd.interrupt()
		if rd.answers(ctx, probeTimeout) && pause(ctx, restartDelay) == nil && rd.answers(ctx, probeTimeout) {
			s.update(func() { rd.stuck = false })
			return nil
		}
	}
	rd.post(proto.EmulationSetScriptExecutionDisabled{Value: true})
	rd.interrupt()
	defer rd.post(proto.EmulationSetScriptExecutionDisabled{Value: false})
	if !rd.answers(ctx, s.opts.answerTimeout()) {
		if ctx.Err() != nil {
			return cancelled(ctx)
		}
		return page.Errorf(page.Unresponsive, "the page's script could not be stopped").Advise("%s closes the page", page.Step("tab close"))
	}
	s.update(func() { rd.stuck = false })
	return rd.call(ctx, proto.RuntimeEvaluate{Expression: clearAllTimers}, nil)
}

// clearAllTimers relies on timers being numbered in order.
const clearAllTimers = "for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id)"
