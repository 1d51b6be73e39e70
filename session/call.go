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
var errGone = page.Errorf(page.Stale, "the page changed while it was being read; try again")

type pendingCall struct {
	// obstacle says why no answer can come. It needs the lock.
	obstacle func() error
	cancel   context.CancelCauseFunc
}

// obstacle says why the target cannot answer, if that is known. It needs the lock.
func (tg *target) obstacle() error {
	t := tg.tab
	if err := tg.conn.obstacle(); err != nil {
		return err
	}
	switch {
	case t.closed:
		return page.Errorf(page.Stale, "tab %d has closed", t.number)
	case tg.gone:
		return errGone
	case tg.crashed && tg == t.target:
		return page.Errorf(page.Crashed, "the page has crashed; `reload` loads it again")
	case tg.crashed:
		return page.Errorf(page.Crashed, "the frame has crashed; `reload` loads the page again")
	}
	if err := t.dialogObstacle(); err != nil {
		return err
	}
	if tg.stuck {
		return errUnresponsive()
	}
	return nil
}

func errUnresponsive() error {
	return page.Errorf(page.Unresponsive,
		"the page does not answer: a script may be in an endless loop; `stop` ends the script, `reload` loads the page again")
}

// call asks a page, with the session's patience.
func (tg *target) call(ctx context.Context, request proto.Request, out any) error {
	return tg.callWithin(ctx, tg.tab.s.opts.patience(), request, out)
}

func (tg *target) callWithin(ctx context.Context, limit time.Duration, request proto.Request, out any) error {
	s := tg.tab.s
	if _, ok := request.(proto.PageCreateIsolatedWorld); ok {
		s.update(tg.unmute) // the world is only announced to a listener
	}
	return s.pending(ctx, tg.obstacle, func(ctx context.Context, call *pendingCall) error {
		defer time.AfterFunc(limit, func() { tg.conn.contain(func() { tg.giveUp(ctx, call) }) }).Stop()
		return tg.conn.call(ctx, tg.id, request, out)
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
func (tg *target) giveUp(ctx context.Context, call *pendingCall) {
	s := tg.tab.s
	if !locked(s, func() bool { return tg.tab.load.navigating }) {
		if !tg.awaitScript(ctx) {
			return
		}
		if tg.answers(ctx, 250*time.Millisecond) {
			call.cancel(errGone) // it was input for a frame that has gone
			return
		}
	}
	s.update(func() {
		if tg.tab.load.navigating {
			call.cancel(tg.tab.loadingError())
		} else if !tg.stuck && tg.obstacle() == nil {
			tg.stuck = true
			tg.conn.spawn(tg.awaitRecovery)
		}
	})
}

// awaitScript gives the browser's own work, such as a huge page's layout, as
// long as a load may take. It tells that from a script by a request that
// interrupts scripts and nothing else. It reports whether the call still waits.
func (tg *target) awaitScript(ctx context.Context) bool {
	const grace = 250 * time.Millisecond // the layout may just have ended
	if locked(tg.tab.s, tg.isMuted) {
		return ctx.Err() == nil // it is a script that writes to the console, and the answer would queue behind its lines
	}
	probe, cancel := context.WithTimeout(ctx, tg.tab.s.opts.LoadTimeout)
	defer cancel()
	for range 2 {
		_ = tg.conn.call(probe, tg.id, proto.PerformanceGetMetrics{}, nil) // only the moment of the answer counts
		_ = pause(probe, grace)
	}
	return ctx.Err() == nil
}

func (tg *target) awaitRecovery() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		// A call to a target that has closed or crashed is never answered.
		_, _ = tg.tab.s.await(ctx, time.Now().Add(24*time.Hour), func() bool {
			return !tg.stuck || tg.gone || tg.conn.isLost()
		})
		cancel()
	}()
	_ = tg.conn.call(ctx, tg.id, ping(), nil) // even a refusal is an answer
	tg.tab.s.update(func() { tg.stuck = false })
	tg.tab.s.signalChange()
}

func (tg *target) answers(ctx context.Context, limit time.Duration) bool {
	probe, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := tg.conn.call(probe, tg.id, ping(), nil)
	return err == nil || isRefusal(err)
}

func ping() proto.Request { return proto.RuntimeEvaluate{Expression: "0"} }

// order sends a request that the browser answers even when the page cannot.
func (tg *target) order(ctx context.Context, request proto.Request, out any) error {
	return tg.tab.s.callOn(ctx, tg.conn, tg.id, request, out)
}

func (tg *target) post(request proto.Request) { tg.conn.post(tg.id, request) }

func (s *Session) callBrowser(ctx context.Context, request proto.Request, out any) error {
	return s.callOn(ctx, s.connection(), "", request, out)
}

func (s *Session) callOn(ctx context.Context, c *connection, id proto.TargetSessionID, request proto.Request, out any) error {
	return s.pending(ctx, c.obstacle, func(ctx context.Context, call *pendingCall) error {
		defer time.AfterFunc(max(s.opts.patience(), s.opts.LoadTimeout), func() {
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
