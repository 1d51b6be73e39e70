package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// announcementDelay is how long the browser may take to confirm what a page has
// asked for: a navigation, a window, a download. It may never: the request can be refused.
const announcementDelay = time.Second

// action is input or a navigation, and the work that it causes, from begin to Settle. What a
// page's scripts begin is followed in the page (inpage/main/causes.js); what
// only the browser sees is followed here.
type action struct {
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

func (*action) expect(due *time.Time) { *due = time.Now().Add(announcementDelay) }

// openAction starts a step without telling the page, for an action that replaces it or finds it blocked.
func (t *Tab) openAction() *action {
	act := &action{began: time.Now(), tab: t}
	t.s.update(func() {
		t.s.action, t.load.failure = act, nil
	})
	return act
}

// begin starts a action: whatever the page is doing now is background.
func (t *Tab) begin(ctx context.Context) (*action, error) {
	if err := t.s.locked(func() error { return t.renderer.obstacle() }); err != nil {
		return nil, err
	}
	act := t.openAction()
	t.s.update(func() { t.chooser = nil })
	t.report(ctx, page.PhaseCheck, "")
	if worlds := t.actionWorlds(); len(worlds) == 1 {
		worlds[0].post("beginAction") // every action asks the page something before it sends input
	} else {
		tell(ctx, worlds, inpage.BeginAction())
	}
	return act, nil
}

// involves reports whether a step in t can cause work in w: in its own documents, or those of the page that opened it. It needs the lock.
func (t *Tab) involves(w *world) bool {
	return w.renderer.tab == t || (t.sharesProcess && w.renderer.tab == t.opener)
}

func (t *Tab) actionWorlds() []*world { return t.s.worldsWhere(t.involves) }

// tell has worlds run a function before any input arrives. Input takes another
// way into a renderer than calls do, so only a call that was answered is known
// to come first.
func tell(ctx context.Context, worlds []*world, command inpage.Command) {
	var targets []*renderer
	for _, w := range worlds {
		w.send(command)
		if !slices.Contains(targets, w.renderer) {
			targets = append(targets, w.renderer)
		}
	}
	each(targets, func(_ int, rd *renderer) {
		_ = rd.call(ctx, ping(), nil) // a frame that does not answer takes no input either
	})
}

// Settle waits for the work that the last action caused, and moves to a tab that
// it opened. It must follow every action, also one that failed. It says what is
// still running at the settle limit, or was too long to wait for. A load that fails or runs past its own
// limit is an error, and so is a page that has stopped answering.
func (s *Session) Settle(ctx context.Context) (page.Settling, error) {
	act := s.locked(func() *action { return s.action })
	if act == nil {
		return page.Settling{Settled: true}, nil
	}
	first := act.tab
	first.report(ctx, page.PhaseSettle, "")
	pending, err := s.rest(ctx, act)
	s.update(func() { s.action = nil })
	if page.IsKind(err, page.DialogOpen) {
		// The page stays in its action: what it does once it is answered is part of it.
		return page.Settling{Settled: true}, nil
	}
	for _, t := range slices.Compact([]*Tab{first, act.tab}) {
		s.update(t.endAction)
	}
	if ctx.Err() != nil {
		act.tab.abandonNavigation()
	}
	return page.Settling{Settled: err == nil && len(pending) == 0, Pending: pending, Redrawn: act.redrawn}, err
}

// endAction tells the tab's documents that no step is running. It needs the lock.
func (t *Tab) endAction() {
	for _, w := range t.s.frames {
		if t.involves(w) {
			w.post("endAction")
		}
	}
}

// rest waits until a whole round of asking finds nothing of the step's running, and returns what is at the limit.
func (s *Session) rest(ctx context.Context, act *action) ([]string, error) {
	loadDeadline := time.Now().Add(s.opts.LoadTimeout)
	if load := s.locked(func() loadState { return act.tab.load }); load.navigating && load.began.After(act.began) {
		loadDeadline = load.began.Add(s.opts.LoadTimeout)
	}
	deadline := time.Now().Add(s.opts.SettleTimeout)
	if act.overdue { // an action that checks its outcome waits more than once, and the limit is for the step
		deadline = time.Now().Add(s.opts.SettleTimeout / 10)
	}
	patience := s.opts.answerTimeout()
	for round := 0; ; round++ {
		t := act.tab
		loaded, err := t.awaitLoad(ctx, loadDeadline)
		if loaded && time.Now().Before(loadDeadline) {
			// A large page's first layout can keep it from answering for a good while.
			deadline, patience = time.Now().Add(s.opts.SettleTimeout), 2*s.opts.answerTimeout()
		}
		before := s.locked(func() int { return act.loads + t.load.count })
		var pending []string
		quiet := false
		if err == nil {
			pending, quiet, err = t.settleWorlds(ctx, act, deadline, patience, round)
		}
		s.connection().catchUp()
		if moved, err := s.followTabs(ctx, act, err); err != nil {
			return nil, err
		} else if moved {
			continue
		}
		waiting, waited, err := s.awaitBrowser(ctx, act, deadline)
		if err != nil {
			return nil, err
		}
		if s.locked(func() bool { return t.load.busy() || act.opened != nil }) {
			continue
		}
		pending = append(pending, waiting...)
		quiet = quiet && !waited && before == s.locked(func() int { return act.loads + t.load.count })
		if quiet || !time.Now().Before(deadline) {
			act.overdue = act.overdue || !time.Now().Before(deadline)
			slices.Sort(pending)
			return slices.Compact(pending), nil
		}
	}
}

// settleWorlds waits in each of the tab's documents. It is quiet only if none
// can have been handed work by another since it answered.
func (t *Tab) settleWorlds(ctx context.Context, act *action, deadline time.Time, patience time.Duration, round int) (pending []string, quiet bool, err error) {
	top, err := t.topWorld(ctx)
	if err != nil {
		return nil, false, err
	}
	worlds := t.actionWorlds()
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
	scrolled := act.scrolled
	act.scrolled = false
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
func (s *Session) followTabs(ctx context.Context, act *action, err error) (moved bool, _ error) {
	if s.locked(func() bool { return act.tab.closed && !s.attached() }) {
		// If it was the last tab, a new one is on its way.
		_, _ = s.await(ctx, time.Now().Add(s.opts.answerTimeout()), func() bool { return !s.current.closed || s.conn.isLost() })
	}
	var loading bool
	s.update(func() {
		loading = act.tab.load.navigating
		switch opened := act.opened; {
		case opened != nil && opensApplication(act.windowURL) && !s.attached():
			// The browser's prompt is in that tab, which it would close after the answer.
			s.conn.post("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(opened.renderer.frame)})
		case opened != nil && !opened.closed:
			// Its navigation began before it was attached, so no event announces that.
			if act.windowURL != "" && act.windowURL != blankURL && opened.load.count == 0 && !opened.load.ended {
				opened.startNavigation(act.windowURL)
			}
			s.show(opened)
			act.tab, moved = opened, true
		case act.tab.closed && !s.current.closed:
			act.tab, moved = s.current, true
		}
		if act.opened != nil {
			act.opened, act.windowURL, act.windowDue = nil, "", time.Time{}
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
func (s *Session) awaitBrowser(ctx context.Context, act *action, deadline time.Time) (pending []string, waited bool, err error) {
	for {
		until := deadline
		done := func() bool {
			pending, until = act.browserWork(s), deadline
			for _, due := range []time.Time{act.navigationDue, act.windowDue, act.downloadDue, act.workerDue} {
				if time.Now().Before(due) && due.Before(until) {
					until = due
				}
			}
			idle := len(pending) == 0 && until.Equal(deadline)
			return idle || act.opened != nil || act.tab.load.busy() || act.tab.renderer.obstacle() != nil
		}
		if s.locked(done) || !time.Now().Before(deadline) {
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
func (act *action) browserWork(s *Session) []string {
	var work []string
	for _, r := range s.requests {
		if r.isAwaitedBy(act) {
			work = append(work, "a request for "+shortURL(r.url))
		}
	}
	for _, d := range s.downloads {
		if d.action == act {
			work = append(work, "the download of "+d.name)
		}
	}
	return work
}
