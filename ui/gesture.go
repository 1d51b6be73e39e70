package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
)

// gesture is what a hover and a drag share: a layer that has its first element, and waits for the second.
type gesture struct {
	baseLayer
	first actions.Target
}

func (*gesture) level() level { return gestureLevel }

func (g *gesture) cancel() (tea.Cmd, bool) {
	a := g.app
	a.status.set(draw.Dim, "Cancelled")
	all := a.browser.all.Load()
	if a.layers.close(gestureLevel); all != a.browser.all.Load() {
		return a.jobs.relist(func() {}), true
	}
	return nil, true
}

// announce says what the gesture is doing, and what it waits for.
func (g *gesture) announce(s *scene, doing, choose string) {
	if g.app.status.notice.text == "" {
		s.status = nil
	}
	s.listTone, s.tags[g.first.Element.Ref] = draw.Accent, "◆ "+strings.ToLower(doing)
	s.banner = []draw.Line{{draw.Plain.Span(" "), draw.Accent.Span(doing + " " + g.first.Element.String()), draw.Plain.Span(": " + choose)}}
}

// hover owns what the latest hover brought up. It is a layer while the user chooses among that.
type hover struct {
	gesture
	hovered  page.Ref
	appeared []page.Element
}

func (h *hover) view(s *scene) { h.announce(s, "Hovering", "choose what to click") }

func (h *hover) footer(below keymap.Footer) keymap.Footer {
	if h.app.page.Blocked != nil {
		return below
	}
	return keymap.Show("click").AndAs("hover-click", "go deeper").And("down", "up", "cancel")
}

func (h *hover) point(target actions.Target) tea.Cmd { return h.pointThen(target, func() {}) }

func (h *hover) start(trigger actions.Target) tea.Cmd {
	h.app.layers.close(gestureLevel)
	return h.pointThen(trigger, func() { h.chooseAmongAppeared(trigger) })
}

// pointThen notes what appears. Hovering the same element again adds nothing, so
// what its first hover brought up still counts.
func (h *hover) pointThen(target actions.Target, done func()) tea.Cmd {
	return h.app.jobs.doThen(actions.Step{Args: &actions.Hover{Target: target}}, func(r *actions.Result) {
		if len(r.Diff.Added) > 0 || h.hovered != target.Element.Ref {
			h.hovered, h.appeared = target.Element.Ref, r.Diff.Added
		}
		done()
	})
}

func (h *hover) chooseAmongAppeared(trigger actions.Target) {
	a := h.app
	first := slices.IndexFunc(h.appeared, func(e page.Element) bool {
		_, listed := a.elements.Snapshot().Find(e.Ref)
		return listed
	})
	if a.layers.close(labLevel); first < 0 {
		a.elements.Choose(page.Ref{})
		a.status.set(draw.Warn, "Nothing appeared to click, so nothing is selected. "+a.status.notice.text+": "+a.status.notice.detail)
		a.input.dropTypedAhead()
		return
	}
	a.elements.Reveal(h.appeared[first:])
	a.elements.Choose(h.appeared[first].Ref)
	h.first = trigger
	a.layers.open(h)
}

// drag owns the source of a drag. It is a layer until the user has chosen the
// destination, and nothing is sent to the page before then.
type drag struct {
	gesture
	// wasAll is whether everything was listed before.
	wasAll bool
}

func (d *drag) view(s *scene) { d.announce(s, "Dragging", "choose where to drop it") }

func (d *drag) footer(below keymap.Footer) keymap.Footer {
	if d.app.page.Blocked != nil {
		return below
	}
	return keymap.ShowAs("click", "drop on").And("drop-before", "drop-after", "drop-by", "filter", "lab", "cancel")
}

func (d *drag) start(source actions.Target) tea.Cmd {
	a := d.app
	d.first, d.wasAll = source, a.browser.all.Load()
	a.layers.close(labLevel)
	a.layers.open(d)
	a.elements.SetFilter("")
	a.status.set(draw.Plain, "")
	return a.elements.listAll(true)
}

// closed makes the next list as it was before the drag.
func (d *drag) closed() {
	d.app.elements.SetFilter("")
	d.app.browser.all.Store(d.wasAll)
}

func (d *drag) active() bool {
	_, open := d.app.layers.find[*drag]()
	return open
}

func (d *drag) underWay() notice {
	if !d.active() {
		return notice{}
	}
	return refusal("Choose where to drop " + d.first.Element.String() + ", or cancel the drag with " + d.app.keys.Key("cancel"))
}

func (d *drag) notUnderWay() notice {
	return refusal("Nothing is being dragged: mark the source with " + d.app.keys.Key("drag") + " first").when(!d.active())
}

func (d *drag) onSource() notice {
	e, _ := d.app.target()
	return d.underWay().when(d.active() && e.Ref == d.first.Element.Ref)
}

func (d *drag) cannotDrop() notice {
	if !d.active() {
		return d.notUnderWay()
	}
	return d.onSource()
}

// dropOr makes a command drop on its element while a drag is under way.
func (d *drag) dropOr(act func(actions.Target) tea.Cmd) func(actions.Target) tea.Cmd {
	return func(t actions.Target) tea.Cmd {
		if d.active() {
			return d.drop("")(t)
		}
		return act(t)
	}
}

func (d *drag) drop(place actions.Mode) func(actions.Target) tea.Cmd {
	return func(destination actions.Target) tea.Cmd {
		return d.finish(&actions.Drag{Place: place, Destination: destination})
	}
}

func (d *drag) askOffset() tea.Cmd {
	p := &promptLayer{Label: "Drag by", Hint: "pixels right and down, such as 120 -20", does: "drag"}
	p.submit = unlessBlank(func(offset string) tea.Cmd {
		step, err := actions.Parse(fmt.Sprint(verbName(&actions.Drag{}), " 0 ", actions.ModeBy, " ", strings.ReplaceAll(offset, ",", " ")))
		if drag, ok := step.Args.(*actions.Drag); ok && err == nil && drag.Place == actions.ModeBy {
			return d.finish(drag)
		}
		return d.app.input.refuse("An offset is two numbers, such as 120 -20, and not " + offset)
	})
	return d.app.ask(p, "")
}

// finish runs the drag, with the cursor back on its source.
func (d *drag) finish(step *actions.Drag) tea.Cmd {
	step.Source = d.first
	d.app.layers.close(gestureLevel)
	d.app.elements.Choose(d.first.Element.Ref)
	return d.app.jobs.do(step)
}
