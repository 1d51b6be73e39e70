package session

import (
	"context"
	"time"

	"dowser/session/page"
)

// following is what it takes to keep up with the page's own changes. The session's lock guards it.
type following struct {
	// latest is the newest list of controls, and ended the newest Seq of any listing that is over.
	latest *page.Snapshot
	ended  uint64
	// took is how long that one took.
	took time.Duration
	// nextList is the earliest moment for NextList's next scan, and restUntil when its scans so far are paid for.
	nextList, restUntil time.Time
}

// Changed signals that the list, the tabs, a dialog or the log may have changed.
// Signals merge, and there is one for all listeners.
func (s *Session) Changed() <-chan struct{} {
	s.watched.Store(true)
	return s.changed
}

func (s *Session) signalChange() {
	s.outdated.Store(s.listings.Load())
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// noteListed takes in a listing that is over.
func (s *Session) noteListed(list *page.Snapshot, all bool, began time.Time) {
	s.update(func() {
		if list.Seq < s.follow.ended {
			return
		}
		s.follow.ended, s.follow.latest, s.follow.took = list.Seq, list, time.Since(began)
		if all || list.Blocked != nil {
			s.follow.latest = nil
		}
	})
}

// stillSince numbers the page's last change. Only once it has been listed is the next change sure to be signalled.
func (s *Session) stillSince() (era uint64, listed bool) {
	era = s.outdated.Load()
	return era, s.watched.Load() && s.locked(func() bool { return s.follow.ended > era })
}

// currentList returns the current tab's latest list, unless a change has been signalled since it began.
func (s *Session) currentList() *page.Snapshot {
	return s.locked(func() *page.Snapshot {
		list := s.follow.latest
		if list == nil || list.Seq <= s.outdated.Load() || list.Tab != s.current.number {
			return nil
		}
		return list
	})
}

// NextList waits for a change, then lists the current tab. A page that never
// rests is listed a few times a second, and less often if that takes long; one
// that has rested gets a few lists in quick succession.
// When the context ends, the list is Blocked as cancelled.
func (s *Session) NextList(ctx context.Context) *page.Snapshot {
	const (
		shortestRest = 150 * time.Millisecond
		restFactor   = 20
		savedRests   = 4
	)
	select {
	case <-s.Changed():
	case <-ctx.Done():
	}
	_ = pause(ctx, time.Until(s.locked(func() time.Time { return s.follow.nextList }))) // List reports a cancellation
	s.awaitOthersList(ctx)
	if list := s.currentList(); list != nil && ctx.Err() == nil {
		return list
	}
	began := time.Now()
	list := s.Current().Reader.List(ctx, false)
	rest := shortestRest
	if list.Blocked == nil {
		rest = min(max(rest, restFactor*time.Since(began)), 10*time.Second)
	}
	s.update(func() {
		now := time.Now()
		owed := max(s.follow.restUntil.Sub(now), -savedRests*rest) + rest
		s.follow.restUntil, s.follow.nextList = now.Add(owed), now.Add(max(owed, shortestRest))
	})
	return list
}

// awaitOthersList waits for a list that is on its way. A quick step ends with
// one of its own, which a scan for the watcher would only delay.
func (s *Session) awaitOthersList(ctx context.Context) {
	const listGrace = 10 * time.Millisecond
	stepGrace := min(max(120*time.Millisecond, 2*s.locked(func() time.Duration { return s.follow.took })), time.Second)
	if act := s.locked(func() *action { return s.action }); act != nil {
		if ended, _ := s.await(ctx, act.began.Add(stepGrace), func() bool { return s.action != act }); ended {
			_ = pause(ctx, listGrace) // the caller sees a cancellation
		}
	}
	if begun := s.listings.Load(); begun > s.outdated.Load() {
		_, _ = s.await(ctx, time.Now().Add(s.opts.answerTimeout()), func() bool { return s.follow.ended >= begun })
	}
}
