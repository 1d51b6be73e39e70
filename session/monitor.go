package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"dowser/session/chrome"
	"dowser/session/page"
)

// monitor is the session's lock, and the means to wait for a change of the state that it guards.
// It owns the calls that are waiting for an answer.
type monitor struct {
	trace *chrome.Trace

	mu sync.Mutex
	// updated is closed and replaced by each update.
	updated chan struct{}
	calls   map[*pendingCall]struct{}
}

// update changes the state, then ends the calls that can no longer be answered, and wakes whoever awaits a condition.
func (m *monitor) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	for call := range m.calls {
		if err := call.obstacle(); err != nil {
			call.cancel(err)
		}
	}
	close(m.updated)
	m.updated = make(chan struct{})
}

// locked reads the state.
func (m *monitor) locked[T any](read func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return read()
}

// waitFor waits until done, which runs under the lock, or until the timeout. It reports which.
// The cause is for the trace: a constant, never a page's text. A wait that has none is not traced.
func (m *monitor) waitFor(ctx context.Context, cause string, timeout time.Duration, done func() bool) (ok bool, err error) {
	var expired <-chan time.Time
	began := time.Now()
	defer func() {
		if cause != "" && expired != nil {
			m.trace.Wait(time.Since(began), cause, "", outcomeOf(ok, err))
		}
	}()
	for {
		m.mu.Lock()
		ok, updated := done(), m.updated
		m.mu.Unlock()
		if ok {
			return true, nil
		}
		if expired == nil {
			expired = time.After(timeout)
		}
		select {
		case <-updated:
		case <-expired:
			return false, nil
		case <-ctx.Done():
			return false, cancelled(ctx)
		}
	}
}

// traceRetry traces a series of attempts, if an obstacle made one wait. Other kinds of error can quote a field's content.
func (m *monitor) traceRetry(began time.Time, obstacle, err error) {
	if e := page.AsError(obstacle); e != nil && m.trace != nil {
		var detail string
		if e.Kind == page.Intercepted || e.Kind == page.NotVisible || e.Kind == page.IsDisabled {
			detail = e.Cause(page.Audience{})
		}
		m.trace.Wait(time.Since(began), "a retry after "+string(e.Kind), detail, outcomeOf(true, err))
	}
}

// outcomeOf says for the trace how a wait ended.
func outcomeOf(done bool, err error) string {
	switch {
	case err != nil:
		return string(page.AsError(err).Kind)
	case done:
		return "done"
	}
	return "timeout"
}

type pendingCall struct {
	// obstacle says why no answer can come. It needs the lock.
	obstacle func() error
	cancel   context.CancelCauseFunc
}

// pending makes a call that ends as soon as there is an obstacle, with that as its error.
func (m *monitor) pending(parent context.Context, obstacle func() error, ask func(context.Context, *pendingCall) error) error {
	if parent.Err() != nil {
		return cancelled(parent)
	}
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	call := &pendingCall{obstacle: obstacle, cancel: cancel}
	m.mu.Lock()
	err := obstacle()
	if err == nil {
		m.calls[call] = struct{}{}
	}
	m.mu.Unlock()
	if err != nil {
		return err
	}
	err = ask(ctx, call)
	m.mu.Lock()
	delete(m.calls, call)
	m.mu.Unlock()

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

// cancelled is the error of a context that has ended.
func cancelled(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return page.Errorf(page.Cancelled, "cancelled: it ran out of time")
	}
	return page.AsError(context.Canceled)
}

// pause sleeps, unless the context ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return cancelled(ctx)
	}
}
