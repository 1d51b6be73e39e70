package ui

import (
	"context"
	"time"
)

// Two reads of a page that changes by itself are at least leastReadGap apart, and at least readGapFactor
// times as long as the first took. That keeps a pane to about a thirtieth of the page's time.
const leastReadGap, readGapFactor = 500 * time.Millisecond, 30

// loads owns the background reads that keep panes up to date, one at a time under each name. A new
// subject cancels the read in flight, whose reply is dropped. A newer page only asks for one more read,
// so a page that never stops changing cannot starve a pane, and a page that is still costs nothing.
type loads struct {
	app    *app
	latest map[string]*load
}

type load struct {
	subject any
	version uint64
	cancel  context.CancelFunc
	// nextAt is when the subject may be read again. It is zero while this read is in flight.
	nextAt time.Time
}

// start reads after a delay, unless the pane has this subject at this version of the
// page. What read returns is called on the UI's goroutine.
func (l *loads) start(name string, delay time.Duration, subject any, version uint64, read func(context.Context) callback) {
	if last := l.latest[name]; last != nil {
		if last.subject == subject {
			if last.version == version || last.nextAt.IsZero() {
				return
			}
			delay = max(delay, time.Until(last.nextAt))
		}
		last.cancel()
	}
	ctx, cancel := context.WithCancel(l.app.ctx)
	this := &load{subject: subject, version: version, cancel: cancel}
	l.latest[name] = this
	l.app.spawn(func() callback {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil
		}
		started := time.Now()
		apply := read(ctx)
		nextAt := time.Now().Add(max(leastReadGap, readGapFactor*time.Since(started)))
		return func() {
			if this.nextAt = nextAt; ctx.Err() == nil {
				apply()
			}
		}
	})
}

// stop drops every read, since a job needs the page. Each pane then reads anew.
func (l *loads) stop() {
	for _, last := range l.latest {
		last.cancel()
	}
	clear(l.latest)
}
