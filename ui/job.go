package ui

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

const (
	// patience is how long a job runs before the screen says so. Most end
	// sooner, and then cause no flicker.
	patience = 150 * time.Millisecond
	// The screen is redrawn this often while something is awaited, or the pointer glides.
	spinInterval  = 80 * time.Millisecond
	glideInterval = 30 * time.Millisecond
)

// job is browser work that the user asked for. One runs at a time, and keys
// that are typed meanwhile wait for it.
type job struct {
	label string
	// decides is set if the job's outcome gives the next keys their meaning.
	decides bool
	// acts is set if the job may change the page, and target is what it acts on.
	acts   bool
	target page.Ref
	manner session.Manner

	started time.Time
	// shown is set once the screen says that the job is running.
	shown bool
	// superseded is set if the job was cancelled in favour of a key that waits.
	superseded bool
	cancel     context.CancelFunc

	mu       sync.Mutex
	progress page.Progress
	phases   []page.Phase
}

func (j *job) report(p page.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if p.Pointer == (page.Point{}) {
		p.Pointer = j.progress.Pointer
	}
	if j.progress = p; !slices.Contains(j.phases, p.Phase) {
		j.phases = append(j.phases, p.Phase)
	}
}

// state returns the latest progress, and the phases so far.
func (j *job) state() (page.Progress, []page.Phase) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress, slices.Clone(j.phases)
}

// wantsPage reports whether a read for the panes would delay j, which may be nil. One that is watched or slow can spare it.
func (j *job) wantsPage() bool {
	return j != nil && (!j.shown || (j.manner.Glide == 0 && time.Since(j.started) < time.Second))
}

// cause says who is changing the page while j, which may be nil, runs.
func (j *job) cause() cause {
	if j == nil || !j.acts {
		return cause{}
	}
	if progress, _ := j.state(); progress.Phase == page.PhaseWait {
		return cause{}
	}
	return cause{user: true, target: j.target}
}

// begin runs work as the job. What work returns is called on the UI's
// goroutine, while j still counts as the cause of changes; it may begin the next job.
func (a *app) begin(j *job, work func(context.Context) then) tea.Cmd {
	ctx, cancel := context.WithCancel(a.ctx)
	j.started, j.cancel, j.manner.Progress = time.Now(), cancel, j.report
	if a.job = j; a.browser != nil {
		j.label = a.browser.Scrub(j.label)
	}
	a.side.giveWay()
	return func() tea.Msg {
		defer cancel()
		done := work(session.With(ctx, j.manner))
		return then(func() tea.Cmd {
			a.notePointer(j)
			cmd := done()
			if a.job == j {
				a.job = nil
			}
			a.followDialog(j.acts)
			return cmd
		})
	}
}

// attempt runs a job that is not a step, as a rule for a prompt. It fails with an error, or else ends with what work returns.
func (a *app) attempt(label string, work func(context.Context) (then, error)) tea.Cmd {
	return a.begin(&job{label: label, decides: true}, func(ctx context.Context) then {
		done, err := work(ctx)
		if err != nil {
			return func() tea.Cmd { return a.refusePrompt(a.browser.Scrub(page.AsError(err).Error())) }
		}
		return done
	})
}

// do runs a step.
func (a *app) do(step actions.Step) tea.Cmd {
	return a.run(stepJob(step), step, func(*actions.Result) tea.Cmd { return nil })
}

// doThen runs a step that the next keys depend on, and calls done if it succeeds.
func (a *app) doThen(step actions.Step, done func(*actions.Result)) tea.Cmd {
	j := stepJob(step)
	j.decides = true
	return a.run(j, step, func(r *actions.Result) tea.Cmd {
		if r.OK() {
			done(r)
		}
		return nil
	})
}

func stepJob(step actions.Step) *job {
	verb, _ := actions.Lookup(step.Verb)
	// The label names no text, which may be a secret.
	j := &job{label: step.Verb, acts: !verb.Passive}
	for i, target := range step.Targets {
		if target.Element == nil {
			j.label += " " + target.String()
			continue
		}
		if j.label += " " + target.Element.String(); i == 0 {
			j.target = target.Element.Ref
		}
	}
	if len(step.Targets) == 0 && step.Mode != "" {
		j.label += " " + step.Mode
	}
	if step.Verb == "visit" && len(step.Texts) == 1 {
		j.label += " " + secret.Redact(step.Texts[0].String())
	}
	return j
}

// run does a step as the job j, shows how it went, and then calls done.
func (a *app) run(j *job, step actions.Step, done func(*actions.Result) tea.Cmd) tea.Cmd {
	if j.acts {
		if a.beginAction(); !keepsMode(step) {
			a.leaveMode()
		}
	}
	a.status.set(dim, j.label) // the last step's success must not seem to be this one's
	b := a.browser
	b.user.Shown(a.list.snap)
	return a.begin(j, func(ctx context.Context) then {
		r := b.user.Do(ctx, step)
		seen := b.look(a.ctx, r.Page)
		return func() tea.Cmd {
			a.show(seen)
			if a.showResult(r); !r.OK() {
				a.dropTypedAhead()
			}
			return done(r)
		}
	})
}

// beginAction makes the screen tell of what anyone's coming step does.
func (a *app) beginAction() {
	a.list.beginAction()
	a.status.beginAction(a.page.URL)
}

// showResult says how anyone's step went, and brings what it opened into view.
func (a *app) showResult(r *actions.Result) {
	a.status.result(r, a.browser.ShortURL)
	a.side.steps++
	if opensSomething(r) {
		a.list.reveal(r.Diff.Added)
	}
}

// opensSomething reports whether the rows that a step added are a menu, though
// they may lack a menu's role.
func opensSomething(r *actions.Result) bool {
	if r.Source.Verb == "hover" || r.Source.Verb == "right-click" {
		return true
	}
	if d := r.Diff; len(d.Added) > 0 && len(d.Removed) == 0 && len(r.Targets) == 1 && d.Added[0].Index == r.Targets[0].Index+1 {
		return true
	}
	return slices.ContainsFunc(r.Diff.Changed, func(e page.Element) bool { return e.States.Has(page.Expanded) })
}

// busy reports whether anything is awaited that the screen should show.
func (a *app) busy() bool {
	return a.job != nil || a.agent.running != "" || a.loading()
}

// animate keeps the spinner and the job's progress moving, and is idle otherwise.
func (a *app) animate() tea.Cmd {
	if a.ticking || !a.busy() {
		return nil
	}
	a.ticking = true
	interval := spinInterval
	if a.job != nil && a.job.manner.Glide > 0 {
		interval = glideInterval
	}
	return after(interval, func() tea.Cmd {
		a.ticking = false
		if a.job != nil && time.Since(a.job.started) >= patience {
			a.job.shown = true
		}
		return nil
	})
}
