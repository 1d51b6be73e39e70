package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

// then is the message by which background work hands its outcome over: Update
// calls it, so it alone may touch the app.
type then func() tea.Cmd

// after calls f on the UI's goroutine once some time has passed.
func after(wait time.Duration, f then) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return f })
}

// restFactor keeps a feed to about a thirtieth of the page's time, however slow its reads are.
const restFactor = 30

// feed keeps a pane up to date with background reads, one at a time. A new
// subject cancels the read in flight, whose reply is dropped. A newer page only
// asks for one more read, so a page that never rests cannot starve the pane,
// and a page that is still costs nothing.
type feed struct {
	// A read waits for delay, so that it stays out of the way of keys typed in a
	// burst, and until pace after the last read of the same subject.
	delay, pace time.Duration

	subject any
	version uint64
	rested  time.Time
	cancel  context.CancelFunc // set while a read is in flight
}

// refresh starts a read unless the pane has this subject at this version of the
// page. What read returns is called on the UI's goroutine.
func (f *feed) refresh(ctx context.Context, subject any, version uint64, read func(context.Context) func()) tea.Cmd {
	wait := f.delay
	if subject == f.subject {
		if version == f.version || f.cancel != nil {
			return nil
		}
		wait = max(wait, time.Until(f.rested))
	}
	f.stop()
	ctx, cancel := context.WithCancel(ctx)
	f.subject, f.version, f.cancel = subject, version, cancel
	return func() tea.Msg {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil
		}
		start := time.Now()
		apply := read(ctx)
		rested := time.Now().Add(max(f.pace, restFactor*time.Since(start)))
		return then(func() tea.Cmd {
			if ctx.Err() == nil {
				cancel()
				f.cancel, f.rested = nil, rested
				apply()
			}
			return nil
		})
	}
}

// stop drops the read in flight. The next refresh reads anew.
func (f *feed) stop() {
	if f.cancel != nil {
		f.cancel()
	}
	f.subject, f.cancel = nil, nil
}
