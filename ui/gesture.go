package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

func (g *gesture) cancel() bool {
	g.app.status.set(draw.Dim, "Cancelled")
	all := g.app.browser.all.Load()
	if g.app.endGesture(); all != g.app.browser.all.Load() {
		g.app.jobs.relist(func() {})
	}
	return true
}

// endGesture ends a hover or a drag. The next list is as it was before the drag.
func (a *app) endGesture() {
	if a.drag.active() {
		a.elements.SetFilter("")
		a.browser.all.Store(a.drag.wasAll)
	}
	a.layers.close(gestureLevel)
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

func (h *hover) footer(keymap.Footer) keymap.Footer {
	return keymap.Show("click").AndAs("hover-click", "go deeper").And("down", "up", "cancel")
}

func (h *hover) point(target actions.Target) { h.pointThen(target, func() {}) }

func (h *hover) start(trigger actions.Target) {
	h.app.endGesture()
	h.pointThen(trigger, func() { h.chooseAmongAppeared(trigger) })
}

// pointThen notes what appears. Hovering the same element again adds nothing, so
// what its first hover brought up still counts.
func (h *hover) pointThen(target actions.Target, done func()) {
	h.app.jobs.doThen(actions.Step{Args: &actions.Hover{Target: target}}, func(r *actions.Result) {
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
	a.layers.open(gestureLevel, h)
}

// drag owns the source of a drag. It is a layer until the user has chosen the
// destination, and nothing is sent to the page before then.
type drag struct {
	gesture
	// wasAll is whether everything was listed before.
	wasAll bool
}

func (d *drag) view(s *scene) { d.announce(s, "Dragging", "choose where to drop it") }

func (d *drag) footer(keymap.Footer) keymap.Footer {
	return keymap.ShowAs("click", "drop on").And("drop-before", "drop-after", "drop-by", "filter", "lab", "cancel")
}

func (d *drag) start(source actions.Target) {
	a := d.app
	d.first, d.wasAll = source, a.browser.all.Load()
	a.layers.close(labLevel)
	a.layers.open(gestureLevel, d)
	a.elements.SetFilter("")
	a.status.set(draw.Plain, "")
	a.elements.listAll(true)
}

func (d *drag) active() bool { return d.app.layers.find[*drag]() != nil }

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

func (d *drag) cannotDrop() notice { return cmp.Or(d.notUnderWay(), d.onSource()) }

// dropOr makes a command drop on its element while a drag is under way.
func (d *drag) dropOr(act func(actions.Target)) func(actions.Target) {
	return func(t actions.Target) {
		if d.active() {
			d.drop("")(t)
		} else {
			act(t)
		}
	}
}

func (d *drag) drop(place actions.Mode) func(actions.Target) {
	return func(destination actions.Target) {
		d.finish(&actions.Drag{Place: place, Destination: destination})
	}
}

func (d *drag) askOffset() {
	p := &promptLayer{Label: "Drag by", Hint: "pixels right and down, such as 120 -20", does: "drag"}
	p.submit = unlessBlank(func(offset string) {
		step, err := actions.Parse(fmt.Sprint(verbName(&actions.Drag{}), " 0 ", actions.ModeBy, " ", strings.ReplaceAll(offset, ",", " ")))
		if drag, ok := step.Args.(*actions.Drag); ok && err == nil && drag.Place == actions.ModeBy {
			d.finish(drag)
		} else {
			d.app.input.refuse("An offset is two numbers, such as 120 -20, and not " + offset)
		}
	})
	d.app.ask(p, "")
}

// finish runs the drag, with the cursor back on its source.
func (d *drag) finish(step *actions.Drag) {
	step.Source = d.first
	d.app.endGesture()
	d.app.elements.Choose(d.first.Element.Ref)
	d.app.jobs.do(step)
}
