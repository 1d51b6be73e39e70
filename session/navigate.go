package session

import (
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// Visit starts to load a URL. [Session.Settle] waits for the load, and reports its failure.
func (t *Tab) Visit(ctx context.Context, url string) error {
	if opensApplication(url) {
		return page.Errorf(page.NavigationFailed, "cannot load %s: that is an address for an application, not for the browser", shortURL(url))
	}
	if err := t.clearWay(ctx); err != nil {
		return err
	}
	s, rd := t.s, t.top()
	s.update(func() { t.startNavigation(url) })
	var answered bool
	var failure error
	// The answer only comes with the response, and the page may ask something first.
	rd.conn.spawn(func() {
		var result proto.PageNavigateResult
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.opts.LoadTimeout+time.Minute)
		defer cancel()
		err := rd.conn.call(ctx, rd.id, proto.PageNavigate{URL: url}, &result)
		s.update(func() {
			answered = true
			if isRefusal(err) {
				failure = page.Errorf(page.NavigationFailed, "cannot load %s: the browser does not take it for an address", shortURL(url))
			}
			stayed := err != nil || result.LoaderID == "" || strings.HasSuffix(result.ErrorText, "ERR_ABORTED")
			if stayed && t.load.url == url {
				t.load.navigating = false
			}
		})
	})
	// A bad address is refused at once; anything slower is the load's to report.
	_, err := s.await(ctx, time.Now().Add(100*time.Millisecond), func() bool { return answered || rd.obstacle() != nil })
	if err != nil {
		return err
	}
	return s.locked(func() error { return failure })
}

// clearWay opens a step that will replace the page, first reviving a browser that has ended or a page that is stuck.
func (t *Tab) clearWay(ctx context.Context) error {
	s := t.s
	if s.connection().isLost() {
		if err := s.relaunch(ctx); err != nil {
			return page.Errorf(page.Crashed, "%s", err)
		}
	}
	if t.isStuck() {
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

func (t *Tab) isStuck() bool { return t.s.locked(func() bool { return t.renderer.stuck }) }

// relaunch starts the browser again. Only the current tab lives on.
func (s *Session) relaunch(ctx context.Context) error {
	if err := s.connection().close(false); err != nil {
		return err
	}
	s.scratch.releaseProfile()
	s.update(func() {
		for _, t := range s.tabs {
			t.closed = t != s.current
		}
		s.current.closed = false
		s.tabs = []*Tab{s.current}
		clear(s.renderers)
		clear(s.frames)
		clear(s.requests)
		clear(s.downloads)
	})
	state, err := readState(s.opts.State)
	if err != nil {
		return err
	}
	if err := s.connect(ctx); err != nil {
		return err
	}
	if err := s.takeOver(ctx); err != nil {
		return err
	}
	return s.loadState(ctx, state)
}

// Reload loads the page again. It also revives a page that has crashed or is
// stuck, and launches a browser that has ended again, at the same address.
func (t *Tab) Reload(ctx context.Context) error {
	url := t.s.locked(func() string { return t.url })
	if t.s.connection().isLost() {
		if t.s.attached() {
			return t.clearWay(ctx)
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
	var history proto.PageGetNavigationHistoryResult
	// Just after a commit, the browser refuses for a moment: "not attached to an active page".
	err := t.top().order(ctx, proto.PageGetNavigationHistory{}, &history)
	for tries := 0; isRefusal(err) && tries < 20 && pause(ctx, 25*time.Millisecond) == nil; tries++ {
		err = t.top().order(ctx, proto.PageGetNavigationHistory{}, &history)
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
	if err := t.clearWay(ctx); err != nil {
		return err
	}
	s := t.s
	s.update(func() {
		t.load.url = url
		s.action.expect(&s.action.navigationDue)
		t.renderer.post(request)
	})
	_, err := s.await(ctx, time.Now().Add(announcementDelay), func() bool {
		return s.action.navigationDue.IsZero() || t.dialogObstacle() != nil
	})
	return err
}

// Stop stops the page's load, and any script that keeps it from answering: one
// in an endless loop, or one that opens dialog after dialog.
func (t *Tab) Stop(ctx context.Context) error {
	s := t.s
	if err := s.connection().obstacle(); err != nil {
		return err
	}
	err := s.locked(func() error { return t.renderer.obstacle() })
	if err != nil && !page.IsKind(err, page.Unresponsive) && !t.scriptAsks() {
		return err
	}
	var targets []*renderer
	s.update(func() {
		t.renderer.post(proto.PageStopLoading{})
		t.load.navigating, t.load.parsing = false, false
		for _, rd := range s.renderers {
			if rd.tab == t && rd.worker == nil {
				targets = append(targets, rd)
			}
		}
	})
	failures := make([]error, len(targets))
	each(targets, func(i int, rd *renderer) { failures[i] = rd.breakLoop(ctx) })
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tab) scriptAsks() bool {
	return t.s.locked(func() bool { return len(t.dialogs) > 0 && t.dialogs[0].Type != authDialog })
}

// interrupt ends the script that is running, or that waits for a dialog's answer.
func (rd *renderer) interrupt() {
	rd.post(proto.RuntimeTerminateExecution{})
	if rd.tab.scriptAsks() {
		rd.tab.top().post(proto.PageHandleJavaScriptDialog{})
	}
}

// breakLoop ends the script that a target is stuck in, if it is.
func (rd *renderer) breakLoop(ctx context.Context) error {
	s := rd.tab.s
	answers := func(limit time.Duration) bool { return rd.answers(ctx, limit) }
	defer s.signalChange()
	const moment = 400 * time.Millisecond
	if !s.locked(func() bool { return rd.stuck }) && answers(moment) {
		return nil
	}
	// A timer would start the loop again, so it gets a few chances to have been the last.
	for range 3 {
		rd.interrupt()
		if answers(moment) && pause(ctx, 100*time.Millisecond) == nil && answers(moment) {
			s.update(func() { rd.stuck = false })
			return nil
		}
	}
	rd.post(proto.EmulationSetScriptExecutionDisabled{Value: true})
	rd.interrupt()
	defer rd.post(proto.EmulationSetScriptExecutionDisabled{Value: false})
	if !answers(s.opts.answerTimeout()) {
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
