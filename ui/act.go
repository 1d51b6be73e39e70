package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

// mode is an action that waits for its second element.
type mode struct {
	kind modeKind
	// first is what is hovered, or what is dragged.
	first actions.Target
	// wasAll is whether everything was listed before a drag.
	wasAll bool
	// hovered is where the pointer was last put, and appeared is what that brought up.
	hovered  page.Ref
	appeared []page.Element
}

type modeKind uint8

const (
	choosing modeKind = iota
	hovering
	dragging
)

func needsTarget(command keymap.Command) bool {
	switch command {
	case keymap.Click, keymap.DoubleClick, keymap.RightClick, keymap.ForceClick, keymap.Hover, keymap.HoverClick,
		keymap.Drag, keymap.DropBefore, keymap.DropAfter, keymap.Type, keymap.ScrollTo, keymap.Copy, keymap.CopyOther:
		return true
	default:
		return false
	}
}

func stepOn(verb, keyword string, targets ...actions.Target) actions.Step {
	return actions.Step{Verb: verb, Mode: keyword, Targets: targets}
}

// pin makes a target of the very element that the user chose.
func (a *app) pin(e page.Element) actions.Target {
	target := actions.Pinned(e)
	if e.Index == page.Unlisted && a.lab != nil {
		target.Selector = a.lab.trial.text // it has no number to go by in the log
	}
	return target
}

// actOnTarget does a command that needs an element.
func (a *app) actOnTarget(command keymap.Command) tea.Cmd {
	e, ok := a.target()
	switch {
	case a.page.Blocked != nil:
		return a.refuseKey(command, a.page.Blocked.Error())
	case !ok:
		return a.refuseKey(command, "Nothing is selected: type a number, or move with "+a.keys.Key(keymap.Down)+" and "+a.keys.Key(keymap.Up))
	}
	target := a.pin(e)
	switch command {
	case keymap.Copy, keymap.CopyOther:
		return a.copySelector(e, command == keymap.CopyOther)
	case keymap.ScrollTo:
		return a.do(stepOn("scroll", "", target))
	case keymap.Hover:
		return a.hover(target, func() {})
	default:
	}
	if a.mode.kind == dragging {
		return a.drop(command, target)
	}
	a.leaveMode()
	switch command {
	case keymap.HoverClick:
		return a.hover(target, func() { a.chooseAmongAppeared(target) })
	case keymap.Drag:
		return a.lift(target)
	case keymap.Type:
		return a.askValue(target)
	case keymap.Click:
		return a.do(stepOn("click", "", target))
	case keymap.ForceClick:
		return a.do(stepOn("click", actions.ModeForce, target))
	case keymap.DoubleClick:
		return a.do(stepOn("double-click", "", target))
	case keymap.RightClick:
		return a.do(stepOn("right-click", "", target))
	default:
		return a.refuseDrop(command)
	}
}

func (a *app) refuseDrop(command keymap.Command) tea.Cmd {
	return a.refuseKey(command, "Nothing is being dragged: mark the source with "+a.keys.Key(keymap.Drag)+" first")
}

// hover notes what appears. Hovering the same element again adds nothing, so
// what its first hover brought up still counts.
func (a *app) hover(target actions.Target, done func()) tea.Cmd {
	return a.doThen(stepOn("hover", "", target), func(r *actions.Result) {
		if len(r.Diff.Added) > 0 || a.mode.hovered != target.Element.Ref {
			a.mode.hovered, a.mode.appeared = target.Element.Ref, r.Diff.Added
		}
		done()
	})
}

func (a *app) chooseAmongAppeared(trigger actions.Target) {
	first := slices.IndexFunc(a.mode.appeared, func(e page.Element) bool {
		_, listed := a.list.snap.Find(e.Ref)
		return listed
	})
	if a.lab = nil; first < 0 {
		a.list.selected = false
		a.status.set(warn, "Nothing appeared to click, so nothing is selected. "+a.status.notice.text+": "+a.status.notice.detail)
		a.dropTypedAhead()
		return
	}
	a.list.reveal(a.mode.appeared[first:])
	a.list.choose(a.mode.appeared[first].Ref)
	a.mode.kind, a.mode.first = hovering, trigger
}

// lift marks the source of a drag. Nothing is sent to the page before the target is chosen.
func (a *app) lift(source actions.Target) tea.Cmd {
	a.mode.kind, a.mode.first, a.mode.wasAll = dragging, source, a.browser.all.Load()
	a.lab = nil
	a.list.setFilter("")
	a.status.set(plain, "")
	return a.listAll(true)
}

func (a *app) drop(command keymap.Command, target actions.Target) tea.Cmd {
	place, drops := map[keymap.Command]string{
		keymap.Click: "", keymap.Drag: "", keymap.DropBefore: actions.ModeBefore, keymap.DropAfter: actions.ModeAfter,
	}[command]
	source := a.mode.first
	if !drops || target.Element.Ref == source.Element.Ref {
		return a.refuseKey(command, "Choose where to drop "+source.Element.String()+", or cancel the drag with "+a.keys.Key(keymap.Cancel))
	}
	return a.endDrag(stepOn("drag", place, source, target))
}

// askOffset asks how far to drag the source.
func (a *app) askOffset() tea.Cmd {
	if a.mode.kind != dragging {
		return a.refuseDrop(keymap.DropBy)
	}
	p := &prompt{label: "Drag by", hint: "pixels right and down, such as 120 -20", does: "drag"}
	p.submit = unlessBlank(func(offset string) tea.Cmd {
		step, err := actions.Parse("drag 0 by " + strings.ReplaceAll(offset, ",", " "))
		if err != nil || step.Mode != actions.ModeBy {
			return a.refuse("An offset is two numbers, such as 120 -20, and not " + offset)
		}
		drag := stepOn("drag", actions.ModeBy, a.mode.first)
		drag.Numbers = step.Numbers
		return a.endDrag(drag)
	})
	a.prompt = p.start("")
	return nil
}

// endDrag runs the drag, with the cursor back on its source.
func (a *app) endDrag(step actions.Step) tea.Cmd {
	a.leaveMode()
	a.list.choose(a.mode.first.Element.Ref)
	return a.do(step)
}

// leaveMode ends the mode. The next list is as it was before a drag.
func (a *app) leaveMode() {
	if a.mode.kind == dragging {
		a.list.setFilter("")
		a.browser.all.Store(a.mode.wasAll)
	}
	a.mode.kind = choosing
}

// keepsMode reports whether a step is a way to look for the mode's second element.
func keepsMode(step actions.Step) bool {
	return slices.Contains([]string{"hover", "scroll", "find", "dialog", "stop"}, step.Verb)
}

// banner says what the mode is waiting for.
func (m mode) banner() line {
	switch m.kind {
	case hovering:
		return line{{accent, "Hovering " + m.first.Element.String()}, {plain, ": choose what to click"}}
	case dragging:
		return line{{accent, "Dragging " + m.first.Element.String()}, {plain, ": choose where to drop it"}}
	default:
		return nil
	}
}
