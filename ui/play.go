package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

const (
	// glide is how long the pointer takes to its target, so that a room can follow it.
	glide = 600 * time.Millisecond
	// defaultPace is the pause between the steps of a script that plays by itself.
	defaultPace = 2 * time.Second
	// lessonTimeout keeps a lesson's deliberate failures short.
	lessonTimeout = 1500 * time.Millisecond
)

// Script is something to play.
type Script struct {
	Name, Title string
	Steps       []actions.Step
	// Lesson marks a script whose failures are part of the show.
	Lesson bool
}

// player steps through a script.
type player struct {
	Script
	// next is the step that runs next, or is running.
	next int
	// failed is set while the next step is one that has just failed.
	failed bool
	auto   bool
	// yielded is set once the user has taken the cursor from the latest step.
	yielded bool
	// turn tells a pause that has been overtaken from the one that counts.
	turn int
	// job is the latest step's, and stays to show its phases and where it left the pointer.
	job *job
}

// chooseScript starts the only script, or asks which.
func (a *app) chooseScript() tea.Cmd {
	scripts := a.options.Scripts
	if len(scripts) == 1 {
		return a.startScript(scripts[0])
	}
	choices := make([]choice, len(scripts))
	for i, s := range scripts {
		choices[i] = choice{s.Name, s.Name, s.Title}
	}
	p := &prompt{label: "Lesson", hint: "choose one to play", does: "play", offer: among(choices), picks: true}
	p.submit = func(name string) tea.Cmd {
		if i := slices.IndexFunc(scripts, func(s Script) bool { return s.Name == name }); i >= 0 {
			return a.startScript(scripts[i])
		}
		return a.chooseScript()
	}
	a.prompt = p.start("")
	return nil
}

func (a *app) startScript(s Script) tea.Cmd {
	a.player = &player{Script: s, auto: a.options.Pace > 0}
	if a.player.auto {
		return a.playStep()
	}
	return nil
}

// breakOff stops playing by itself. p may be nil.
func (p *player) breakOff() {
	if p != nil {
		p.auto, p.turn = false, p.turn+1
	}
}

// yield leaves the cursor to the user, who is choosing an element. p may be nil.
func (p *player) yield() {
	if p.breakOff(); p != nil {
		p.yielded = true
	}
}

func (p *player) finished() bool { return p.next >= len(p.Steps) }

// playing reports whether the running job is a step of the script.
func (a *app) playing() bool { return a.player != nil && a.job != nil && a.job == a.player.job }

func (a *app) steerPlayer(command keymap.Command) tea.Cmd {
	p := a.player
	switch {
	case p == nil && len(a.options.Scripts) == 0:
		a.status.set(dim, "No script is loaded: start dowser with play FILE")
	case command == keymap.PlayRestart && p != nil:
		a.player = &player{Script: p.Script}
		return a.playStep()
	case p == nil || (p.finished() && len(a.options.Scripts) > 1):
		if a.job == nil {
			return a.chooseScript()
		}
	case command == keymap.PlayAuto && p.auto:
		p.breakOff()
	case p.finished():
		a.status.set(dim, "That was the last step: "+a.keys.Key(keymap.PlayRestart)+" starts again")
	case command == keymap.PlaySkip:
		p.next, p.failed = p.next+1, false
	case command == keymap.PlayAuto && a.job != nil:
		p.auto = true
		return a.playLater()
	default:
		p.auto = p.auto || command == keymap.PlayAuto
		return a.playStep()
	}
	return nil
}

func (a *app) playStep() tea.Cmd {
	p := a.player
	if p.turn++; p.finished() {
		return nil
	}
	step := p.Steps[p.next]
	p.job, p.failed, p.yielded = stepJob(step), false, false
	a.reader, a.dialog = nil, nil
	p.job.manner.Glide, p.job.shown = glide, true
	if p.Lesson {
		p.job.manner.Timeout = new(lessonTimeout)
	}
	return a.run(p.job, step, func(r *actions.Result) tea.Cmd {
		// Going on past a failure would act on a page that the script does not expect.
		if p.failed = !r.OK() && (!p.Lesson || r.Error.Kind == page.Cancelled); !p.failed {
			p.next++
		}
		if p.failed || p.finished() {
			p.breakOff()
		}
		return a.playLater()
	})
}

// playLater runs the next step after a pause, if the script plays by itself.
// It breaks off if the user is in the middle of something by then.
func (a *app) playLater() tea.Cmd {
	p, pace := a.player, a.options.Pace
	if !p.auto {
		return nil
	}
	if pace == 0 {
		pace = defaultPace
	}
	p.turn++
	turn := p.turn
	return after(pace, func() tea.Cmd {
		switch {
		case a.player != p || p.turn != turn || a.playing():
		case a.job != nil || a.prompt != nil || a.reader != nil || a.lab != nil || a.mode.kind != choosing:
			p.breakOff()
		default:
			return a.playStep()
		}
		return nil
	})
}

// caption is the latest comment at or before the next step.
func (p *player) caption() string {
	for _, step := range slices.Backward(p.Steps[:min(p.next+1, len(p.Steps))]) {
		if len(step.Comments) > 0 {
			return strings.Join(strings.Fields(strings.Join(step.Comments, " ")), " ")
		}
	}
	return ""
}

// draw shows the caption, the next step, and the phases of the latest one.
func (p *player) draw(t *theme, width int, running bool, safe func(string) string) []string {
	f := frame{title: line{{accent, p.Title}}, tone: accent}
	f.corner = line{{dim, fmt.Sprintf("step %d of %d", min(p.next+1, len(p.Steps)), len(p.Steps))}}
	// The caption always takes two lines, so that the panes above keep their size.
	lines := atMost(t.wrap(width-6, say(strong, p.caption())), 3)
	for len(lines) < 2 {
		lines = append(lines, nil)
	}
	next := line{{good, "The end"}}
	if !p.finished() {
		lead := span{dim, "next  "}
		if running {
			lead = span{accent, "now   "}
		} else if p.failed {
			lead = span{bad, "again "}
		}
		next = line{lead, {linkTone, safe(p.Steps[p.next].String())}}
	}
	return t.panel(f, width, append(lines, t.spread(next, p.phases(running), width-4)))
}

func (p *player) phases(running bool) line {
	if p.job == nil {
		return nil
	}
	progress, phases := p.job.state()
	var trail line
	for i, phase := range phases {
		if i > 0 {
			trail = append(trail, span{edge, " › "})
		}
		if running && phase == progress.Phase {
			trail = append(trail, span{brand, string(phase)})
		} else {
			trail = append(trail, span{dim, string(phase)})
		}
	}
	return trail
}
