package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// announcementDelay is how long the browser may take to confirm what a page has
// asked for: a navigation, a window, a download. It may never: the request can be refused.
const announcementDelay = time.Second

// step is an action and the work that it causes, from begin to Settle. What a
// page's scripts begin is followed in the page (inpage/main/causes.js); what
// only the browser sees is followed here.
type step struct {
	began time.Time
	// scrolled is set by an action that may have scrolled the page, which reacts only on its next frame.
	scrolled bool
	// redrawn is set by one that saw the page move or draw something, and overdue once a wait has run into the settle limit.
	redrawn, overdue bool

	// The session's lock guards the rest.
	tab *Tab
	// opened is the tab that the step opened, until the step has moved on to it.
	opened    *Tab
	windowURL string
	// These say until when something that the page asked for is waited for.
	navigationDue, windowDue, downloadDue, workerDue time.Time
	downloaded, askedWorker, declinedPicker          bool
	// loads counts the frames, scripts and style sheets that began to load.
	loads int
	// pressDue is set while a press is on its way.
	pressDue bool
	guard    guardReport
	drag     *interceptedDrag
}

func (*step) expect(due *time.Time) { *due = time.Now().Add(announcementDelay) }

// openStep starts a step without telling the page, for an action that replaces it or finds it blocked.
func (t *Tab) openStep() *step {
	st := &step{began: time.Now(), tab: t}
	t.s.update(func() {
		t.s.step, t.load.failure = st, nil
	})
	return st
}

// begin starts a step: whatever the page is doing now is background.
func (t *Tab) begin(ctx context.Context) (*step, error) {
	if err := locked(t.s, func() error { return t.target.obstacle() }); err != nil {
		return nil, err
	}
	st := t.openStep()
	t.s.update(func() { t.chooser = nil })
	t.report(ctx, page.PhaseCheck, "")
	if worlds := t.stepWorlds(); len(worlds) == 1 {
		worlds[0].post("beginStep") // every action asks the page something before it sends input
	} else {
		tell(ctx, worlds, "beginStep")
	}
	return st, nil
}

// involves reports whether a step in t can cause work in w: in its own documents, or those of the page that opened it. It needs the lock.
func (t *Tab) involves(w *world) bool {
	return w.target.tab == t || (t.sharesProcess && w.target.tab == t.opener)
}

func (t *Tab) stepWorlds() []*world { return t.s.worldsWhere(t.involves) }

// tell has worlds run a function before any input arrives. Input takes another
// way into a renderer than calls do, so only a call that was answered is known
// to come first.
func tell(ctx context.Context, worlds []*world, function string) {
	var targets []*target
	for _, w := range worlds {
		w.post(function)
		if !slices.Contains(targets, w.target) {
			targets = append(targets, w.target)
		}
	}
	each(targets, func(_ int, tg *target) {
		_ = tg.call(ctx, ping(), nil) // a frame that does not answer takes no input either
	})
}

// Settle waits for the work that the last action caused, and moves to a tab that
// it opened. It must follow every action, also one that failed. It says what is
// still running at the settle limit, or was too long to wait for. A load that fails or runs past its own
// limit is an error, and so is a page that has stopped answering.
func (s *Session) Settle(ctx context.Context) (page.Settling, error) {
	st := locked(s, func() *step { return s.step })
	if st == nil {
		return page.Settling{Settled: true}, nil
	}
	first := st.tab
	first.report(ctx, page.PhaseSettle, "")
	pending, err := s.rest(ctx, st)
	s.update(func() { s.step = nil })
	if page.IsKind(err, page.DialogOpen) {
		// The page stays in its step: what it does once it is answered is part of it.
		return page.Settling{Settled: true}, nil
	}
	for _, t := range slices.Compact([]*Tab{first, st.tab}) {
		s.update(t.endStep)
	}
	if ctx.Err() != nil {
		st.tab.abandonNavigation()
	}
	return page.Settling{Settled: err == nil && len(pending) == 0, Pending: pending, Redrawn: st.redrawn}, err
}

// endStep tells the tab's documents that no step is running. It needs the lock.
func (t *Tab) endStep() {
	for _, w := range t.s.frames {
		if t.involves(w) {
			w.post("endStep")
		}
	}
}

// rest waits until a whole round of asking finds nothing of the step's running, and returns what is at the limit.
func (s *Session) rest(ctx context.Context, st *step) ([]string, error) {
	loadDeadline := time.Now().Add(s.opts.LoadTimeout)
	if load := locked(s, func() loadState { return st.tab.load }); load.navigating && load.began.After(st.began) {
		loadDeadline = load.began.Add(s.opts.LoadTimeout)
	}
	deadline := time.Now().Add(s.opts.SettleTimeout)
	if st.overdue { // an action that checks its outcome waits more than once, and the limit is for the step
		deadline = time.Now().Add(s.opts.SettleTimeout / 10)
	}
	patience := s.opts.patience()
	for round := 0; ; round++ {
		t := st.tab
		loaded, err := t.awaitLoad(ctx, loadDeadline)
		if loaded && time.Now().Before(loadDeadline) {
			// A large page's first layout can keep it from answering for a good while.
			deadline, patience = time.Now().Add(s.opts.SettleTimeout), 2*s.opts.patience()
		}
		before := locked(s, func() int { return st.loads + t.load.count })
		var pending []string
		quiet := false
		if err == nil {
			pending, quiet, err = t.settleWorlds(ctx, st, deadline, patience, round)
		}
		s.connection().catchUp()
		if moved, err := s.followTabs(ctx, st, err); err != nil {
			return nil, err
		} else if moved {
			continue
		}
		waiting, waited, err := s.awaitBrowser(ctx, st, deadline)
		if err != nil {
			return nil, err
		}
		if locked(s, func() bool { return t.load.busy() || st.opened != nil }) {
			continue
		}
		pending = append(pending, waiting...)
		quiet = quiet && !waited && before == locked(s, func() int { return st.loads + t.load.count })
		if quiet || !time.Now().Before(deadline) {
			st.overdue = st.overdue || !time.Now().Before(deadline)
			slices.Sort(pending)
			return slices.Compact(pending), nil
		}
	}
}

// settleWorlds waits in each of the tab's documents. It is quiet only if none
// can have been handed work by another since it answered.
func (t *Tab) settleWorlds(ctx context.Context, st *step, deadline time.Time, patience time.Duration, round int) (pending []string, quiet bool, err error) {
	top, err := t.topWorld(ctx)
	if err != nil {
		return nil, false, err
	}
	worlds := t.stepWorlds()
	alone := len(worlds) == 1
	if round == 0 {
		worlds = []*world{top} // the others must be asked after it in any case
	}
	answers := make([]struct {
		Pending, Left []string
		Worked        bool
		err           error
	}, len(worlds))
	left := max(time.Until(deadline), 0)
	scrolled := st.scrolled
	st.scrolled = false
	each(worlds, func(i int, w *world) {
		limit := max(patience, left+time.Second)
		answers[i].err = w.callWithin(ctx, limit, &answers[i], "settle", left.Milliseconds(), scrolled && w == top)
	})
	quiet = alone || round > 0
	for i, answer := range answers {
		if worlds[i] == top {
			err = answer.err
		}
		for _, work := range slices.Concat(answer.Pending, answer.Left) {
			pending = append(pending, page.Shorten(page.Clean(work), 220))
		}
		quiet = quiet && !errors.Is(answer.err, errGone) && (alone || !answer.Worked)
	}
	return pending, quiet, err
}

// followTabs moves the step on to a tab that it opened, or back from one that
// closed. It returns the error of the last round if that ends the step.
func (s *Session) followTabs(ctx context.Context, st *step, err error) (moved bool, _ error) {
	if locked(s, func() bool { return st.tab.closed && !s.attached() }) {
		// If it was the last tab, a new one is on its way.
		_, _ = s.await(ctx, time.Now().Add(s.opts.patience()), func() bool { return !s.current.closed || s.conn.isLost() })
	}
	var loading bool
	s.update(func() {
		loading = st.tab.load.navigating
		switch opened := st.opened; {
		case opened != nil && opensApplication(st.windowURL) && !s.attached():
			// The browser's prompt is in that tab, which it would close after the answer.
			s.conn.post("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(opened.target.frame)})
		case opened != nil && !opened.closed:
			// Its navigation began before it was attached, so no event announces that.
			if st.windowURL != "" && st.windowURL != blankURL && opened.load.count == 0 && !opened.load.ended {
				opened.startNavigation(st.windowURL)
			}
			s.show(opened)
			st.tab, moved = opened, true
		case st.tab.closed && !s.current.closed:
			st.tab, moved = s.current, true
		}
		if st.opened != nil {
			st.opened, st.windowURL, st.windowDue = nil, "", time.Time{}
		}
	})
	switch {
	case ctx.Err() != nil:
		return false, cancelled(ctx)
	case moved || errors.Is(err, errGone) || (loading && page.IsKind(err, page.NavigationTimeout)):
		return moved, nil
	}
	return false, err
}

// awaitBrowser waits for the step's work that only the browser sees.
func (s *Session) awaitBrowser(ctx context.Context, st *step, deadline time.Time) (pending []string, waited bool, err error) {
	for {
		until := deadline
		done := func() bool {
			pending, until = st.browserWork(s), deadline
			for _, due := range []time.Time{st.navigationDue, st.windowDue, st.downloadDue, st.workerDue} {
				if time.Now().Before(due) && due.Before(until) {
					until = due
				}
			}
			idle := len(pending) == 0 && until.Equal(deadline)
			return idle || st.opened != nil || st.tab.load.busy() || st.tab.target.obstacle() != nil
		}
		if locked(s, done) || !time.Now().Before(deadline) {
			return pending, waited, nil
		}
		waited = true
		planned := until
		if _, err := s.await(ctx, planned, func() bool { return done() || until.Before(planned) }); err != nil {
			return nil, true, err
		}
	}
}

// browserWork names the step's loads and downloads that have not ended. It needs the lock.
func (st *step) browserWork(s *Session) []string {
	var work []string
	for _, r := range s.requests {
		if r.isAwaitedBy(st) {
			work = append(work, "a request for "+shortURL(r.url))
		}
	}
	for _, d := range s.downloads {
		if d.step == st {
			work = append(work, "the download of "+d.name)
		}
	}
	return work
}
