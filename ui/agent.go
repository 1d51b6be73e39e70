package ui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

// agent is what the user sees of an agent at work, and their hold on it.
type agent struct {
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

// watchAgents hooks into the executor. The hooks run on the agent's goroutine, and post to the UI's.
func (a *app) watchAgents(b *browser) {
	b.Gate(func(ctx context.Context, request actions.Request) error {
		call := &heldCall{request, make(chan error, 1)}
		a.post(func() {
			if a.agent.hold(call); a.agent.paused && request.Element != nil {
				a.list.reveal([]page.Element{*request.Element})
			}
		})
		select {
		case verdict := <-call.verdict:
			return verdict
		case <-ctx.Done():
			a.post(func() { a.agent.held = slices.DeleteFunc(a.agent.held, func(c *heldCall) bool { return c == call }) })
			return ctx.Err()
		case <-a.ctx.Done():
			return page.Errorf(page.Cancelled, "the user has quit dowser")
		}
	})
	b.OnStart(func(_ context.Context, request actions.Request) {
		if request.Agent {
			a.post(func() {
				a.agent.running, a.agent.targets = request.Step, nil
				a.beginAction()
			})
		}
	})
	b.OnResult(func(ctx context.Context, r *actions.Result) {
		if r.Actor == b.user.Name {
			return
		}
		seen := b.look(ctx, r.Page)
		a.post(func() {
			if a.agent.running = ""; a.browser == nil {
				return
			}
			a.show(seen)
			a.showResult(r)
			a.status.notice.text, a.status.notice.more = "agent: "+r.Step+" → "+a.status.notice.text, nil
		})
	})
}

func (g *agent) hold(call *heldCall) {
	if g.paused {
		g.held = append(g.held, call)
	} else {
		call.verdict <- nil
	}
}

// release ends the wait of the oldest held call.
func (g *agent) release(verdict error) {
	g.held[0].verdict <- verdict
	g.held = g.held[1:]
}

func (a *app) steerAgent(command keymap.Command) tea.Cmd {
	g := &a.agent
	switch {
	case !a.options.Agent:
		a.status.set(dim, "No agent can join this run: start dowser with --agent")
	case command == keymap.Pause:
		g.paused = !g.paused
		for len(g.held) > 0 {
			g.release(nil)
		}
	case len(g.held) == 0:
		a.status.set(dim, "No call is held")
	case command == keymap.Allow:
		g.release(nil)
	default:
		g.release(page.Errorf(page.Forbidden, "the user who is watching refused this call"))
	}
	return nil
}

// draw shows the call that waits for the user, or nothing while the agent runs free.
func (g *agent) draw(t *theme, width int) []string {
	if !g.paused {
		return nil
	}
	f := frame{title: line{{warn, "The agent is paused"}}, tone: warn}
	if len(g.held) == 0 {
		return t.panel(f, width, []line{{{dim, "Its next call will wait here. You can act by hand meanwhile."}}})
	}
	f.corner = line{{warn, count(len(g.held), "call waits", "calls wait")}}
	call := g.held[0]
	lines := atMost(t.wrap(width-6, say(strong, call.Step)), 4)
	if call.Element != nil {
		lines = append(lines, line{{dim, "in the agent's list, that is "}, {plain, call.Element.String()}})
	}
	return t.panel(f, width, lines)
}

// tags marks what the latest call acted on, and what the held one would.
func (g *agent) tags() map[page.Ref]string {
	tags := map[page.Ref]string{}
	for _, ref := range g.targets {
		tags[ref] = "◆ agent"
	}
	if len(g.held) > 0 && g.held[0].Element != nil {
		tags[g.held[0].Element.Ref] = "◆ agent asks"
	}
	return tags
}
