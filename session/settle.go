package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// announcementDelay is how long the browser may take to confirm what a page has
// asked for: a navigation, a window, a download. It may never: the request can be refused.
const announcementDelay = time.Second

// What an action can expect the browser to confirm, in the trace's words.
const (
	navigationStart = "a navigation to start"
	newTabStart     = "a tab to open"
	downloadStart   = "a download to start"
	workerActivity  = "a worker to go on"
)

// action is input or a navigation, and the work that it causes, from begin to Settle. What a
// page's scripts begin is followed in the page (inpage/src/main/causes.js); what
// only the browser sees is followed here.
type action struct {
	s     *Session
	began time.Time
	// Only the goroutine that acts uses the next three fields.
	// scrolled is set by an action that may have scrolled the page, which reacts only on its next frame.
	scrolled bool
	// redrawn is set by one that saw the page move or draw something, and overdue once a wait has run into the settle limit.
	redrawn, overdue bool

	// The session's lock guards the rest.
	tab *Tab
	// opened is the tab that the action opened, until the action has moved on to it.
	opened    *Tab
	windowURL string
	// expected has the deadlines of what the page has asked for, and the browser has not yet confirmed.
	expected                                map[string]time.Time
	downloaded, askedWorker, declinedPicker bool
	// loads counts the frames, scripts and style sheets that began to load.
	loads int
}

func (act *action) expect(what string) { act.expected[what] = time.Now().Add(announcementDelay) }

// openAction starts an action without telling the page, which it replaces or finds blocked.
func (t *Tab) openAction() *action {
	act := &action{s: t.s, began: time.Now(), tab: t, expected: map[string]time.Time{}}
	t.s.update(func() { t.s.action, t.load.failure = act, nil })
	return act
}

// begin starts an action: whatever the page is doing now is background.
func (t *Tab) begin(ctx context.Context) (*action, error) {
	if err := t.s.locked(func() error { return t.renderer.obstacle() }); err != nil {
		return nil, err
	}
	act := t.openAction()
	t.s.update(func() { t.chooser = nil })
	t.report(ctx, page.PhaseCheck, "")
	if worlds := t.actionWorlds(); len(worlds) == 1 {
		worlds[0].send(inpage.BeginAction()) // every action asks the page something before it sends input
	} else {
		tell(ctx, worlds, inpage.BeginAction())
	}
	return act, nil
}

// involves reports whether an action in t can cause work in w: in its own documents, or those of the page that opened it. It needs the lock.
func (t *Tab) involves(w *world) bool {
	return w.renderer.tab == t || (t.sharesProcess && w.renderer.tab == t.opener)
}

func (t *Tab) actionWorlds() []*world { return t.s.renderers.worldsWhere(t.involves) }

// tell has worlds run a function before any input arrives. Input takes another
// way into a renderer than calls do, so only a call that was answered is known
// to come first.
func tell(ctx context.Context, worlds []*world, command inpage.Command) {
	var renderers []*renderer
	for _, w := range worlds {
		w.send(command)
		if !slices.Contains(renderers, w.renderer) {
			renderers = append(renderers, w.renderer)
		}
	}
	parallel.Each(renderers, func(_ int, rd *renderer) {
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
	pending, err := act.settle(ctx)
	s.update(func() { s.action = nil })
	if page.IsKind(err, page.DialogOpen) {
		// The page stays in its action: what it does once it is answered is part of it.
		return page.Settling{Settled: true}, nil
	}
	for _, t := range slices.Compact([]*Tab{first, act.tab}) {
		s.update(func() { t.broadcast(inpage.EndAction()) })
	}
	if ctx.Err() != nil {
		act.tab.load.abandon()
	}
	return page.Settling{Settled: err == nil && len(pending) == 0, Pending: pending, Redrawn: act.redrawn}, err
}

// broadcast starts a function in each document that the tab's actions involve. It needs the lock.
func (t *Tab) broadcast(command inpage.Command) {
	for _, w := range t.s.renderers.worlds {
		if t.involves(w) {
			w.send(command)
		}
	}
}

// settle waits until a whole round of asking finds none of the action's work running, and returns what still is at the limit.
func (act *action) settle(ctx context.Context) ([]string, error) {
	const overdueShare = 10
	s := act.s
	loadDeadline := time.Now().Add(s.opts.LoadTimeout)
	if load := s.locked(func() loader { return act.tab.load }); load.navigating && load.began.After(act.began) {
		loadDeadline = load.began.Add(s.opts.LoadTimeout)
	}
	deadline := time.Now().Add(s.opts.SettleTimeout)
	if act.overdue { // an action that checks its outcome waits more than once, and the limit is for the step
		deadline = time.Now().Add(s.opts.SettleTimeout / overdueShare)
	}
	answerTimeout := s.opts.answerTimeout()
	for round := 0; ; round++ {
		t := act.tab
		loaded, err := t.load.await(ctx, loadDeadline)
		if loaded && time.Now().Before(loadDeadline) {
			// A large page's first layout can keep it from answering for a good while.
			deadline, answerTimeout = time.Now().Add(s.opts.SettleTimeout), 2*s.opts.answerTimeout()
		}
		before := s.locked(func() int { return act.loads + t.load.count })
		var pending []string
		quiet := false
		if err == nil {
			pending, quiet, err = act.settleWorlds(ctx, deadline, answerTimeout, round)
		}
		s.connection().CatchUp()
		if moved, err := act.followTabs(ctx, err); err != nil {
			return nil, err
		} else if moved {
			continue
		}
		waiting, idle, err := act.awaitBrowser(ctx, deadline)
		if err != nil {
			return nil, err
		}
		if s.locked(func() bool { return t.load.busy() || act.opened != nil }) {
			continue
		}
		pending = append(pending, waiting...)
		quiet = quiet && idle && before == s.locked(func() int { return act.loads + t.load.count })
		if quiet || !time.Now().Before(deadline) {
			act.overdue = act.overdue || !time.Now().Before(deadline)
			slices.Sort(pending)
			return slices.Compact(pending), nil
		}
	}
}

// settleWorlds waits in each of the tab's documents. It is quiet only if none
// can have been handed work by another since it answered.
func (act *action) settleWorlds(ctx context.Context, deadline time.Time, answerTimeout time.Duration, round int) (pending []string, quiet bool, err error) {
	const longestLabel = 220
	top, err := act.tab.topWorld(ctx)
	if err != nil {
		return nil, false, err
	}
	worlds := act.tab.actionWorlds()
	alone := len(worlds) == 1
	if round == 0 {
		worlds = []*world{top} // the others must be asked after it in any case
	}
	answers, failures := make([]inpage.Settled, len(worlds)), make([]error, len(worlds))
	began, left := time.Now(), max(time.Until(deadline), 0)
	scrolled := act.scrolled
	act.scrolled = false
	parallel.Each(worlds, func(i int, w *world) {
		answers[i], failures[i] = w.askWithin(ctx, max(answerTimeout, left+time.Second), inpage.Settle(left, scrolled && w == top))
		act.traceSettle(time.Since(began), answers[i], failures[i])
	})
	quiet = alone || round > 0
	for i, answer := range answers {
		if worlds[i] == top {
			err = failures[i]
		}
		for _, work := range slices.Concat(answer.Pending, answer.Left) {
			pending = append(pending, page.Shorten(page.Clean(work), longestLabel))
		}
		quiet = quiet && !errors.Is(failures[i], errGone) && (alone || !answer.Worked)
	}
	return pending, quiet, err
}

func (act *action) traceSettle(took time.Duration, answer inpage.Settled, err error) {
	for _, wait := range answer.Waits {
		outcome := outcomeOf(!slices.Contains(answer.Pending, wait.Label), nil)
		act.s.trace.Wait(time.Duration(wait.MS*float64(time.Millisecond)), "the page's "+wait.Kind, wait.Label, outcome)
	}
	act.s.trace.Wait(took, "a document to settle", "", outcomeOf(len(answer.Pending) == 0, err))
}

// followTabs moves the action on to a tab that it opened, or back from one that
// closed. It returns the error of the last round if that ends the action.
func (act *action) followTabs(ctx context.Context, err error) (moved bool, _ error) {
	s := act.s
	if s.locked(func() bool { return act.tab.closed && !s.attached() }) {
		// If it was the last tab, a new one is on its way.
		_, _ = s.waitFor(ctx, newTabStart, s.opts.answerTimeout(), func() bool { return !s.tabs.current.closed || s.conn.IsLost() })
	}
	var loading bool
	s.update(func() {
		loading = act.tab.load.navigating
		switch opened := act.opened; {
		case opened != nil && opensApplication(act.windowURL) && !s.attached():
			// The browser's prompt is in that tab, which it would close after the answer.
			s.conn.Post("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(opened.renderer.frame)})
		case opened != nil && !opened.closed:
			// Its navigation began before it was attached, so no event announces that.
			if act.windowURL != "" && act.windowURL != blankURL && opened.load.count == 0 && !opened.load.ended {
				opened.load.start(act.windowURL)
			}
			s.tabs.show(opened)
			act.tab, moved = opened, true
		case act.tab.closed && !s.tabs.current.closed:
			act.tab, moved = s.tabs.current, true
		}
		if act.opened != nil {
			act.opened, act.windowURL = nil, ""
			delete(act.expected, newTabStart)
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

// awaitBrowser waits for the action's work that only the browser sees, and reports whether there was none all along.
// A load counts even if it is over by the time that the caller looks: it may have turned into a download.
func (act *action) awaitBrowser(ctx context.Context, deadline time.Time) (pending []string, idle bool, err error) {
	s := act.s
	for idle = true; ; idle = false {
		var until time.Time
		var cause string
		var loading bool
		done := func() bool {
			pending, until, cause = act.browserWork(), deadline, "the browser's request"
			var earliest time.Time
			for what, due := range act.expected {
				if time.Now().Before(due) && (earliest.IsZero() || due.Before(earliest)) {
					earliest, cause = due, what
				}
			}
			expecting := !earliest.IsZero()
			if expecting && earliest.Before(deadline) {
				until = earliest
			}
			loading = act.tab.load.busy()
			return (len(pending) == 0 && !expecting) || loading || act.opened != nil || act.tab.renderer.obstacle() != nil
		}
		if s.locked(done) || !time.Now().Before(deadline) {
			return pending, idle && !loading, nil
		}
		began, planned, firstCause, firstPending := time.Now(), until, cause, pending
		ok, err := s.waitFor(ctx, "", time.Until(planned), func() bool { return done() || until.Before(planned) })
		if s.trace.Wait(time.Since(began), firstCause, strings.Join(firstPending, ", "), outcomeOf(ok, err)); err != nil {
			return nil, false, err
		}
	}
}

// browserWork names the action's loads and downloads that have not ended. It needs the lock.
func (act *action) browserWork() []string {
	var work []string
	for _, r := range act.s.network.requests {
		if r.isAwaitedBy(act) {
			work = append(work, "a request for "+shortURL(r.url))
		}
	}
	for _, d := range act.s.downloads.active {
		if d.action == act {
			work = append(work, "the download of "+d.name)
		}
	}
	return work
}
