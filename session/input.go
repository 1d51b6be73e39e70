package session

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// timePerEvent is how much longer the page may take over a batch of input for each event in it.
const timePerEvent = 10 * time.Millisecond

// device is what the mouse and the keyboard have in common: the tab that they send input to.
type device struct{ tab *Tab }

// send sends input events in order, and waits for the last only. Once begun they
// are all sent, so that a cancellation cannot leave a button or a key held.
func (d device) send(ctx context.Context, events ...proto.Request) error {
	s, rd := d.tab.s, d.tab.top()
	if ctx.Err() != nil {
		return cancelled(ctx)
	}
	if err := s.locked(rd.obstacle); err != nil {
		return permanent{err}
	}
	last := len(events) - 1
	for _, event := range events[:last] {
		rd.post(event)
	}
	timeout := s.opts.answerTimeout() + time.Duration(last)*timePerEvent
	done := make(chan error, 1)
	rd.conn.Go(func() { done <- rd.callWithin(context.WithoutCancel(ctx), timeout, events[last], nil) })
	select {
	case <-rd.conn.Lost():
		return rd.conn.Obstacle()
	case err := <-done:
		return err
	case <-ctx.Done():
		return cancelled(ctx)
	}
}

// settle waits, in the middle of an action, for what it has caused so far.
func (d device) settle(ctx context.Context) error {
	s := d.tab.s
	_, err := s.locked(func() *action { return s.action }).settle(ctx)
	return err
}

// causedBy says what an error has meant for an element, and keeps its kind and advice.
func causedBy(err error, e page.Element, effect string) error {
	cause := *page.AsError(unwrapPermanent(err))
	cause.Subject, cause.Obstacle = e, page.Phrasef("%s: %s", effect, cause.Obstacle)
	return &cause
}
