package session

import (
	"context"
	"sync/atomic"
	"time"

	"dowser/session/page"
)

// changes owns what it takes to keep a list up with the page's own changes.
type changes struct {
	s       *Session
	signals chan struct{}
	// listings counts those that have begun, and outdated those that had when a change was last signalled.
	listings, outdated atomic.Uint64
	// watched is set once someone follows the page's own changes.
	watched atomic.Bool

	// The session's lock guards the rest.
	// latest is the newest list of controls, and ended the newest Seq of any listing that is over.
	latest *page.Snapshot
	ended  uint64
	// took is how long that one took.
	took time.Duration
	// nextList is the earliest moment for NextList's next scan, and pauseUntil when the pauses that its scans have earned end.
	nextList, pauseUntil time.Time
}

// Changed signals that the list, the tabs, a dialog or the log may have changed.
// Signals merge, and there is one for all listeners.
func (s *Session) Changed() <-chan struct{} {
	if !s.changes.watched.Swap(true) {
		s.changes.signal() // a list from before this has not made the page report all of its changes
	}
	return s.changes.signals
}

func (c *changes) signal() {
	c.outdated.Store(c.listings.Load())
	select {
	case c.signals <- struct{}{}:
	default:
	}
}

// noteListed takes in a listing that is over.
func (c *changes) noteListed(list *page.Snapshot, all bool, began time.Time) {
	c.s.update(func() {
		if list.Seq < c.ended {
			return
		}
		c.ended, c.latest, c.took = list.Seq, list, time.Since(began)
		if all || list.Blocked != nil {
			c.latest = nil
		}
	})
}

// version numbers the page's last change. Only once it has been listed is the next change sure to be signalled.
func (c *changes) version() (version uint64, listed bool) {
	version = c.outdated.Load()
	return version, c.watched.Load() && c.s.locked(func() bool { return c.ended > version })
}

// currentList returns the current tab's latest list, unless a change has been signalled since it began.
func (c *changes) currentList() *page.Snapshot {
	return c.s.locked(func() *page.Snapshot {
		list := c.latest
		if list == nil || list.Seq <= c.outdated.Load() || list.Tab != c.s.tabs.current.number {
			return nil
		}
		return list
	})
}

// NextList waits for a change, then lists the current tab. A page that keeps
// changing is listed a few times a second, and less often if that takes long.
// When the context ends, the list is Blocked as cancelled.
func (s *Session) NextList(ctx context.Context) *page.Snapshot {
	const (
		shortestGap = 150 * time.Millisecond
		gapFactor   = 20 // so that following takes a twentieth of the time at most
		savedGaps   = 4  // how many lists a page that has been quiet gets in quick succession
		longestGap  = 10 * time.Second
	)
	c := &s.changes
	select {
	case <-s.Changed():
	case <-ctx.Done():
	}
	_ = pause(ctx, time.Until(c.s.locked(func() time.Time { return c.nextList }))) // List reports a cancellation
	c.awaitOtherList(ctx)
	if list := c.currentList(); list != nil && ctx.Err() == nil {
		return list
	}
	began := time.Now()
	list := s.Current().Reader.List(ctx, false)
	gap := shortestGap
	if list.Blocked == nil {
		gap = min(max(gap, gapFactor*time.Since(began)), longestGap)
	}
	c.s.update(func() {
		now := time.Now()
		owed := max(c.pauseUntil.Sub(now), -savedGaps*gap) + gap
		c.pauseUntil, c.nextList = now.Add(owed), now.Add(max(owed, shortestGap))
	})
	return list
}

// awaitOtherList waits for a list that is on its way. A quick step ends with
// one of its own, which a scan for the watcher would only delay.
func (c *changes) awaitOtherList(ctx context.Context) {
	const listGrace, quickAction = 10 * time.Millisecond, 120 * time.Millisecond
	actionGrace := min(max(quickAction, 2*c.s.locked(func() time.Duration { return c.took })), time.Second)
	if act := c.s.locked(func() *action { return c.s.action }); act != nil {
		if ended, _ := c.s.waitFor(ctx, "", actionGrace-time.Since(act.began), func() bool { return c.s.action != act }); ended {
			_ = pause(ctx, listGrace) // the caller sees a cancellation
		}
	}
	if begun := c.listings.Load(); begun > c.outdated.Load() {
		_, _ = c.s.waitFor(ctx, "", c.s.opts.answerTimeout(), func() bool { return c.ended >= begun })
	}
}
