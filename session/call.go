package session

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// A page cannot always answer. A dialog, an endless loop, a crash or a pending
// navigation each leave a call waiting for ever, and only events tell which it
// is. So every call to a page is registered while it waits, and is ended with
// the reason as soon as there is one.

// errGone says that a document or frame went away while it was being asked.
var errGone = page.Errorf(page.Stale, "the page changed while it was being read").Advise("try again")

type pendingCall struct {
	// obstacle says why no answer can come. It needs the lock.
	obstacle func() error
	cancel   context.CancelCauseFunc
}

// obstacle says why the target cannot answer, if that is known. It needs the lock.
func (rd *renderer) obstacle() error {
	t := rd.tab
	if err := rd.conn.obstacle(); err != nil {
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
	if err := t.dialogObstacle(); err != nil {
		return err
	}
	if rd.stuck {
		return errUnresponsive()
	}
	return nil
}

func errUnresponsive() error {
	return page.Errorf(page.Unresponsive, "the page does not answer: a script may be in an endless loop").
		Advise("%s ends the script, %s loads the page again", page.Step("stop"), page.Step("reload"))
}

// call asks a page, with the session's patience.
func (rd *renderer) call(ctx context.Context, request proto.Request, out any) error {
	return rd.callWithin(ctx, rd.tab.s.opts.answerTimeout(), request, out)
}

func (rd *renderer) callWithin(ctx context.Context, limit time.Duration, request proto.Request, out any) error {
	s := rd.tab.s
	if _, ok := request.(proto.PageCreateIsolatedWorld); ok {
		s.update(rd.unmute) // the world is only announced to a listener
	}
	return s.pending(ctx, rd.obstacle, func(ctx context.Context, call *pendingCall) error {
		defer time.AfterFunc(limit, func() { rd.conn.contain(func() { rd.giveUp(ctx, call) }) }).Stop()
		return rd.conn.call(ctx, rd.id, request, out)
	})
}

// pending makes a call that ends as soon as there is an obstacle, with that as its error.
func (s *Session) pending(parent context.Context, obstacle func() error, ask func(context.Context, *pendingCall) error) error {
	if parent.Err() != nil {
		return cancelled(parent)
	}
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	call := &pendingCall{obstacle: obstacle, cancel: cancel}
	s.mu.Lock()
	err := obstacle()
	if err == nil {
		s.calls[call] = struct{}{}
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	err = ask(ctx, call)
	s.mu.Lock()
	delete(s.calls, call)
	s.mu.Unlock()

	var reason *page.Error
	switch {
	case err == nil:
		return nil
	case parent.Err() != nil:
		return cancelled(parent)
	case errors.As(context.Cause(ctx), &reason):
		return reason
	}
	return err
}

// giveUp ends a call that has had no answer. Unless a navigation explains that,
// the target counts as stuck, so that no other call waits, until it answers again.
func (rd *renderer) giveUp(ctx context.Context, call *pendingCall) {
	s := rd.tab.s
	if !s.locked(func() bool { return rd.tab.load.navigating }) {
		if !rd.awaitScript(ctx) {
			return
		}
		if rd.answers(ctx, 250*time.Millisecond) {
			call.cancel(errGone) // it was input for a frame that has gone
			return
		}
	}
	s.update(func() {
		if rd.tab.load.navigating {
			call.cancel(rd.tab.loadingError())
		} else if !rd.stuck && rd.obstacle() == nil {
			rd.stuck = true
			rd.conn.spawn(rd.awaitRecovery)
		}
	})
}

// awaitScript gives the browser's own work, such as a huge page's layout, as
// long as a load may take. It tells that from a script by a request that
// interrupts scripts and nothing else. It reports whether the call still waits.
func (rd *renderer) awaitScript(ctx context.Context) bool {
	const grace = 250 * time.Millisecond // the layout may just have ended
	if rd.tab.s.locked(rd.isMuted) {
		return ctx.Err() == nil // it is a script that writes to the console, and the answer would queue behind its lines
	}
	probe, cancel := context.WithTimeout(ctx, rd.tab.s.opts.LoadTimeout)
	defer cancel()
	for range 2 {
		_ = rd.conn.call(probe, rd.id, proto.PerformanceGetMetrics{}, nil) // only the moment of the answer counts
		_ = pause(probe, grace)
	}
	return ctx.Err() == nil
}

func (rd *renderer) awaitRecovery() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		// A call to a target that has closed or crashed is never answered.
		_, _ = rd.tab.s.await(ctx, time.Now().Add(24*time.Hour), func() bool {
			return !rd.stuck || rd.gone || rd.conn.isLost()
		})
		cancel()
	}()
	_ = rd.conn.call(ctx, rd.id, ping(), nil) // even a refusal is an answer
	rd.tab.s.update(func() { rd.stuck = false })
	rd.tab.s.signalChange()
}

func (rd *renderer) answers(ctx context.Context, limit time.Duration) bool {
	probe, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := rd.conn.call(probe, rd.id, ping(), nil)
	return err == nil || isRefusal(err)
}

func ping() proto.Request { return proto.RuntimeEvaluate{Expression: "0"} }

// order sends a request that the browser answers even when the page cannot.
func (rd *renderer) order(ctx context.Context, request proto.Request, out any) error {
	return rd.tab.s.callOn(ctx, rd.conn, rd.id, request, out)
}

func (rd *renderer) post(request proto.Request) { rd.conn.post(rd.id, request) }

func (s *Session) callBrowser(ctx context.Context, request proto.Request, out any) error {
	return s.callOn(ctx, s.connection(), "", request, out)
}

func (s *Session) callOn(ctx context.Context, c *connection, id proto.TargetSessionID, request proto.Request, out any) error {
	return s.pending(ctx, c.obstacle, func(ctx context.Context, call *pendingCall) error {
		defer time.AfterFunc(max(s.opts.answerTimeout(), s.opts.LoadTimeout), func() {
			call.cancel(page.Errorf(page.Unresponsive, "the browser did not answer %s", request.ProtoReq()))
		}).Stop()
		return c.call(ctx, id, request, out)
	})
}

// delivered forgives the errors that input itself causes: it opened a dialog,
// or closed the tab or the frame, before the page could acknowledge it.
func delivered(err error) error {
	if page.IsKind(err, page.DialogOpen) || page.IsKind(err, page.Stale) || page.IsKind(err, page.NavigationTimeout) || isRefusal(err) {
		return nil
	}
	return err
}
