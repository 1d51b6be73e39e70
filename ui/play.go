package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/prompt"
)

const (
	// glide is how long the pointer takes to its target, so that a room can follow it.
	glide = 600 * time.Millisecond
	// defaultPace is the pause between the steps of a script that plays by itself.
	defaultPace = 2 * time.Second
	// lessonTimeout keeps a lesson's deliberate failures short.
	lessonTimeout = 1500 * time.Millisecond
	// A caption takes at least so many lines, so that the panes above keep their size.
	leastCaptionLines, maxCaptionLines = 2, 3
)

// Script is something to play.
type Script struct {
	Name, Title string
	Steps       []actions.Step
	// Lesson marks a script whose failures are part of the show.
	Lesson bool
}

// player is the layer of a lesson or another script that is played. It owns the place in it.
type player struct {
	baseLayer
	// script is nil until one is chosen.
	script *Script
	// next is the step that runs next, or is running.
	next int
	// failed is set while the next step is one that has just failed.
	failed bool
	auto   bool
	// userHasCursor is set once the user has taken the cursor from the latest step.
	userHasCursor bool
	// pauses counts those begun or called off. Only the latest one leads to a step.
	pauses int
	// job is the latest step's, and stays to show its phases and where it left the pointer.
	job *job
}

// watch selects what each step is about to act on. The hook runs on the job's goroutine.
func (p *player) watch(b *browser) {
	b.OnTarget(func(_ context.Context, aim actions.Aim) {
		p.app.post(func() {
			if _, listed := p.app.elements.Snapshot().Find(aim.Element.Ref); listed && p.playing() && !p.userHasCursor {
				p.app.elements.Choose(aim.Element.Ref)
			}
		})
	})
}

// choose starts the only script, or asks which.
func (p *player) choose() {
	scripts := p.app.options.Scripts
	start := func(name string) {
		i := slices.IndexFunc(scripts, func(s Script) bool { return s.Name == name })
		if i < 0 {
			p.choose()
			return
		}
		p.load(&scripts[i])
		if p.auto = p.app.options.Pace > 0; p.auto {
			p.playStep()
		}
	}
	if len(scripts) == 1 {
		start(scripts[0].Name)
		return
	}
	choices := make([]prompt.Choice, len(scripts))
	for i, s := range scripts {
		choices[i] = prompt.Choice{Value: s.Name, Label: s.Name, Note: s.Title}
	}
	p.app.ask(&promptLayer{Label: "Lesson", Hint: "choose one to play", Offer: prompt.Among(choices), Picks: true, does: "play", submit: start}, "")
}

func (p *player) load(s *Script) { *p = player{app: p.app, script: s, pauses: p.pauses + 1} }

func (p *player) stopAuto() { p.auto, p.pauses = false, p.pauses+1 }

// releaseCursor leaves the cursor to the user, who is choosing an element.
func (p *player) releaseCursor() {
	p.stopAuto()
	p.userHasCursor = true
}

func (p *player) cancel() bool {
	wasAuto := p.auto
	p.stopAuto()
	return wasAuto
}

func (p *player) finished() bool { return p.script != nil && p.next >= len(p.script.Steps) }

// playing reports whether the running job is a step of the script.
func (p *player) playing() bool { return p.job != nil && p.job == p.app.jobs.job }

// offersLessons reports whether the keys that play would ask for a script.
func (p *player) offersLessons() bool {
	return len(p.app.options.Scripts) > 1 && (p.script == nil || p.finished())
}

func (p *player) noScript() notice {
	return remark("No script is loaded: start dowser with play FILE").when(len(p.app.options.Scripts) == 0)
}

func (p *player) nothingLeft() notice {
	if p.finished() && !p.offersLessons() {
		return remark("That was the last step: " + p.app.keys.Key("play-restart") + " starts again")
	}
	return p.noScript()
}

// orChoose makes a key ask for a script while none is under way.
func (p *player) orChoose(play func()) func() {
	return func() {
		if p.script != nil && !p.finished() {
			play()
		} else if p.app.jobs.job == nil {
			p.choose()
		}
	}
}

func (p *player) restart() {
	if p.script == nil {
		p.choose()
	} else {
		p.load(p.script)
		p.playStep()
	}
}

func (p *player) skip() {
	if p.next, p.failed = p.next+1, false; p.finished() {
		p.stopAuto()
	}
}

func (p *player) toggleAuto() {
	if p.auto {
		p.stopAuto()
	} else if p.auto = true; p.app.jobs.job != nil {
		p.playLater()
	} else {
		p.playStep()
	}
}

func (p *player) playStep() {
	if p.pauses++; p.finished() {
		return
	}
	step := p.script.Steps[p.next]
	p.job, p.failed, p.userHasCursor = stepJob(step), false, false
	p.app.layers.close(readerLevel, dialogLevel)
	p.job.options.Glide, p.job.shown = glide, true
	if p.script.Lesson {
		p.job.options.Timeout = new(lessonTimeout)
	}
	p.app.jobs.run(p.job, step, func(r *actions.Result) {
		// Going on past a failure would act on a page that the script does not expect.
		if p.failed = !r.OK() && (!p.script.Lesson || r.Error.Kind == page.Cancelled); !p.failed {
			p.next++
		}
		if p.failed || p.finished() {
			p.stopAuto()
		}
		p.playLater()
	})
}

// playLater runs the next step after a pause, if the script plays by itself.
// It stops if the user is in the middle of something by then.
func (p *player) playLater() {
	if !p.auto {
		return
	}
	p.pauses++
	pause := p.pauses
	p.app.after(cmp.Or(p.app.options.Pace, defaultPace), func() {
		switch {
		case p.pauses != pause || p.playing():
		case p.app.jobs.job != nil || p.app.layers.has(gestureLevel, labLevel, readerLevel, promptLevel):
			p.stopAuto()
		default:
			p.playStep()
		}
	})
}

func (p *player) footer(below keymap.Footer) keymap.Footer {
	var f keymap.Footer
	switch {
	case p.offersLessons():
		f = f.AndAs("play-step", "lessons")
	case p.script == nil:
	case p.finished():
		f = f.And("play-restart")
	case p.auto:
		f = f.AndAs("play-auto", "break off")
	case p.failed:
		f = f.AndAs("play-step", "try again").And("play-skip", "play-restart")
	default:
		f = f.And("play-step", "play-auto", "play-restart")
	}
	return append(f, below...)
}

// caption is the latest comment at or before the next step.
func (p *player) caption() string {
	for _, step := range slices.Backward(p.script.Steps[:min(p.next+1, len(p.script.Steps))]) {
		if len(step.Comments) > 0 {
			return strings.Join(strings.Fields(strings.Join(step.Comments, " ")), " ")
		}
	}
	return ""
}

// view shows the caption, the next step, and the phases of the latest one.
func (p *player) view(s *scene) {
	if p.script == nil {
		return
	}
	running := p.playing()
	f := draw.Frame{Title: draw.Accent.Line(p.script.Title), Tone: draw.Accent}
	f.Corner = draw.Dim.Line(fmt.Sprintf("step %d of %d", min(p.next+1, len(p.script.Steps)), len(p.script.Steps)))
	lines := s.wrapForPanel(draw.Strong.Line(p.caption()), maxCaptionLines)
	for len(lines) < leastCaptionLines {
		lines = append(lines, nil)
	}
	next := draw.Good.Line("The end")
	if !p.finished() {
		lead := draw.Dim.Span("next  ")
		if running {
			lead = draw.Accent.Span("now   ")
		} else if p.failed {
			lead = draw.Bad.Span("again ")
		}
		next = draw.Line{lead, draw.Link.Span(p.app.browser.Scrub(p.script.Steps[p.next].String()))}
	}
	s.addPanel(f, append(lines, s.theme.Spread(next, p.phases(running), s.Inner().W-2)))
}

func (p *player) phases(running bool) draw.Line {
	if p.job == nil {
		return nil
	}
	progress, phases := p.job.state()
	var trail draw.Line
	for i, phase := range phases {
		if i > 0 {
			trail = append(trail, draw.Edge.Span(" › "))
		}
		if trail = append(trail, draw.Dim.Span(string(phase))); running && phase == progress.Phase {
			trail[len(trail)-1].Tone = draw.Brand
		}
	}
	return trail
}
