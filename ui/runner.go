package ui

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session"
	"dowser/session/page"
	"dowser/ui/draw"
)

// runner owns the running job. It is a layer, which shows the job and says which keys must wait for it.
type runner struct {
	baseLayer
	job *job
	// results counts anyone's steps so far. Selectors are ranked anew after each,
	// and not for each change that a page makes by itself.
	results uint64
	ticking bool
}

func (*runner) level() level { return jobLevel }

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
func (r *runner) begin(j *job, work func(context.Context) callback) tea.Cmd {
	ctx, cancel := context.WithCancel(r.app.ctx)
	j.started, j.cancel, j.manner.Progress = time.Now(), cancel, j.report
	if r.job = j; r.app.browser != nil {
		j.label = r.app.browser.Scrub(j.label)
	}
	r.app.side.stop()
	return func() tea.Msg {
		defer cancel()
		done := work(session.With(ctx, j.manner))
		return callback(func() tea.Cmd {
			r.app.side.picture.notePointer(j)
			cmd := done()
			if r.job == j {
				r.job = nil
			}
			r.app.followDialog(j.acts)
			return cmd
		})
	}
}

// attempt runs a job that is not a step, as a rule for a prompt. It fails with an error, or else ends with what work returns.
func (r *runner) attempt(label string, work func(context.Context) (callback, error)) tea.Cmd {
	return r.begin(&job{label: label, placesCursor: true}, func(ctx context.Context) callback {
		done, err := work(ctx)
		if err != nil {
			return func() tea.Cmd { return r.app.input.refusePrompt(r.app.browser.Scrub(r.app.keys.explain(err))) }
		}
		return done
	})
}

// do runs a step.
func (r *runner) do(args actions.Args) tea.Cmd {
	step := actions.Step{Args: args}
	return r.run(stepJob(step), step, func(*actions.Result) tea.Cmd { return nil })
}

// doOn makes a handler that runs a step with the selected element as its target.
func (r *runner) doOn(args actions.Args) func(actions.Target) tea.Cmd {
	return func(target actions.Target) tea.Cmd {
		step := actions.Step{Args: args}.Clone()
		*step.Targets()[0] = target
		return r.do(step.Args)
	}
}

// doThen runs a step that the next keys depend on, and calls done if it succeeds.
func (r *runner) doThen(step actions.Step, done func(*actions.Result)) tea.Cmd {
	j := stepJob(step)
	j.placesCursor = true
	return r.run(j, step, func(result *actions.Result) tea.Cmd {
		if result.OK() {
			done(result)
		}
		return nil
	})
}

// run does a step as the job j, shows how it went, and then calls done.
func (r *runner) run(j *job, step actions.Step, done func(*actions.Result) tea.Cmd) tea.Cmd {
	if j.acts {
		if r.beginAction(); !step.Verb().KeepsGesture {
			r.app.layers.close(gestureLevel)
		}
	}
	r.app.status.set(draw.Dim, j.label) // the last step's success must not seem to be this one's
	b := r.app.browser
	b.user.Shown(r.app.elements.Snapshot())
	return r.begin(j, func(ctx context.Context) callback {
		result := b.user.Do(ctx, step)
		seen := b.read(r.app.ctx, result.Page)
		return func() tea.Cmd {
			r.app.show(seen)
			if r.showResult(result); !result.OK() {
				r.app.input.dropTypedAhead()
			}
			return done(result)
		}
	})
}

// relist lists the page anew, and then calls done. Keys wait for it.
func (r *runner) relist(done func()) tea.Cmd {
	return r.begin(&job{label: "Listing the page", placesCursor: true}, func(context.Context) callback {
		seen := r.app.browser.read(r.app.ctx, nil)
		return func() tea.Cmd {
			r.app.show(seen)
			done()
			return nil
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
func (r *runner) animate() tea.Cmd {
	if r.ticking || (r.job == nil && r.app.agent.running == "" && !r.app.header.loading()) {
		return nil
	}
	r.ticking = true
	interval := spinInterval
	if r.job != nil && r.job.manner.Glide > 0 {
		interval = glideInterval
	}
	return after(interval, func() tea.Cmd {
		r.ticking = false
		if r.job != nil && time.Since(r.job.started) >= showJobAfter {
			r.job.shown = true
		}
		return nil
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
