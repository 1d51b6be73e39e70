package ui

import (
	"cmp"
	"context"
	"slices"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
)

// maxCallLines is the room for a held call in its panel.
const maxCallLines = 4

// agent is the layer that shows an agent at work. It owns the calls that the user holds back.
type agent struct {
	baseLayer
	paused bool
	// held are the calls that wait for the user, oldest first.
	held []*heldCall
	// running is the call that has the browser, if one has.
	running string
	// targets are what the latest call acted on.
	targets []page.Ref
}

type heldCall struct {
	actions.Request
	verdict chan error
}

// watch hooks into the executor. The hooks run on the agent's goroutine, and post to the UI's.
func (g *agent) watch(b *browser) {
	a := g.app
	b.Gate(func(ctx context.Context, request actions.Request) error {
		call := &heldCall{request, make(chan error, 1)}
		a.post(func() {
			if !g.paused {
				call.verdict <- nil
			} else if g.held = append(g.held, call); request.Element != nil {
				a.elements.Reveal([]page.Element{*request.Element})
			}
		})
		select {
		case verdict := <-call.verdict:
			return verdict
		case <-ctx.Done():
			a.post(func() { g.held = slices.DeleteFunc(g.held, func(c *heldCall) bool { return c == call }) })
			return ctx.Err()
		case <-a.ctx.Done():
			return page.Errorf(page.Cancelled, "the user has quit dowser")
		}
	})
	b.OnStart(func(_ context.Context, request actions.Request) {
		if request.Agent {
			a.post(func() {
				g.running, g.targets = request.Step, nil
				a.jobs.beginAction()
			})
		}
	})
	b.OnTarget(func(_ context.Context, aim actions.Aim) {
		if aim.Actor != b.user.Name {
			// An agent never moves the cursor, which the user may be about to act on.
			a.post(func() {
				g.targets = append(g.targets, aim.Element.Ref)
				a.elements.Reveal([]page.Element{aim.Element})
			})
		}
	})
	b.OnResult(func(ctx context.Context, r *actions.Result) {
		if r.Actor == b.user.Name {
			return
		}
		seen := b.read(ctx, r.Page)
		a.post(func() {
			if g.running = ""; a.browser == nil {
				return
			}
			a.show(seen)
			a.jobs.showResult(r)
			a.status.notice.text, a.status.notice.more = "agent: "+r.Step+" → "+a.status.notice.text, ""
		})
	})
}

// release ends the wait of the oldest held call.
func (g *agent) release(verdict error) {
	g.held[0].verdict <- verdict
	g.held = g.held[1:]
}

func (g *agent) allow() { g.release(nil) }

func (g *agent) refuse() {
	g.release(page.Errorf(page.Forbidden, "the user who is watching refused this call"))
}

func (g *agent) togglePause() {
	for g.paused = !g.paused; len(g.held) > 0; {
		g.allow()
	}
}

func (g *agent) absent() notice {
	return remark("No agent can join this run: start dowser with --agent").when(!g.app.options.Agent)
}

func (g *agent) noneHeld() notice {
	return cmp.Or(g.absent(), remark("No call is held").when(len(g.held) == 0))
}

func (g *agent) footer(below keymap.Footer) keymap.Footer {
	var f keymap.Footer
	if len(g.held) > 0 {
		f = f.And("allow-call", "refuse-call")
	}
	if g.paused {
		f = f.AndAs("pause-agent", "resume")
	} else if g.app.options.Agent {
		f = f.And("pause-agent")
	}
	return append(f, below...)
}

// view marks what the latest call acted on, and shows the call that runs or that waits for the user.
func (g *agent) view(s *scene) {
	for _, ref := range g.targets {
		s.tags[ref] = cmp.Or(s.tags[ref], "◆ agent")
	}
	if g.running != "" {
		s.status = []draw.Line{{draw.Accent.Span(" " + spinner() + " agent: "), draw.Plain.Span(g.running)}}
	}
	if !g.paused {
		return
	}
	f := draw.Frame{Title: draw.Warn.Line("The agent is paused"), Tone: draw.Warn}
	lines := []draw.Line{draw.Dim.Line("Its next call will wait here. You can act by hand meanwhile.")}
	if len(g.held) > 0 {
		f.Corner = draw.Warn.Line(page.CountAs(len(g.held), "call waits", "calls wait"))
		lines = s.wrapForPanel(draw.Strong.Line(g.held[0].Step), maxCallLines)
		if e := g.held[0].Element; e != nil {
			s.tags[e.Ref] = "◆ agent asks"
			lines = append(lines, draw.Line{draw.Dim.Span("in the agent's list, that is "), draw.Plain.Span(e.String())})
		}
	}
	s.addPanel(f, lines)
}
