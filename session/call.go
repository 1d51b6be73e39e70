package session

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/chrome"
	"dowser/session/page"
)

// A page cannot always answer. A dialog, an endless loop, a crash or a pending
// navigation each leave a call waiting for ever, and only events tell which it
// is. So every call to a page is registered while it waits, and is ended with
// the reason as soon as there is one.

// errGone says that a document or frame went away while it was being asked.
var errGone = page.Errorf(page.Stale, "the page changed while it was being read").Advise("try again")

// probeGrace is how long a page that is no longer busy may take to answer.
const probeGrace = 250 * time.Millisecond

// obstacle says why the renderer cannot answer, if that is known. It needs the lock.
func (rd *renderer) obstacle() error {
	t := rd.tab
	if err := rd.conn.Obstacle(); err != nil {
		return err
	}
	switch {
	case t.closed:
		return page.Errorf(page.Stale, "tab %d has closed", t.number)
	case rd.gone:
		return errGone
	case rd.crashed && rd == t.renderer:
		return page.Errorf(page.Crashed, "the page has crashed").Advise("%s loads it again", page.Step("reload"))
	case rd.crashed:
		return page.Errorf(page.Crashed, "the frame has crashed").Advise("%s loads the page again", page.Step("reload"))
	}
	if err := t.dialogs.obstacle(); err != nil {
		return err
	}
	if rd.stuck {
		return page.Errorf(page.Unresponsive, "the page does not answer: a script may be in an endless loop").
			Advise("%s ends the script, %s loads the page again", page.Step("stop"), page.Step("reload"))
	}
	return nil
}

// call asks a page, and waits as long as a healthy one may take.
func (rd *renderer) call(ctx context.Context, request proto.Request, out any) error {
	return rd.callWithin(ctx, rd.tab.s.opts.answerTimeout(), request, out)
}

func (rd *renderer) callWithin(ctx context.Context, timeout time.Duration, request proto.Request, out any) error {
	s := rd.tab.s
	if _, ok := request.(proto.PageCreateIsolatedWorld); ok {
		s.update(rd.console.unmute) // the world is only announced to a listener
	}
	return s.pending(ctx, rd.obstacle, func(ctx context.Context, call *pendingCall) error {
		defer time.AfterFunc(timeout, func() { rd.conn.Contain(func() { rd.timeOut(ctx, call) }) }).Stop()
		return rd.conn.Call(ctx, rd.id, request, out)
	})
}

// timeOut ends a call that has had no answer. Unless a navigation explains that,
// the renderer counts as stuck, so that no other call waits, until it answers again.
func (rd *renderer) timeOut(ctx context.Context, call *pendingCall) {
	s := rd.tab.s
	if !s.locked(func() bool { return rd.tab.load.navigating }) {
		if !rd.awaitLayout(ctx) {
			return
		}
		if rd.answers(ctx, probeGrace) {
			call.cancel(errGone) // it was input for a frame that has gone
			return
		}
	}
	s.update(func() {
		if rd.tab.load.navigating {
			call.cancel(rd.tab.load.pendingError())
		} else if !rd.stuck && rd.obstacle() == nil {
			rd.stuck = true
			rd.conn.Go(rd.awaitRecovery)
		}
	})
}

// awaitLayout gives the browser's own work, such as a huge page's layout, as long as a load may take.
// Performance.getMetrics interrupts a script but not a layout, so its answer says that no layout
// is running. It reports whether the call still waits.
func (rd *renderer) awaitLayout(ctx context.Context) bool {
	if rd.tab.s.locked(func() bool { return rd.console.muted }) {
		return ctx.Err() == nil // it is a script that writes to the console, and the answer would queue behind its lines
	}
	probe, cancel := context.WithTimeout(ctx, rd.tab.s.opts.LoadTimeout)
	defer cancel()
	for range 2 {
		_ = rd.conn.Call(probe, rd.id, proto.PerformanceGetMetrics{}, nil) // only the moment of the answer counts
		_ = pause(probe, probeGrace)                                       // the layout may just have ended
	}
	return ctx.Err() == nil
}

func (rd *renderer) awaitRecovery() {
	s := rd.tab.s
	over := func() error {
		if !rd.stuck || rd.gone { // a call to a renderer that has closed or crashed is never answered
			return errGone
		}
		return nil
	}
	_ = s.pending(context.Background(), over, func(ctx context.Context, _ *pendingCall) error {
		return rd.conn.Call(ctx, rd.id, ping(), nil) // even a refusal is an answer
	})
	s.update(func() { rd.stuck = false })
	s.changes.signal()
}

func (rd *renderer) answers(ctx context.Context, timeout time.Duration) bool {
	probe, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := rd.conn.Call(probe, rd.id, ping(), nil)
	return err == nil || chrome.IsRefusal(err)
}

func ping() proto.Request { return proto.RuntimeEvaluate{Expression: "0"} }

// askBrowser sends a request that the browser answers even when the page cannot.
func (rd *renderer) askBrowser(ctx context.Context, request proto.Request, out any) error {
	return rd.tab.s.callOn(ctx, rd.conn, rd.id, request, out)
}

func (rd *renderer) post(request proto.Request) { rd.conn.Post(rd.id, request) }

func (s *Session) callBrowser(ctx context.Context, request proto.Request, out any) error {
	return s.callOn(ctx, s.connection(), "", request, out)
}

func (s *Session) callOn(ctx context.Context, c *chrome.Conn, id proto.TargetSessionID, request proto.Request, out any) error {
	return s.pending(ctx, c.Obstacle, func(ctx context.Context, call *pendingCall) error {
		defer time.AfterFunc(s.opts.browserTimeout(), func() {
			call.cancel(page.Errorf(page.Unresponsive, "the browser did not answer %s", request.ProtoReq()))
		}).Stop()
		return c.Call(ctx, id, request, out)
	})
}

// delivered ignores the errors that input itself causes: it opened a dialog,
// or closed the tab or the frame, before the page could acknowledge it.
func delivered(err error) error {
	if page.IsKind(err, page.DialogOpen) || page.IsKind(err, page.Stale) || page.IsKind(err, page.NavigationTimeout) || chrome.IsRefusal(err) {
		return nil
	}
	return err
}
