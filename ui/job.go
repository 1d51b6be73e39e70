package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/keymap"
	"dowser/session"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
)

const (
	// showJobAfter is how long a job runs before the screen says so. Most end
	// sooner, and then cause no flicker.
	showJobAfter = 150 * time.Millisecond
	// slowJob is how long a job has the page to itself, before the panes may read it too.
	slowJob = time.Second
	// The screen is redrawn this often while something is awaited, or the pointer glides.
	spinInterval  = 80 * time.Millisecond
	glideInterval = 30 * time.Millisecond
)

// job is browser work that the user asked for. One runs at a time, and keys
// that are typed meanwhile wait for it. Its fields belong to the UI's goroutine, but for those under mu.
type job struct {
	label string
	// placesCursor is set if the job's outcome decides what is selected, so that moves must wait for it.
	placesCursor bool
	// acts is set if the job may change the page, and target is what it acts on.
	acts    bool
	target  page.Ref
	options session.ActionOptions

	started time.Time
	// shown is set once the screen says that the job is running.
	shown bool
	// superseded is set if the job was cancelled in favour of a key that waits.
	superseded bool
	cancel     context.CancelFunc

	// mu guards what the job's goroutine reports.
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

// needsPage reports whether a read for the panes would delay j, which may be nil. One that is watched or slow can spare it.
func (j *job) needsPage() bool {
	return j != nil && (!j.shown || (j.options.Glide == 0 && time.Since(j.started) < slowJob))
}

// cause says who is changing the page while j, which may be nil, runs.
func (j *job) cause() list.Cause {
	if j == nil || !j.acts {
		return list.Cause{}
	}
	if progress, _ := j.state(); progress.Phase == page.PhaseWait {
		return list.Cause{}
	}
	return list.Cause{ByUser: true, Target: j.target}
}

// stepJob labels a job without the step's text, which may be a secret.
func stepJob(step actions.Step) *job {
	j := &job{label: step.Verb().Name, acts: !step.Verb().Passive}
	targets := step.Targets()
	if len(targets) == 0 {
		j.label = verbAndKeyword(step)
	}
	for i, target := range targets {
		if target.Element == nil {
			j.label += " " + target.String()
		} else if j.label += " " + target.Element.String(); i == 0 {
			j.target = target.Element.Ref
		}
	}
	if url := step.URL(); url != nil && step.Is[*actions.Visit]() {
		j.label += " " + secret.Redact(url.String())
	}
	return j
}

func verbAndKeyword(step actions.Step) string {
	return strings.TrimSpace(step.Verb().Name + " " + step.Keyword())
}

// runner owns the running job. It is a layer, which shows the job and says which keys must wait for it.
type runner struct {
	baseLayer
	job *job
	// results counts anyone's steps so far. Selectors are ranked anew after each,
	// and not for each change that a page makes by itself.
	results uint64
	ticking bool
}

// onTop reports whether no reader or prompt has been opened over the job.
func (r *runner) onTop() bool { return r.app.layers.top() == r }

// holdsUp reports whether a key has to wait for the job. Once a slow job is on
// the screen the user can look around, but not act; keys from before then keep their turn.
func (r *runner) holdsUp(k keystroke) bool {
	if r.job == nil {
		return r.app.browser == nil // the launch has failed
	}
	early := !r.job.shown || k.at.Sub(r.job.started) < showJobAfter
	switch rule := k.command.inJob; {
	case rule == looks:
		return early
	case rule == moves || k.isDigit():
		return early || (r.job.placesCursor && r.onTop())
	default:
		return rule != runsAtOnce
	}
}

// begin runs work as the job. What work returns is called on the UI's
// goroutine, while j still counts as the cause of changes; it may begin the next job.
func (r *runner) begin(j *job, work func(context.Context) callback) {
	ctx, cancel := context.WithCancel(r.app.ctx)
	j.started, j.cancel, j.options.Progress = time.Now(), cancel, j.report
	if r.job = j; r.app.browser != nil {
		j.label = r.app.browser.Scrub(j.label)
	}
	r.app.loads.stop()
	r.app.spawn(func() callback {
		defer cancel()
		done := work(session.WithActionOptions(ctx, j.options))
		return func() {
			r.app.side.picture.notePointer(j)
			done()
			if r.job == j {
				r.job = nil
			}
			r.app.followDialog(j.acts)
		}
	})
}

// attempt runs a job that is not a step, as a rule for a prompt. It fails with an error, or else ends with what work returns.
func (r *runner) attempt(label string, work func(context.Context) (callback, error)) {
	r.begin(&job{label: label, placesCursor: true}, func(ctx context.Context) callback {
		done, err := work(ctx)
		if err != nil {
			return func() { r.app.input.refusePrompt(r.app.browser.Scrub(r.app.keys.explain(err))) }
		}
		return done
	})
}

// do runs a step.
func (r *runner) do(args actions.Args) {
	step := actions.Step{Args: args}
	r.run(stepJob(step), step, func(*actions.Result) {})
}

// doOn makes a handler that runs a step with the selected element as its target.
func (r *runner) doOn(args actions.Args) func(actions.Target) {
	return func(target actions.Target) {
		step := actions.Step{Args: args}.Clone()
		*step.Targets()[0] = target
		r.do(step.Args)
	}
}

// doThen runs a step that the next keys depend on, and calls done if it succeeds.
func (r *runner) doThen(step actions.Step, done func(*actions.Result)) {
	j := stepJob(step)
	j.placesCursor = true
	r.run(j, step, func(result *actions.Result) {
		if result.OK() {
			done(result)
		}
	})
}

// run does a step as the job j, shows how it went, and then calls done.
func (r *runner) run(j *job, step actions.Step, done func(*actions.Result)) {
	if j.acts {
		if r.beginAction(); !step.Verb().KeepsGesture {
			r.app.endGesture()
		}
	}
	r.app.status.set(draw.Dim, j.label) // the last step's success must not seem to be this one's
	b := r.app.browser
	b.user.Shown(r.app.elements.Snapshot())
	r.begin(j, func(ctx context.Context) callback {
		result := b.user.Do(ctx, step)
		seen := b.read(r.app.ctx, result.Page)
		return func() {
			r.app.show(seen)
			if r.showResult(result); !result.OK() {
				r.app.input.dropTypedAhead()
			}
			done(result)
		}
	})
}

// relist lists the page anew, and then calls done. Keys wait for it.
func (r *runner) relist(done func()) {
	r.begin(&job{label: "Listing the page", placesCursor: true}, func(context.Context) callback {
		seen := r.app.browser.read(r.app.ctx, nil)
		return func() {
			r.app.show(seen)
			done()
		}
	})
}

// beginAction clears the marks and the warnings, for those of anyone's coming step.
func (r *runner) beginAction() {
	r.app.elements.BeginAction()
	r.app.status.beginAction(r.app.page.URL)
}

// showResult says how anyone's step went, and brings what it opened into view.
func (r *runner) showResult(result *actions.Result) {
	r.app.status.showResult(result, r.app.browser.ShortURL)
	r.results++
	if opensMenu(result) {
		r.app.elements.Reveal(result.Diff.Added)
	}
}

// opensMenu reports whether the rows that a step added are a menu, though
// they may lack a menu's role.
func opensMenu(result *actions.Result) bool {
	if result.Source.Verb().OpensMenu {
		return true
	}
	if d := result.Diff; len(d.Added) > 0 && len(d.Removed) == 0 && len(result.Targets) == 1 && d.Added[0].Index == result.Targets[0].Index+1 {
		return true
	}
	return slices.ContainsFunc(result.Diff.Changed, func(e page.Element) bool { return e.States.Has(page.Expanded) })
}

// animate keeps the spinner and the job's progress moving, and is idle otherwise.
func (r *runner) animate() {
	if r.ticking || (r.job == nil && r.app.agent.running == "" && !r.app.header.loading()) {
		return
	}
	r.ticking = true
	interval := spinInterval
	if r.job != nil && r.job.options.Glide > 0 {
		interval = glideInterval
	}
	r.app.after(interval, func() {
		r.ticking = false
		if r.job != nil && time.Since(r.job.started) >= showJobAfter {
			r.job.shown = true
		}
	})
}

func (r *runner) footer(below keymap.Footer) keymap.Footer {
	switch {
	case r.app.browser == nil:
		return keymap.Show("quit")
	case r.job != nil && r.job.shown:
		return keymap.Show("cancel", "stop", "log", "help")
	default:
		return below
	}
}

// view says what the job is doing or waiting for.
func (r *runner) view(s *scene) {
	j, b := r.job, r.app.browser
	if j == nil || (!j.shown && b != nil) {
		return
	}
	text := j.label
	switch progress, _ := j.state(); {
	case progress.Phase == page.PhaseWait:
		text = "Waiting: " + b.safe(progress.Detail)
	case progress.Phase == page.PhaseLoad:
		text = "Loading " + b.safe(progress.Detail)
	case progress.Phase != "":
		text += ": " + string(progress.Phase)
	}
	note := fmt.Sprintf("   %.1f s", time.Since(j.started).Seconds())
	if waiting := len(r.app.input.queue); waiting > 0 {
		note += ", " + page.CountAs(waiting, "key waits", "keys wait")
	}
	lines := draw.AtMost(s.theme.Wrap(s.W-len(note)-textMargin, draw.Line{draw.Accent.Span(" " + spinner() + " "), draw.Plain.Span(text)}), maxRemarkLines)
	lines[len(lines)-1] = append(lines[len(lines)-1], draw.Dim.Span(note))
	s.status = lines
}
