package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

// callback is the message by which background work hands its outcome over: Update
// calls it, so it alone may touch the app.
type callback func() tea.Cmd

// after calls f on the UI's goroutine once some time has passed.
func after(wait time.Duration, f callback) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return f })
}

// Two reads of a page that changes by itself are at least leastReadGap apart, and at least readGapFactor
// times as long as the first took. That keeps a pane to about a thirtieth of the page's time.
const leastReadGap, readGapFactor = 500 * time.Millisecond, 30

// loader keeps a pane up to date with background reads, one at a time. A new
// subject cancels the read in flight, whose reply is dropped. A newer page only
// asks for one more read, so a page that never stops changing cannot starve the pane,
// and a page that is still costs nothing. Its fields belong to the UI's goroutine.
type loader struct {
	// A read waits for delay, so that it stays out of the way of keys typed in a
	// burst, and until pace after the last read of the same subject.
	delay, pace time.Duration

	subject any
	version uint64
	nextAt  time.Time
	cancel  context.CancelFunc // set while a read is in flight
}

func pageLoader(delay time.Duration) loader { return loader{delay: delay, pace: leastReadGap} }

// load starts a read unless the pane has this subject at this version of the
// page. What read returns is called on the UI's goroutine.
func (l *loader) load(ctx context.Context, subject any, version uint64, read func(context.Context) func()) tea.Cmd {
	wait := l.delay
	if subject == l.subject {
		if version == l.version || l.cancel != nil {
			return nil
		}
		wait = max(wait, time.Until(l.nextAt))
	}
	l.stop()
	ctx, cancel := context.WithCancel(ctx)
	l.subject, l.version, l.cancel = subject, version, cancel
	return func() tea.Msg {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil
		}
		start := time.Now()
		apply := read(ctx)
		nextAt := time.Now().Add(max(l.pace, readGapFactor*time.Since(start)))
		return callback(func() tea.Cmd {
			if ctx.Err() == nil {
				cancel()
				l.cancel, l.nextAt = nil, nextAt
				apply()
			}
			return nil
		})
	}
}

// stop drops the read in flight. The next load reads anew.
func (l *loader) stop() {
	if l.cancel != nil {
		l.cancel()
	}
	l.subject, l.cancel = nil, nil
}
